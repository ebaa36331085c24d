/** What the rasteriser needs to shade curves, worked out once: their directions, and how much light reaches into the mass. */
import * as bounds from '../maths/bounds.ts';
import type { Primitive } from './mesh.ts';
import { seededRandom } from '../maths/random.ts';

const GRID_SIDE = 64;
/** Hair passes on much of the light that it stops, so its shade is lighter than that of as many wires. */
const ABSORBED = 0.35;
/** Short of 1, since the very edge of a cylinder is a mirror. */
const WIDEST_TURN = 0.85;

/**
 * For each vertex, the light that comes through the other curves: an optical depth is summed along the six axes of a
 * grid. A curve that stands alone gets 1.
 */
export function openness({ positions, indices, bounds: box }: Primitive, radii: Float32Array): Float32Array {
  const cellSize = bounds.longestSide(box) / (GRID_SIDE - 1) || 1;
  const strides = [1, GRID_SIDE, GRID_SIDE ** 2];
  const cellAt = (a: number, b: number, share: number): number => {
    let cell = 0;
    for (let axis = 0; axis < 3; axis++) {
      const at = positions[3 * a + axis] * (1 - share) + positions[3 * b + axis] * share;
      cell += strides[axis] * Math.round((at - box.min[axis]) / cellSize);
    }
    return cell;
  };
  const depths = new Float32Array(GRID_SIDE ** 3);
  for (let i = 0; i < indices.length; i += 2) {
    const [a, b] = [indices[i], indices[i + 1]];
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) squared += (positions[3 * a + axis] - positions[3 * b + axis]) ** 2;
    const cells = Math.sqrt(squared) / cellSize;
    const [steps, depth] = [Math.ceil(cells), (ABSORBED * cells * (radii[a] + radii[b])) / cellSize];
    for (let step = 0; step < steps; step++) depths[cellAt(a, b, (step + 0.5) / steps)] += depth / steps;
  }
  const light = new Float32Array(depths.length);
  strides.forEach((stride, axis) => {
    for (let row = 0; row < GRID_SIDE ** 2; row++) {
      const first = (row % GRID_SIDE) * strides[(axis + 1) % 3] + Math.floor(row / GRID_SIDE) * strides[(axis + 2) % 3];
      for (const [start, step] of [
        [first, stride],
        [first + (GRID_SIDE - 1) * stride, -stride],
      ]) {
        for (let i = 0, cell = start, passed = 1; i < GRID_SIDE; i++, cell += step) {
          light[cell] += passed;
          if (depths[cell] > 0) passed *= Math.exp(-depths[cell]);
        }
      }
    }
  });
  // Even at the surface of a mass, some of the six directions lead into it.
  return radii.map((_, vertex) => Math.min(1, light[cellAt(vertex, vertex, 0)] / 4));
}

/** Two words a vertex: its tangent and the sine of its strand's turn as four signed bytes, then its openness as a float. */
export function strandShading(curves: Primitive, radii: Float32Array): Uint8Array<ArrayBuffer> {
  const { positions, indices } = curves;
  const words = new Float32Array(2 * radii.length);
  const bytes = new Uint8Array(words.buffer);
  const tangents = new Float32Array(positions.length);
  const random = seededRandom(1);
  for (let i = 0, turn = 0; i < indices.length; i += 2) {
    if (indices[i] !== indices[i - 1]) turn = 127 * WIDEST_TURN * (2 * random() - 1);
    const [a, b] = [indices[i], indices[i + 1]];
    bytes[8 * a + 3] = bytes[8 * b + 3] = turn;
    for (let axis = 0; axis < 3; axis++) {
      const along = positions[3 * b + axis] - positions[3 * a + axis];
      tangents[3 * a + axis] += along;
      tangents[3 * b + axis] += along;
    }
  }
  openness(curves, radii).forEach((light, vertex) => {
    const at = 3 * vertex;
    const scale = 127 / (Math.hypot(tangents[at], tangents[at + 1], tangents[at + 2]) || 1);
    for (let axis = 0; axis < 3; axis++) bytes[8 * vertex + axis] = Math.round(scale * tangents[at + axis]);
    words[2 * vertex + 1] = light;
  });
  return bytes;
}

export const withStrands = (primitive: Primitive): Primitive =>
  primitive.radii ? { ...primitive, strands: strandShading(primitive, primitive.radii) } : primitive;

/** A file's radii, with zero for any that makes no sense. Returns undefined if none is left. */
export function soundRadii(given: Float32Array | undefined): Float32Array | undefined {
  const radii = given?.map((radius) => (radius > 0 && radius < 5e29 ? radius : 0));
  return radii?.some(Boolean) ? radii : undefined;
}
