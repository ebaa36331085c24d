import { TextureInfo, type Document, type Material as GltfMaterial, type Texture } from '@gltf-transform/core';
import {
  EXTTextureWebP,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsUnlit,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import type { EncodedImage, Material, TextureUse } from '../../geometry/material.ts';

/** The pictures that a glTF may hold. */
export const GLTF_IMAGE_TYPES: readonly string[] = ['image/png', 'image/jpeg', 'image/webp'];

const { REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT } = TextureInfo.WrapMode;
const WRAPS = { repeat: REPEAT, 'clamp-to-edge': CLAMP_TO_EDGE, 'mirror-repeat': MIRRORED_REPEAT };
const ALPHA_MODES = { opaque: 'OPAQUE', mask: 'MASK', blend: 'BLEND' } as const;
const SLOTS = [
  ['baseColorTexture', 'BaseColor'],
  ['metallicRoughnessTexture', 'MetallicRoughness'],
  ['normalTexture', 'Normal'],
  ['occlusionTexture', 'Occlusion'],
  ['emissiveTexture', 'Emissive'],
] as const;

const share = (value: number): number => Math.max(0, Math.min(1, value)) || 0;

function describeUse(document: Document, info: TextureInfo, { uvSet, wrap, filter, transform }: TextureUse): void {
  info.setTexCoord(uvSet).setWrapS(WRAPS[wrap[0]]).setWrapT(WRAPS[wrap[1]]);
  if (filter === 'nearest') info.setMagFilter(TextureInfo.MagFilter.NEAREST);
  if (!transform) return;
  const [a, b, c, d, e, f] = transform;
  const rotation = Math.atan2(-b, a);
  const moved = document.createExtension(KHRTextureTransform).createTransform().setOffset([e, f]).setRotation(rotation);
  moved.setScale([Math.hypot(a, b), c * Math.sin(rotation) + d * Math.cos(rotation)]);
  info.setExtension(KHRTextureTransform.EXTENSION_NAME, moved);
}

/** Writes each material and each picture once, when it is first used. */
export function materialWriter(
  document: Document,
  images: readonly EncodedImage[],
): (material: Material) => GltfMaterial {
  const textures = new Map<EncodedImage, Texture>();
  const textureOf = (image: EncodedImage): Texture => {
    if (image.mimeType === 'image/webp') document.createExtension(EXTTextureWebP).setRequired(true);
    if (!textures.has(image))
      textures.set(image, document.createTexture(image.name).setMimeType(image.mimeType).setImage(image.bytes));
    return textures.get(image)!;
  };

  const write = (material: Material): GltfMaterial => {
    const [red, green, blue, alpha] = material.baseColor.map(share);
    const strength = Math.max(1, ...material.emissive);
    const glow = material.emissive.map((value) => share(value / strength));
    const look = document
      .createMaterial(material.name)
      .setBaseColorFactor([red, green, blue, alpha])
      .setMetallicFactor(share(material.metallic))
      .setRoughnessFactor(share(material.roughness))
      .setEmissiveFactor([glow[0], glow[1], glow[2]])
      .setNormalScale(material.normalScale)
      .setOcclusionStrength(share(material.occlusionStrength))
      .setAlphaMode(ALPHA_MODES[material.alphaMode])
      .setAlphaCutoff(Math.max(0, material.alphaCutoff))
      .setDoubleSided(material.doubleSided);
    if (material.unlit)
      look.setExtension(KHRMaterialsUnlit.EXTENSION_NAME, document.createExtension(KHRMaterialsUnlit).createUnlit());
    if (strength > 1) {
      const brighter = document.createExtension(KHRMaterialsEmissiveStrength).createEmissiveStrength();
      look.setExtension(KHRMaterialsEmissiveStrength.EXTENSION_NAME, brighter.setEmissiveStrength(strength));
    }
    for (const [slot, name] of SLOTS) {
      const use = material[slot];
      if (!use || !GLTF_IMAGE_TYPES.includes(images[use.image].mimeType)) continue;
      look[`set${name}Texture`](textureOf(images[use.image]));
      describeUse(document, look[`get${name}TextureInfo`]()!, use);
    }
    return look;
  };
  const written = new Map<Material, GltfMaterial>();
  return (material) => written.get(material) ?? written.set(material, write(material)).get(material)!;
}
