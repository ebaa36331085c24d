import * as mat4 from '../../geometry/maths/mat4.ts';
import { transformPoints } from '../../geometry/meshes/merge-triangles.ts';

export interface CsvTask {
  readonly positions: Float32Array;
  readonly distances: Float32Array;
  /** Into the coordinates that are written. */
  readonly matrix: mat4.Mat4;
  /** Coordinates get the decimals that single precision has for a surface of this size. */
  readonly size: number;
  readonly maxDistance?: number;
  readonly unit?: string;
}

const ROWS_AT_ONCE = 50_000;

/** A row for each vertex or point that counts. */
export function writeDeviationCsv(
  { positions, distances, matrix, size, maxDistance = Infinity, unit }: CsvTask,
  onProgress: (share: number) => void,
): Blob {
  const decimals = Math.max(0, Math.min(20, 7 - Math.floor(Math.log10(size || 1))));
  const parts: BlobPart[] = [
    `${['x', 'y', 'z', 'deviation'].map((name) => (unit ? `${name} (${unit})` : name)).join()}\n`,
  ];
  const placed = new Float64Array(3 * ROWS_AT_ONCE);
  for (let first = 0; first < distances.length; first += ROWS_AT_ONCE) {
    onProgress(first / distances.length);
    transformPoints(matrix, positions.subarray(3 * first, 3 * (first + ROWS_AT_ONCE)), placed);
    const rows: string[] = [];
    distances.subarray(first, first + ROWS_AT_ONCE).forEach((distance, i) => {
      const values = [placed[3 * i], placed[3 * i + 1], placed[3 * i + 2], distance];
      if (Math.abs(distance) <= maxDistance) rows.push(`${values.map((value) => value.toFixed(decimals)).join()}\n`);
    });
    parts.push(new Blob([rows.join('')]));
  }
  return new Blob(parts, { type: 'text/csv' });
}
