import { meanScale, type Mat4 } from '../../geometry/maths/mat4.ts';
import { overridden, type MaterialOverride } from '../../geometry/looks/material-override.ts';
import {
  DEFAULT_IOR,
  forMovedModel,
  type EncodedImage,
  type Material,
  type TextureUse,
} from '../../geometry/looks/material.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import type { Resource } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { RenderKernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import { EFFECT_FORMATS, EFFECT_SLOTS, effectConditions, effectFactors } from './effects.ts';
import { decodeImage, uploadImage, type ImageFormat } from './image-texture.ts';
import { LastingBindings } from './lasting-bindings.ts';
import { uploadSheenTable } from './sheen-table.ts';
import { uploadUniformTable } from './uniform-table.ts';

export interface GpuMaterial {
  readonly source: Material;
  readonly textured: boolean;
  /** The conditions of `raster/surface` for its effects and its volume, with spaces between them. */
  readonly effects: string;
  /** Those that could be decoded. */
  readonly textures: Partial<Record<Slot, TextureHandle>>;
  readonly bindings: LastingBindings;
  /** Of one with an override, or scaled: they take the place of the uniform in `bindings`. */
  readonly factors?: StructFields;
}

/** A blended surface hides what is behind it, splats included, wherever its alpha reaches this. */
export const SOLID_ALPHA = 0.99;

/** Colours are stored in sRGB, and everything else is linear. */
const SLOT_FORMATS = {
  baseColor: 'rgba8unorm-srgb',
  metallicRoughness: 'rgba8unorm',
  normal: 'rgba8unorm',
  occlusion: 'rgba8unorm',
  emissive: 'rgba8unorm-srgb',
  transmission: 'rgba8unorm',
  clearcoat: 'rgba8unorm',
  thickness: 'rgba8unorm',
  ...EFFECT_FORMATS,
} as const;
type Slot = keyof typeof SLOT_FORMATS;
const ALL_SLOTS = Object.keys(SLOT_FORMATS) as Slot[];
/** Every textured pipeline binds these. The clear coat's is only traced. */
const SLOTS: readonly Slot[] = ['baseColor', 'metallicRoughness', 'normal', 'occlusion', 'emissive', 'transmission'];
/** Only the pipelines that read these bind them. */
const OPTIONAL_SLOTS: readonly Slot[] = [...EFFECT_SLOTS, 'thickness'];
/** WebGPU promises a stage 16 textures. Light and peeled depths take four, and `SLOTS` six. */
const MAX_OPTIONAL_TEXTURES = 6;

const MATERIAL_GROUP = 2;
const ANISOTROPY = 8;
/** Browsers decode on several threads, but each picture in flight may hold hundreds of megabytes. */
const DECODES_AT_ONCE = 4;

/** By image index. An image that serves as colour and as data has a texture for each. */
type Textures = Map<number, Map<ImageFormat, TextureHandle | undefined>>;

const textureOf = (textures: Textures, material: Material, slot: Slot): TextureHandle | undefined =>
  textures.get(material[`${slot}Texture`]?.image ?? -1)?.get(SLOT_FORMATS[slot]);

export interface TextureSources {
  readonly images: readonly EncodedImage[];
  /** Materials of the same model that are on the GPU already. Their textures are shared. */
  readonly present: readonly GpuMaterial[];
}

/** Uploads these materials, and those of the images that they use. */
export async function uploadMaterials(
  gpu: Gpu,
  handles: HandleGroup,
  materials: readonly Material[],
  sources: TextureSources,
  warnings: string[],
): Promise<GpuMaterial[]> {
  const textures = await uploadTextures(gpu, handles, materials, sources, warnings);
  const own = materials.map((material): GpuMaterial['textures'] =>
    Object.fromEntries(ALL_SLOTS.map((slot) => [slot, textureOf(textures, material, slot)])),
  );
  const rows = materials.map((material, index) => materialUniform(material, own[index]));
  const uniforms = await uploadUniformTable(gpu, handles, 'Material', rows);
  const effects = await uploadEffects(gpu, handles, materials, own, warnings);
  const samplers = new Map<string, GPUSampler>();
  const samplerFor = (use: TextureUse): GPUSampler => {
    const key = `${use.filter} ${use.wrap.join()}`;
    if (!samplers.has(key)) samplers.set(key, createSampler(gpu.device, use));
    return samplers.get(key)!;
  };

  return materials.map((source, index) => {
    const resources: Record<string, Resource> = { material: uniforms[index], ...effects[index].resources };
    const filled = SLOTS.filter((slot) => textureOf(textures, source, slot));
    for (const slot of filled.length > 0 ? SLOTS : []) {
      // An empty slot is never read, but something must be bound to it.
      const bound = filled.includes(slot) ? slot : filled[0];
      resources[`${slot}Texture`] = textureOf(textures, source, bound)!;
      resources[`${slot}Sampler`] = samplerFor(source[`${bound}Texture`]!);
    }
    for (const slot of effects[index].slots) {
      resources[`${slot}Texture`] = own[index][slot]!;
      resources[`${slot}Sampler`] = samplerFor(source[`${slot}Texture`]!);
    }
    return {
      source,
      effects: effects[index].conditions.join(' '),
      textured: filled.length > 0,
      textures: own[index],
      bindings: new LastingBindings(MATERIAL_GROUP, resources),
    };
  });
}

interface GpuEffects {
  readonly conditions: readonly string[];
  /** The optional ones that are read. */
  readonly slots: readonly Slot[];
  readonly resources?: Record<string, Resource>;
}

/** As "SHEEN_COLOR_MAP" for "sheenColor". */
const mapCondition = (slot: Slot): string => `${slot.replace(/[A-Z]/, '_$&').toUpperCase()}_MAP`;

/** Uploads nothing for the materials that have neither an effect nor a thickness texture. */
async function uploadEffects(
  gpu: Gpu,
  handles: HandleGroup,
  materials: readonly Material[],
  textures: readonly GpuMaterial['textures'][],
  warnings: string[],
): Promise<GpuEffects[]> {
  const effects = materials.map((material, index): GpuEffects => {
    const slots = OPTIONAL_SLOTS.filter((slot) => textures[index][slot]);
    if (slots.splice(MAX_OPTIONAL_TEXTURES).length > 0)
      warnings.push(
        `The material "${material.name}" has more textures than can be drawn at once, and is shown without some.`,
      );
    const conditions = new Set([...effectConditions(material), ...slots.map(mapCondition)]);
    // Only this way does the specular factor dim a reflection's edge too.
    if ((material.specular ?? 1) < 1) conditions.add('EFFECTS');
    if (material.volume) conditions.add('VOLUME');
    return { conditions: [...conditions], slots };
  });
  const users = [...effects.keys()].filter((index) => effects[index].conditions.some((name) => name !== 'VOLUME'));
  if (users.length === 0) return effects;
  const rows = users.map((index) => ({
    factors: effectFactors(materials[index], effects[index].slots.includes('anisotropy')),
    ...slotFields(materials[index], OPTIONAL_SLOTS, textures[index]),
  }));
  const uniforms = await uploadUniformTable(gpu, handles, 'MaterialEffects', rows);
  const hasSheen = materials.some(({ sheen }) => sheen);
  const shared = hasSheen && { sheenTable: handles.add(uploadSheenTable(gpu, 'meshes')) };
  users.forEach((index, row) => {
    effects[index] = { ...effects[index], resources: { materialEffects: uniforms[row], ...shared } };
  });
  return effects;
}

const overrides = new WeakMap<MaterialOverride, WeakMap<GpuMaterial, GpuMaterial>>();

/** It takes no memory on the GPU, so a slider may make a new one for every frame. */
export function withOverride(material: GpuMaterial, override: MaterialOverride | undefined): GpuMaterial {
  if (!override) return material;
  const known = overrides.get(override) ?? overrides.set(override, new WeakMap()).get(override)!;
  if (!known.has(material)) {
    const source = overridden(material.source, override);
    known.set(material, { ...material, source, factors: materialUniform(source, material.textures) });
  }
  return known.get(material)!;
}

/** A volume absorbs by lengths in its model, so that scaling an object does not change its tint. */
export function forObject(material: GpuMaterial, worldFromModel: Mat4): GpuMaterial {
  if (!material.source.volume || meanScale(worldFromModel) === 1) return material;
  return { ...material, factors: materialUniform(forMovedModel(material.source, worldFromModel), material.textures) };
}

/** `made` keeps the groups of overridden materials for the kernel's later draws in the same submission. */
export function bindMaterial(
  recorder: Recorder,
  pass: GPURenderPassEncoder,
  kernel: RenderKernel,
  material: GpuMaterial,
  made: Map<GpuMaterial, GPUBindGroup>,
): void {
  const { bindings, factors } = material;
  if (!factors || MATERIAL_GROUP >= kernel.groups.length) return bindings.bind(recorder, pass, kernel);
  if (!made.has(material))
    made.set(material, recorder.bindGroup(kernel, MATERIAL_GROUP, { ...bindings.resources, material: factors }));
  pass.setBindGroup(MATERIAL_GROUP, made.get(material));
}

async function uploadTextures(
  gpu: Gpu,
  handles: HandleGroup,
  materials: readonly Material[],
  { images, present }: TextureSources,
  warnings: string[],
): Promise<Textures> {
  const textures: Textures = new Map();
  for (const material of materials) {
    for (const slot of material.unlit ? (['baseColor'] as const) : ALL_SLOTS) {
      const image = material[`${slot}Texture`]?.image;
      if (image !== undefined)
        textures.set(image, (textures.get(image) ?? new Map()).set(SLOT_FORMATS[slot], undefined));
    }
  }
  for (const { source, textures: own } of present) {
    for (const slot of ALL_SLOTS.filter((each) => own[each]))
      textures.get(source[`${slot}Texture`]!.image)?.set(SLOT_FORMATS[slot], own[slot]);
  }
  const waiting = [...textures].filter(([, formats]) => [...formats.values()].includes(undefined));
  const work = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const [image, formats] = [images[next[0]], next[1]];
      const bitmap = await decodeImage(image, gpu.device.limits.maxTextureDimension2D, warnings);
      if (!bitmap) continue;
      try {
        for (const [format, known] of formats)
          formats.set(format, known ?? (await uploadImage(gpu, handles, image.name, bitmap, format)));
      } catch (error) {
        waiting.length = 0;
        throw error;
      } finally {
        bitmap.close();
      }
    }
  };
  await allStopped(Array.from({ length: DECODES_AT_ONCE }, work));
  return textures;
}

function slotFields(material: Material, slots: readonly Slot[], textures: GpuMaterial['textures']): StructFields {
  const fields = slots.map((slot): [string, StructFields] => {
    const { transform = [1, 0, 0, 1, 0, 0], uvSet = 0 } = material[`${slot}Texture`] ?? {};
    return [`${slot}Slot`, { transform, uvSet, present: !!textures[slot] }];
  });
  return Object.fromEntries(fields);
}

function materialUniform(material: Material, textures: GpuMaterial['textures']): StructFields {
  const { baseColor, roughness, normalScale, occlusionStrength, unlit, ior = DEFAULT_IOR, specular = 1 } = material;
  const isLost = (slot: Slot): boolean => !!material[`${slot}Texture`] && !textures[slot];
  const { absorption = [0, 0, 0], thickness = 0 } = material.volume ?? {};
  return {
    baseColor,
    roughness,
    normalScale,
    occlusionStrength,
    unlit,
    blends: material.alphaMode === 'blend',
    reflectance: specular * ((ior - 1) / (ior + 1)) ** 2,
    transmission: material.transmission ?? 0,
    opticalDepth: absorption.map((value) => value * thickness),
    ior,
    clearcoat: material.clearcoat ?? 0,
    clearcoatRoughness: material.clearcoatRoughness ?? 0,
    // Beside a texture these factors are usually 1, which alone would make the whole surface glow or turn to metal.
    emissive: isLost('emissive') ? [0, 0, 0] : material.emissive,
    metallic: isLost('metallicRoughness') ? 0 : material.metallic,
    alphaCutoff: { opaque: 0, mask: material.alphaCutoff, blend: SOLID_ALPHA }[material.alphaMode],
    ...slotFields(material, SLOTS, textures),
  };
}

function createSampler(device: GPUDevice, { wrap, filter }: TextureUse): GPUSampler {
  return device.createSampler({
    addressModeU: wrap[0],
    addressModeV: wrap[1],
    magFilter: filter,
    minFilter: 'linear',
    mipmapFilter: 'linear',
    maxAnisotropy: filter === 'linear' ? ANISOTROPY : 1,
  });
}
