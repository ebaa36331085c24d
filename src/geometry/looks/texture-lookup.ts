/** Where a surface reads a texture. */
import type { Primitive } from '../meshes/mesh.ts';
import type { TextureUse, Wrap } from './material.ts';

/** A vertex's coordinates in the picture, before they are wrapped. */
export function uvAt({ uvs = [] }: Primitive, vertex: number, use: TextureUse): [u: number, v: number] {
  const set = uvs[use.uvSet] ?? uvs[0];
  const [u, v] = set ? [set[2 * vertex], set[2 * vertex + 1]] : [0, 0];
  const [a, b, c, d, e, f] = use.transform ?? [1, 0, 0, 1, 0, 0];
  return [a * u + c * v + e, b * u + d * v + f];
}

/** The column or row that holds a coordinate. */
export function texelAlong(coordinate: number, wrap: Wrap, size: number): number {
  let folded = coordinate;
  if (wrap === 'repeat') folded -= Math.floor(coordinate);
  if (wrap === 'mirror-repeat') folded = Math.abs(coordinate - 2 * Math.round(coordinate / 2));
  return Math.max(0, Math.min(size - 1, Math.floor(folded * size))) || 0;
}
