import type { Material, TextureUse, Wrap } from '../../geometry/looks/material.ts';
import { clamp, saturate } from '../../geometry/maths/clamp.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { Bytes } from '../bytes/read.ts';
import type { ImageList } from '../mesh/images.ts';
import { pathOfUri } from '../source.ts';
import { decodeDataUri } from './buffers.ts';
import { pick } from './check.ts';
import { isDataUri } from './container.ts';
import type { Gltf, GltfMaterial, GltfTextureInfo } from './schema.ts';

export type TextureReader = (info: GltfTextureInfo | undefined) => Promise<TextureUse | undefined>;

const WRAPS: Record<number, Wrap> = { 33071: 'clamp-to-edge', 33648: 'mirror-repeat' };
const NEAREST = 9728;
const ALPHA_MODES = { OPAQUE: 'opaque', MASK: 'mask', BLEND: 'blend' } as const;
/** What a dielectric reflects head on. */
const DIELECTRIC_SPECULAR = 0.04;
/** A volume that passes none of a colour is taken to pass this much, so that its absorption is finite. */
const LEAST_PASSED = 1e-4;
const MAX_IOR = 4;
/** A millimetre, which is far beyond any film that shows colours. */
const THICKEST_FILM_NM = 1e6;

/** A texture may name the same picture in several formats. */
export function drawnImageOf({ source, extensions }: Gltf['textures'][number]): number | undefined {
  const { EXT_texture_webp: webp, EXT_texture_avif: avif, KHR_texture_basisu: ktx2 } = extensions ?? {};
  return webp?.source ?? avif?.source ?? source ?? ktx2?.source;
}

/** Reads each image when a material first uses it. */
export function textureReader(
  gltf: Gltf,
  buffers: readonly Bytes[],
  file: SourceFile,
  images: ImageList,
): TextureReader {
  const readImage = async (index: number): Promise<number | undefined> => {
    const { uri, bufferView, name = `image ${index}` } = pick(gltf.images, index, 'image');
    if (bufferView === undefined && uri) {
      return isDataUri(uri) ? images.add(name, decodeDataUri(uri)) : images.addSideFile(file, pathOfUri(uri));
    }
    if (bufferView === undefined) return images.add(name, new Uint8Array(0));
    const { buffer, byteOffset, byteLength } = pick(gltf.bufferViews, bufferView, 'buffer view');
    return images.add(name, pick(buffers, buffer, 'buffer').slice(byteOffset, byteOffset + byteLength));
  };
  const read = new Map<number, number | undefined>();

  return async (info) => {
    if (!info) return undefined;
    const texture = pick(gltf.textures, info.index, 'texture');
    const source = drawnImageOf(texture);
    if (source === undefined) return undefined;
    if (!read.has(source)) read.set(source, await readImage(source));
    const image = read.get(source);
    if (image === undefined) return undefined;

    const {
      wrapS = 0,
      wrapT = 0,
      magFilter,
    } = texture.sampler === undefined ? {} : pick(gltf.samplers, texture.sampler, 'sampler');
    const moved = info.extensions?.KHR_texture_transform;
    const use: TextureUse = {
      image,
      uvSet: (moved?.texCoord ?? info.texCoord) === 1 ? 1 : 0,
      wrap: [WRAPS[wrapS] ?? 'repeat', WRAPS[wrapT] ?? 'repeat'],
      filter: magFilter === NEAREST ? 'nearest' : 'linear',
    };
    if (!moved) return use;
    const [[x, y], cosine, sine] = [moved.scale, Math.cos(moved.rotation), Math.sin(moved.rotation)];
    return { ...use, transform: [cosine * x, -sine * x, sine * y, cosine * y, moved.offset[0], moved.offset[1]] };
  };
}

/** The metallic-roughness values that give the same diffuse and specular brightness, as far as factors can. */
function surfaceOf({ pbrMetallicRoughness, extensions }: GltfMaterial): GltfMaterial['pbrMetallicRoughness'] {
  const old = extensions?.KHR_materials_pbrSpecularGlossiness;
  if (!old) return pbrMetallicRoughness;
  const { diffuseFactor, diffuseTexture: baseColorTexture, specularFactor } = old;
  // With a texture, the factors are only its ceiling; a half-glossy dielectric is the likeliest thing beneath.
  if (old.specularGlossinessTexture) {
    return {
      baseColorFactor: diffuseFactor,
      baseColorTexture,
      metallicFactor: 0,
      roughnessFactor: 1 - old.glossinessFactor / 2,
    };
  }
  const [diffuse, specular] = [Math.max(...diffuseFactor.slice(0, 3)), Math.max(...specularFactor)];
  // Eliminating the base colour from diffuse = base (1 - m) and specular = mix(0.04, base, m) leaves a quadratic in m.
  const b = (diffuse * (1 - specular)) / (1 - DIELECTRIC_SPECULAR) + specular - 2 * DIELECTRIC_SPECULAR;
  const root = Math.sqrt(Math.max(0, b * b + 4 * DIELECTRIC_SPECULAR * (specular - DIELECTRIC_SPECULAR)));
  const metallic = specular <= DIELECTRIC_SPECULAR ? 0 : saturate((root - b) / (2 * DIELECTRIC_SPECULAR));
  return {
    baseColorFactor: diffuseFactor.map((value, i) => (i < 3 ? value + specularFactor[i] * metallic : value)),
    baseColorTexture,
    metallicFactor: metallic,
    roughnessFactor: 1 - old.glossinessFactor,
  };
}

/** What the extensions add to the plain surface. */
async function layersOf({ extensions = {} }: GltfMaterial, texture: TextureReader): Promise<Partial<Material>> {
  const { KHR_materials_transmission: glass, KHR_materials_volume: solid, KHR_materials_clearcoat: coat } = extensions;
  const [ior, specular] = [extensions.KHR_materials_ior?.ior, extensions.KHR_materials_specular?.specularFactor];
  const absorbed = (channel: number): number =>
    -Math.log(Math.max(LEAST_PASSED, saturate(solid!.attenuationColor[channel]))) /
      (solid!.attenuationDistance ?? Infinity) || 0;
  return {
    ...(glass && {
      transmission: saturate(glass.transmissionFactor),
      transmissionTexture: await texture(glass.transmissionTexture),
    }),
    ...(solid &&
      solid.thicknessFactor > 0 && {
        volume: { absorption: [absorbed(0), absorbed(1), absorbed(2)], thickness: solid.thicknessFactor },
        thicknessTexture: await texture(solid.thicknessTexture),
      }),
    ...(coat && {
      clearcoat: saturate(coat.clearcoatFactor),
      clearcoatRoughness: saturate(coat.clearcoatRoughnessFactor),
      clearcoatTexture: await texture(coat.clearcoatTexture),
    }),
    // The specification lets 0 stand for an infinite index.
    ...(ior !== undefined && { ior: Math.max(1, Math.min(MAX_IOR, ior || MAX_IOR)) }),
    ...(specular !== undefined && { specular: saturate(specular) }),
  };
}

/** An effect that would change nothing is left out, and then costs nothing to draw. */
async function effectsOf({ extensions = {} }: GltfMaterial, texture: TextureReader): Promise<Partial<Material>> {
  const { KHR_materials_specular: gloss, KHR_materials_sheen: cloth } = extensions;
  const { KHR_materials_iridescence: film, KHR_materials_anisotropy: grain } = extensions;
  const tint = vec3.at(
    (gloss?.specularColorFactor ?? [1, 1, 1]).map((value) => Math.max(0, value)),
    0,
  );
  const filmNm = (value: number): number => clamp(value, 0, THICKEST_FILM_NM);
  return {
    ...(tint.some((value) => value !== 1) && { specularColor: tint }),
    ...(gloss && {
      specularTexture: await texture(gloss.specularTexture),
      specularColorTexture: await texture(gloss.specularColorTexture),
    }),
    ...(cloth?.sheenColorFactor.some((value) => value > 0) && {
      sheen: {
        color: vec3.at(cloth.sheenColorFactor.map(saturate), 0),
        roughness: saturate(cloth.sheenRoughnessFactor),
      },
      sheenColorTexture: await texture(cloth.sheenColorTexture),
      sheenRoughnessTexture: await texture(cloth.sheenRoughnessTexture),
    }),
    ...(film &&
      film.iridescenceFactor > 0 && {
        iridescence: {
          strength: saturate(film.iridescenceFactor),
          ior: clamp(film.iridescenceIor, 1, MAX_IOR),
          thinnestNm: filmNm(film.iridescenceThicknessMinimum),
          thickestNm: filmNm(film.iridescenceThicknessMaximum),
        },
        iridescenceTexture: await texture(film.iridescenceTexture),
        iridescenceThicknessTexture: await texture(film.iridescenceThicknessTexture),
      }),
    ...(grain &&
      grain.anisotropyStrength > 0 && {
        anisotropy: { strength: saturate(grain.anisotropyStrength), radians: grain.anisotropyRotation },
        anisotropyTexture: await texture(grain.anisotropyTexture),
      }),
  };
}

export async function toMaterial(material: GltfMaterial, texture: TextureReader): Promise<Material> {
  const { extensions = {} } = material;
  const surface = surfaceOf(material);
  const [red, green, blue, alpha = 1] = surface.baseColorFactor.map(saturate);
  const emissiveTexture = await texture(material.emissiveTexture);
  // Without its texture, a factor meant for a few lit spots would make the whole surface glow.
  const emission =
    material.emissiveTexture && !emissiveTexture
      ? 0
      : (extensions.KHR_materials_emissive_strength?.emissiveStrength ?? 1);
  return {
    name: material.name ?? 'Material',
    baseColor: [red, green, blue, alpha],
    metallic: saturate(surface.metallicFactor),
    roughness: saturate(surface.roughnessFactor),
    emissive: vec3.scale(vec3.at(material.emissiveFactor, 0), emission),
    normalScale: material.normalTexture?.scale ?? 1,
    occlusionStrength: saturate(material.occlusionTexture?.strength ?? 1),
    alphaMode: ALPHA_MODES[material.alphaMode],
    alphaCutoff: material.alphaCutoff,
    doubleSided: material.doubleSided,
    unlit: extensions.KHR_materials_unlit !== undefined,
    baseColorTexture: await texture(surface.baseColorTexture),
    metallicRoughnessTexture: await texture(surface.metallicRoughnessTexture),
    normalTexture: await texture(material.normalTexture),
    occlusionTexture: await texture(material.occlusionTexture),
    emissiveTexture,
    ...(await layersOf(material, texture)),
    ...(await effectsOf(material, texture)),
  };
}
