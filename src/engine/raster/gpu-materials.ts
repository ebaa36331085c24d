import type { EncodedImage, Material, TextureUse } from '../../geometry/material.ts';
import type { Resource } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import { decodeImage, uploadImage, type ImageFormat } from './image-texture.ts';
import { LastingBindings } from './lasting-bindings.ts';
import { uploadUniformTable } from './uniform-table.ts';

export interface GpuMaterial {
  readonly source: Material;
  readonly textured: boolean;
  /** Those that could be decoded. */
  readonly textures: Partial<Record<Slot, TextureHandle>>;
  readonly bindings: LastingBindings;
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
} as const;
type Slot = keyof typeof SLOT_FORMATS;
const ALL_SLOTS = Object.keys(SLOT_FORMATS) as Slot[];
/** The others are only traced. */
const SLOTS = ALL_SLOTS.filter((slot) => slot !== 'transmission' && slot !== 'clearcoat');

const MATERIAL_GROUP = 2;
const ANISOTROPY = 8;
/** Browsers decode on several threads, but each picture in flight may hold hundreds of megabytes. */
const DECODES_AT_ONCE = 4;

/** By image index. An image that serves as colour and as data has a texture for each. */
type Textures = Map<number, Map<ImageFormat, TextureHandle | undefined>>;

const textureOf = (textures: Textures, material: Material, slot: Slot): TextureHandle | undefined =>
  textures.get(material[`${slot}Texture`]?.image ?? -1)?.get(SLOT_FORMATS[slot]);

/** Uploads these materials, and those of the images that they use. */
export async function uploadMaterials(
  gpu: Gpu,
  handles: HandleGroup,
  materials: readonly Material[],
  images: readonly EncodedImage[],
  warnings: string[],
): Promise<GpuMaterial[]> {
  const textures = await uploadTextures(gpu, handles, materials, images, warnings);
  const rows = materials.map((material) => materialUniform(material, textures));
  const uniforms = await uploadUniformTable(gpu, handles, 'Material', rows);
  const samplers = new Map<string, GPUSampler>();
  const samplerFor = (use: TextureUse): GPUSampler => {
    const key = `${use.filter} ${use.wrap.join()}`;
    if (!samplers.has(key)) samplers.set(key, createSampler(gpu.device, use));
    return samplers.get(key)!;
  };

  return materials.map((source, index) => {
    const resources: Record<string, Resource> = { material: uniforms[index] };
    const filled = SLOTS.filter((slot) => textureOf(textures, source, slot));
    for (const slot of filled.length > 0 ? SLOTS : []) {
      // An empty slot is never read, but something must be bound to it.
      const bound = filled.includes(slot) ? slot : filled[0];
      resources[`${slot}Texture`] = textureOf(textures, source, bound)!;
      resources[`${slot}Sampler`] = samplerFor(source[`${bound}Texture`]!);
    }
    return {
      source,
      textured: filled.length > 0,
      textures: Object.fromEntries(ALL_SLOTS.map((slot) => [slot, textureOf(textures, source, slot)])),
      bindings: new LastingBindings(MATERIAL_GROUP, resources),
    };
  });
}

async function uploadTextures(
  gpu: Gpu,
  handles: HandleGroup,
  materials: readonly Material[],
  images: readonly EncodedImage[],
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
  const waiting = [...textures];
  const work = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const [image, formats] = [images[next[0]], next[1]];
      const bitmap = await decodeImage(image, gpu.device.limits.maxTextureDimension2D, warnings);
      if (!bitmap) continue;
      try {
        for (const format of formats.keys())
          formats.set(format, await uploadImage(gpu, handles, image.name, bitmap, format));
      } catch (error) {
        waiting.length = 0;
        throw error;
      } finally {
        bitmap.close();
      }
    }
  };
  // All must have stopped before a failure is reported, or one could allocate after the clean-up.
  const outcomes = await Promise.allSettled(Array.from({ length: DECODES_AT_ONCE }, work));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  return textures;
}

function materialUniform(material: Material, textures: Textures): StructFields {
  const { baseColor, roughness, normalScale, occlusionStrength, unlit } = material;
  const isLost = (slot: Slot): boolean => !!material[`${slot}Texture`] && !textureOf(textures, material, slot);
  const slots = SLOTS.map((slot): [string, StructFields] => {
    const { transform = [1, 0, 0, 1, 0, 0], uvSet = 0 } = material[`${slot}Texture`] ?? {};
    return [`${slot}Slot`, { transform, uvSet, present: !!textureOf(textures, material, slot) }];
  });
  return {
    baseColor,
    roughness,
    normalScale,
    occlusionStrength,
    unlit,
    // Beside a texture these factors are usually 1, which alone would make the whole surface glow or turn to metal.
    emissive: isLost('emissive') ? [0, 0, 0] : material.emissive,
    metallic: isLost('metallicRoughness') ? 0 : material.metallic,
    alphaCutoff: { opaque: 0, mask: material.alphaCutoff, blend: SOLID_ALPHA }[material.alphaMode],
    ...Object.fromEntries(slots),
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
