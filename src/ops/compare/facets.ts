import { leastEigenvector } from '../../geometry/maths/linear.ts';
import { Cells } from './cells.ts';

/** A surface at a coarse scale: a point and a normal for each cell. A normal may point to either side. */
export interface Facets {
  readonly positions: Float32Array<ArrayBuffer>;
  readonly normals: Float32Array<ArrayBuffer>;
}

const LEAST_NEIGHBOURS = 4;
/** Of a crowded cell, only about this many samples are looked at. */
const ENOUGH_PER_CELL = 24;

/** Each normal is that of the plane through the samples within one cell size of the cell's mean. */
export function facetsOf(samples: Float32Array, cell: number): Facets {
  const cells = new Cells(samples, cell);
  const [positions, normals]: number[][] = [[], []];
  const [offset, sum, products] = [new Float64Array(3), new Float64Array(3), new Float64Array(9)];
  for (const members of cells.members.values()) {
    const mean = [0, 1, 2].map((axis) => members.reduce((all, i) => all + samples[3 * i + axis], 0) / members.length);
    let count = 0;
    sum.fill(0);
    products.fill(0);
    for (const others of cells.around(mean)) {
      for (let at = 0, stride = Math.ceil(others.length / ENOUGH_PER_CELL); at < others.length; at += stride) {
        for (let axis = 0; axis < 3; axis++) offset[axis] = samples[3 * others[at] + axis] - mean[axis];
        if (offset[0] ** 2 + offset[1] ** 2 + offset[2] ** 2 > cell ** 2) continue;
        count++;
        for (let a = 0; a < 3; a++) {
          sum[a] += offset[a];
          for (let b = 0; b < 3; b++) products[3 * a + b] += offset[a] * offset[b];
        }
      }
    }
    if (count < LEAST_NEIGHBOURS) continue;
    positions.push(...mean);
    normals.push(...leastEigenvector(products.map((value, i) => value - (sum[(i / 3) | 0] * sum[i % 3]) / count)));
  }
  return { positions: Float32Array.from(positions), normals: Float32Array.from(normals) };
}
