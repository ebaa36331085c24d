import type { Bounds } from '../maths/bounds.ts';

/** Bare triangles, counter-clockwise seen from outside. */
export interface TriangleMesh {
  /** x, y, z per vertex. */
  readonly positions: Float32Array<ArrayBuffer>;
  /** Three vertices per triangle. */
  readonly indices: Uint32Array<ArrayBuffer>;
}

/** Triangles, line segments or points with one material. Positions are finite and indices in range. */
export interface Primitive {
  readonly kind: 'triangles' | 'lines' | 'points';
  readonly positions: Float32Array<ArrayBuffer>;
  /** Three per triangle and two per segment. Empty for points, where every vertex is one. */
  readonly indices: Uint32Array<ArrayBuffer>;
  /** Without them, triangles are shaded flat, and points and lines are unlit. */
  readonly normals?: Float32Array<ArrayBuffer>;
  /** Up to two sets of u, v per vertex, with v = 0 at the image's top row. */
  readonly uvs?: readonly Float32Array<ArrayBuffer>[];
  /** Red, green and blue in sRGB, then alpha, per vertex. They multiply the base colour. */
  readonly colors?: Uint8Array<ArrayBuffer>;
  /** Per vertex. They make segments round cones, as for hair, and points spheres. `bounds` leaves them out. */
  readonly radii?: Float32Array<ArrayBuffer>;
  /** Of lines with radii, from `strandShading`. The rasteriser needs it to draw them round. */
  readonly strands?: Uint8Array<ArrayBuffer>;
  /** Of scanned points: how strongly each reflected, from the cloud's weakest at 0 to its strongest at 255. */
  readonly intensities?: Uint8Array<ArrayBuffer>;
  /** Of scanned points: what each is part of, by the numbers of LAS, in which 2 is ground and 6 a building. */
  readonly classes?: Uint8Array<ArrayBuffer>;
  /** Of points that are one piece of a cloud: `pointRadius` of the whole. */
  readonly pointRadius?: number;
  /** Index into the model's materials. */
  readonly material: number;
  readonly bounds: Bounds;
}

/** How many triangles, segments or points. */
export function elementCount({ kind, indices, positions }: Primitive): number {
  if (kind === 'points') return positions.length / 3;
  return indices.length / (kind === 'lines' ? 2 : 3);
}
