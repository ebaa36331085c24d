/** Which texels of a picture some triangles can show, and the picture without all others. */
import type { TextureUse } from '../looks/material.ts';
import { texelAlong, uvAt } from '../looks/texture-lookup.ts';
import type { Primitive } from '../meshes/mesh.ts';
import type { RasterImage, Size } from './raster-image.ts';

/** A smooth filter reads the texels whose centres are within this distance. */
const REACH = 1;

/** The least and the greatest x of a polygon between two heights. */
function spanBetween(corners: readonly (readonly [number, number])[], top: number, bottom: number): [number, number] {
  let [left, right] = [Infinity, -Infinity];
  corners.forEach(([x, y], corner) => {
    const [nextX, nextY] = corners[(corner + 1) % corners.length];
    if (Math.max(y, nextY) < top || Math.min(y, nextY) > bottom) return;
    const at = (height: number): number => x + (nextX - x) * Math.min(1, Math.max(0, (height - y) / (nextY - y)));
    const [a, b] = y === nextY ? [x, nextX] : [at(top), at(bottom)];
    [left, right] = [Math.min(left, a, b), Math.max(right, a, b)];
  });
  return [left, right];
}

/** Sets the texels that a primitive reads through `use`, in a mask with a byte for each. */
export function markTexels(mask: Uint8Array, { width, height }: Size, primitive: Primitive, use: TextureUse): void {
  const { kind, indices, positions } = primitive;
  const cornersEach = { points: 1, lines: 2, triangles: 3 }[kind];
  const cornerCount = kind === 'points' ? positions.length / 3 : indices.length;
  for (let first = 0; first < cornerCount; first += cornersEach) {
    // In these units, the centres of texels are whole numbers.
    const corners = Array.from({ length: cornersEach }, (_, corner) => {
      const [u, v] = uvAt(primitive, kind === 'points' ? first : indices[first + corner], use);
      return [u * width - 0.5, v * height - 0.5] as const;
    });
    const [top, bottom] = [Math.min, Math.max].map((pick) => pick(...corners.map(([, y]) => y)));
    const [left, right] = spanBetween(corners, top, bottom);
    // A triangle that repeats the picture is taken to show all of it.
    if (!(bottom - top <= 2 * height && right - left <= 2 * width)) return void mask.fill(1);
    for (let y = Math.ceil(top - REACH), rows = Math.floor(bottom + REACH) - y; rows >= 0; y++, rows--) {
      const [from, to] = spanBetween(corners, y - REACH, y + REACH);
      const row = width * texelAlong((y + 0.5) / height, use.wrap[1], height);
      for (let x = Math.ceil(from - REACH), columns = Math.floor(to + REACH) - x; columns >= 0; x++, columns--)
        mask[row + texelAlong((x + 0.5) / width, use.wrap[0], width)] = 1;
    }
  }
}

/**
 * Paints over the texels that are not in the mask, with means of the nearest that are. Black would bleed into the smaller
 * copies that a GPU draws from afar.
 */
export function paintOver({ width, height, pixels }: RasterImage, mask: Uint8Array): void {
  if (!mask.includes(0) || !mask.includes(1)) return;
  const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
  const [sums, counts] = [new Uint16Array(4 * half.width * half.height), new Uint8Array(half.width * half.height)];
  const forEach = (inMask: number, visit: (texel: number, coarse: number) => void): void => {
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++)
        if (mask[y * width + x] === inMask) visit(y * width + x, (y >> 1) * half.width + (x >> 1));
  };
  forEach(1, (texel, coarse) => {
    counts[coarse]++;
    for (let channel = 0; channel < 4; channel++) sums[4 * coarse + channel] += pixels[4 * texel + channel];
  });
  const means = new Uint8Array(sums.map((sum, at) => Math.round(sum / counts[at >> 2])));
  paintOver({ ...half, pixels: means }, counts.map(Math.sign));
  forEach(0, (texel, coarse) => {
    for (let channel = 0; channel < 4; channel++) pixels[4 * texel + channel] = means[4 * coarse + channel];
  });
}
