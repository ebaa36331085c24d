/** Glass is as thick as its mesh is large, so a scale that passes from a node into its vertices must reach its material too. */
import type { GLTF } from '@gltf-transform/core';
import * as mat4 from '../../../geometry/maths/mat4.ts';
import { extensionOf } from './indices.ts';

const VOLUME = 'KHR_materials_volume';

/** It is 1 unless the material is glass. */
export const glassScale = ({ materials }: GLTF.IGLTF, material: number | undefined, transform: mat4.Mat4): number =>
  extensionOf(materials?.[material ?? -1] ?? {}, VOLUME) ? Number(mat4.meanScale(transform).toPrecision(6)) : 1;

/** The material for vertices that have been put through a transform. Glass that was scaled gets a copy. */
export function scaledMaterial(
  json: GLTF.IGLTF,
  material: number | undefined,
  transform: mat4.Mat4,
): number | undefined {
  const scale = glassScale(json, material, transform);
  if (scale === 1) return material;
  const copy = structuredClone(json.materials![material!]);
  const volume = extensionOf(copy, VOLUME)!;
  volume.thicknessFactor = scale * Number(volume.thicknessFactor ?? 0);
  return json.materials!.push(copy) - 1;
}
