import { TEXTURE_SLOTS } from './material.ts';
import type { Model } from '../models/model.ts';

const ROLES: Record<(typeof TEXTURE_SLOTS)[number], string> = {
  baseColorTexture: 'colour',
  metallicRoughnessTexture: 'roughness',
  normalTexture: 'normal',
  occlusionTexture: 'occlusion',
  emissiveTexture: 'emission',
  transmissionTexture: 'transmission',
  clearcoatTexture: 'clear coat',
  specularTexture: 'specular',
  specularColorTexture: 'specular colour',
  sheenColorTexture: 'sheen',
  sheenRoughnessTexture: 'sheen roughness',
  iridescenceTexture: 'iridescence',
  iridescenceThicknessTexture: 'film thickness',
  anisotropyTexture: 'anisotropy',
  thicknessTexture: 'thickness',
};

/** A GLB often leaves its pictures unnamed, and they are then only numbered. What each is for helps to tell them apart. */
export function textureNames({ images, materials }: Model): string[] {
  const roles = new Map<number | undefined, string>();
  for (const slot of TEXTURE_SLOTS.toReversed()) {
    for (const material of materials) roles.set(material[slot]?.image, ROLES[slot]);
  }
  return images.map(({ name }, index) =>
    /^image \d+$/.test(name) && roles.has(index) ? `${name} (${roles.get(index)})` : name,
  );
}
