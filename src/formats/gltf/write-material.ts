import {
  TextureInfo,
  type Document,
  type ExtensionProperty,
  type Material as GltfMaterial,
  type Texture,
} from '@gltf-transform/core';
import {
  EXTTextureWebP,
  KHRMaterialsAnisotropy,
  KHRMaterialsClearcoat,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsIOR,
  KHRMaterialsIridescence,
  KHRMaterialsSheen,
  KHRMaterialsSpecular,
  KHRMaterialsTransmission,
  KHRMaterialsUnlit,
  KHRMaterialsVolume,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import type { EncodedImage, Material, TextureUse } from '../../geometry/looks/material.ts';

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

/** Sets a slot's texture, if glTF can hold its picture. `set` returns the slot's description. */
type TextureSetter = (use: TextureUse | undefined, set: (texture: Texture) => TextureInfo | null) => void;

/** What the extensions add to the plain surface. */
function writeLayers(document: Document, look: GltfMaterial, material: Material, setTexture: TextureSetter): void {
  const { transmission, volume, clearcoat, ior } = material;
  const add = (layer: ExtensionProperty): unknown => look.setExtension(layer.extensionName, layer);
  if (transmission) {
    const glass = document.createExtension(KHRMaterialsTransmission).createTransmission();
    add(glass.setTransmissionFactor(share(transmission)));
    setTexture(material.transmissionTexture, (map) => glass.setTransmissionTexture(map).getTransmissionTextureInfo());
  }
  if (volume) {
    const solid = document.createExtension(KHRMaterialsVolume).createVolume();
    solid.setThicknessFactor(volume.thickness);
    setTexture(material.thicknessTexture, (map) => solid.setThicknessTexture(map).getThicknessTextureInfo());
    const strongest = Math.max(...volume.absorption);
    const [red, green, blue] = volume.absorption.map((value) => Math.exp(-value / strongest));
    add(strongest > 0 ? solid.setAttenuationDistance(1 / strongest).setAttenuationColor([red, green, blue]) : solid);
  }
  if (clearcoat) {
    const coat = document.createExtension(KHRMaterialsClearcoat).createClearcoat().setClearcoatFactor(share(clearcoat));
    add(coat.setClearcoatRoughnessFactor(share(material.clearcoatRoughness ?? 0)));
    setTexture(material.clearcoatTexture, (map) => coat.setClearcoatTexture(map).getClearcoatTextureInfo());
  }
  if (ior !== undefined) add(document.createExtension(KHRMaterialsIOR).createIOR().setIOR(ior));
}

function writeEffects(document: Document, look: GltfMaterial, material: Material, setTexture: TextureSetter): void {
  const { specular, specularColor, specularTexture, specularColorTexture, sheen, iridescence, anisotropy } = material;
  const add = (effect: ExtensionProperty): unknown => look.setExtension(effect.extensionName, effect);
  if ((specular ?? specularColor ?? specularTexture ?? specularColorTexture) !== undefined) {
    const gloss = document.createExtension(KHRMaterialsSpecular).createSpecular();
    add(gloss.setSpecularFactor(share(specular ?? 1)).setSpecularColorFactor([...(specularColor ?? [1, 1, 1])]));
    setTexture(specularTexture, (map) => gloss.setSpecularTexture(map).getSpecularTextureInfo());
    setTexture(specularColorTexture, (map) => gloss.setSpecularColorTexture(map).getSpecularColorTextureInfo());
  }
  if (sheen) {
    const cloth = document.createExtension(KHRMaterialsSheen).createSheen();
    add(cloth.setSheenColorFactor([...sheen.color]).setSheenRoughnessFactor(sheen.roughness));
    setTexture(material.sheenColorTexture, (map) => cloth.setSheenColorTexture(map).getSheenColorTextureInfo());
    setTexture(material.sheenRoughnessTexture, (map) =>
      cloth.setSheenRoughnessTexture(map).getSheenRoughnessTextureInfo(),
    );
  }
  if (iridescence) {
    const film = document.createExtension(KHRMaterialsIridescence).createIridescence();
    add(film.setIridescenceFactor(iridescence.strength).setIridescenceIOR(iridescence.ior));
    film.setIridescenceThicknessMinimum(iridescence.thinnestNm).setIridescenceThicknessMaximum(iridescence.thickestNm);
    setTexture(material.iridescenceTexture, (map) => film.setIridescenceTexture(map).getIridescenceTextureInfo());
    setTexture(material.iridescenceThicknessTexture, (map) =>
      film.setIridescenceThicknessTexture(map).getIridescenceThicknessTextureInfo(),
    );
  }
  if (anisotropy) {
    const grain = document.createExtension(KHRMaterialsAnisotropy).createAnisotropy();
    add(grain.setAnisotropyStrength(anisotropy.strength).setAnisotropyRotation(anisotropy.radians));
    setTexture(material.anisotropyTexture, (map) => grain.setAnisotropyTexture(map).getAnisotropyTextureInfo());
  }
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

  const setTexture: TextureSetter = (use, set) => {
    if (use && GLTF_IMAGE_TYPES.includes(images[use.image].mimeType))
      describeUse(document, set(textureOf(images[use.image]))!, use);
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
    for (const [slot, name] of SLOTS)
      setTexture(material[slot], (texture) => look[`set${name}Texture`](texture)[`get${name}TextureInfo`]());
    if (material.unlit) return look;
    writeLayers(document, look, material, setTexture);
    writeEffects(document, look, material, setTexture);
    return look;
  };
  const written = new Map<Material, GltfMaterial>();
  return (material) => written.get(material) ?? written.set(material, write(material)).get(material)!;
}
