/** The parts of glTF's JSON that a model is made from. Parsing leaves out the rest, such as most extras. */
import { z } from 'zod';

const whole = z.number().int().nonnegative();
export const LARGEST_REAL = 1e30;
const real = z.number().min(-LARGEST_REAL).max(LARGEST_REAL);
const reals = (length: number): z.ZodArray<typeof real> => z.array(real).length(length);
const list = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodArray<T>> => z.array(item).default([]);
const optional = <T extends z.ZodRawShape>(shape: T): z.ZodOptional<z.ZodObject<T>> => z.object(shape).optional();
const name = z.string().optional().catch(undefined);
const attributes = z.record(z.string(), whole);

export const COMPONENT_BYTES = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
export const COMPONENT_COUNTS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

const inView = { bufferView: whole, byteOffset: whole.default(0) };
const accessor = z.object({
  ...inView,
  bufferView: whole.optional(),
  componentType: z.literal([5120, 5121, 5122, 5123, 5125, 5126]),
  type: z.enum(['SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT2', 'MAT3', 'MAT4']),
  count: whole,
  normalized: z.boolean().optional(),
  sparse: optional({
    count: whole,
    indices: z.object({ ...inView, componentType: z.literal([5121, 5123, 5125]) }),
    values: z.object(inView),
  }),
});

const inBuffer = { buffer: whole, byteOffset: whole.default(0), byteLength: whole };
const meshopt = optional({
  ...inBuffer,
  byteStride: whole.max(256),
  count: whole,
  mode: z.enum(['ATTRIBUTES', 'TRIANGLES', 'INDICES']),
  filter: z.enum(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR']).optional(),
});
const bufferView = z.object({
  ...inBuffer,
  // Old exporters write 0 for "tightly packed".
  byteStride: whole.optional().transform((stride) => stride || undefined),
  extensions: optional({ EXT_meshopt_compression: meshopt, KHR_meshopt_compression: meshopt }),
});

const primitive = z.object({
  attributes,
  indices: whole.optional(),
  material: whole.optional(),
  mode: whole.max(6).optional(),
  targets: list(attributes),
  extensions: optional({
    KHR_draco_mesh_compression: optional({ bufferView: whole, attributes }),
    KHR_materials_variants: optional({ mappings: list(z.object({ material: whole, variants: list(whole) })) }).catch(
      undefined,
    ),
  }),
});

const node = z.object({
  name,
  children: list(whole),
  mesh: whole.optional(),
  skin: whole.optional(),
  camera: whole.optional().catch(undefined),
  matrix: reals(16).optional(),
  translation: reals(3).optional(),
  rotation: reals(4).optional(),
  scale: reals(3).optional(),
  weights: z.array(real).optional(),
  extras: z
    .object({ tesseraBody: z.literal(true) })
    .optional()
    .catch(undefined),
  extensions: optional({
    EXT_mesh_gpu_instancing: optional({ attributes }),
    KHR_lights_punctual: optional({ light: whole }),
    KHR_node_visibility: optional({ visible: z.boolean().default(true) }),
  }),
});

const textureInfo = optional({
  index: whole,
  texCoord: whole.default(0),
  scale: real.default(1),
  strength: real.default(1),
  extensions: optional({
    KHR_texture_transform: optional({
      offset: reals(2).default([0, 0]),
      rotation: real.default(0),
      scale: reals(2).default([1, 1]),
      texCoord: whole.optional(),
    }),
  }),
});
const rgba = z.array(real).min(3).default([1, 1, 1, 1]);
const material = z.object({
  name,
  pbrMetallicRoughness: z
    .object({
      baseColorFactor: rgba,
      baseColorTexture: textureInfo,
      metallicFactor: real.default(1),
      roughnessFactor: real.default(1),
      metallicRoughnessTexture: textureInfo,
    })
    .prefault({}),
  normalTexture: textureInfo,
  occlusionTexture: textureInfo,
  emissiveTexture: textureInfo,
  emissiveFactor: z.array(real).min(3).default([0, 0, 0]),
  alphaMode: z.enum(['OPAQUE', 'MASK', 'BLEND']).catch('OPAQUE'),
  alphaCutoff: real.default(0.5),
  doubleSided: z.boolean().default(false),
  extensions: optional({
    KHR_materials_unlit: optional({}),
    KHR_materials_emissive_strength: optional({ emissiveStrength: real.default(1) }),
    KHR_materials_transmission: optional({ transmissionFactor: real.default(0), transmissionTexture: textureInfo }),
    KHR_materials_ior: optional({ ior: real.optional() }),
    KHR_materials_specular: optional({
      specularFactor: real.default(1),
      specularTexture: textureInfo,
      specularColorFactor: z.array(real).min(3).catch([1, 1, 1]),
      specularColorTexture: textureInfo,
    }),
    KHR_materials_sheen: optional({
      sheenColorFactor: z.array(real).min(3).default([0, 0, 0]),
      sheenColorTexture: textureInfo,
      sheenRoughnessFactor: real.default(0),
      sheenRoughnessTexture: textureInfo,
    }).catch(undefined),
    KHR_materials_iridescence: optional({
      iridescenceFactor: real.default(0),
      iridescenceTexture: textureInfo,
      iridescenceIor: real.default(1.3),
      iridescenceThicknessMinimum: real.default(100),
      iridescenceThicknessMaximum: real.default(400),
      iridescenceThicknessTexture: textureInfo,
    }).catch(undefined),
    KHR_materials_anisotropy: optional({
      anisotropyStrength: real.default(0),
      anisotropyRotation: real.default(0),
      anisotropyTexture: textureInfo,
    }).catch(undefined),
    KHR_materials_volume: optional({
      thicknessFactor: real.default(0),
      thicknessTexture: textureInfo,
      // Some exporters write null for the default, which is infinite.
      attenuationDistance: real.positive().optional().catch(undefined),
      attenuationColor: z.array(real).min(3).default([1, 1, 1]),
    }),
    KHR_materials_clearcoat: optional({
      clearcoatFactor: real.default(0),
      clearcoatRoughnessFactor: real.default(0),
      clearcoatTexture: textureInfo,
    }),
    KHR_materials_pbrSpecularGlossiness: optional({
      diffuseFactor: rgba,
      diffuseTexture: textureInfo,
      specularFactor: reals(3).default([1, 1, 1]),
      glossinessFactor: real.default(1),
      specularGlossinessTexture: textureInfo,
    }),
  }),
});

const light = z.object({
  type: z.enum(['directional', 'point', 'spot']).catch('point'),
  color: z.array(real).min(3).default([1, 1, 1]),
  intensity: real.default(1),
  spot: z.object({ innerConeAngle: real.default(0), outerConeAngle: real.default(Math.PI / 4) }).prefault({}),
});

const source = optional({ source: whole });
const texture = z.object({
  source: whole.optional(),
  sampler: whole.optional(),
  extensions: optional({ EXT_texture_webp: source, EXT_texture_avif: source, KHR_texture_basisu: source }),
});

export const gltfSchema = z.object({
  asset: z.object({}),
  extensionsUsed: list(z.string()),
  extensionsRequired: list(z.string()),
  extensions: optional({
    KHR_lights_punctual: optional({ lights: list(light) }),
    KHR_materials_variants: optional({ variants: list(z.object({ name })) }).catch(undefined),
  }),
  buffers: list(z.object({ uri: z.string().optional(), byteLength: whole })),
  bufferViews: list(bufferView),
  accessors: list(accessor),
  meshes: list(z.object({ name, primitives: list(primitive), weights: z.array(real).optional() })),
  nodes: list(node),
  skins: list(z.object({ joints: z.array(whole), inverseBindMatrices: whole.optional() })),
  /** Checked one by one, in cameras.ts. */
  cameras: list(z.unknown()).catch([]),
  /** Checked one by one, in clips.ts. */
  animations: list(z.unknown()).catch([]),
  scenes: list(z.object({ nodes: list(whole) })),
  scene: whole.optional(),
  materials: list(material),
  textures: list(texture),
  samplers: list(z.object({ magFilter: whole.optional(), wrapS: whole.optional(), wrapT: whole.optional() })),
  images: list(z.object({ name, uri: z.string().optional(), bufferView: whole.optional() })),
});

export type Gltf = z.infer<typeof gltfSchema>;
export type GltfNode = Gltf['nodes'][number];
export type GltfPrimitive = z.infer<typeof primitive>;
export type GltfLight = z.infer<typeof light>;
export type GltfMaterial = Gltf['materials'][number];
export type GltfTextureInfo = NonNullable<z.infer<typeof textureInfo>>;
export type GltfBufferView = Gltf['bufferViews'][number];

export const meshoptOf = ({ extensions }: GltfBufferView): z.infer<typeof meshopt> =>
  extensions?.EXT_meshopt_compression ?? extensions?.KHR_meshopt_compression;
