import type { TriangleMesh } from '../../geometry/mesh.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import { inParts } from '../mesh/writer.ts';

/** Nine digits bring back any single-precision value, and seven most. Far out, the sum needs double precision. */
function coordinate(value: number, origin: number): number {
  if (origin !== 0) return value + origin;
  const short = Number(value.toPrecision(7));
  return Math.fround(short) === value ? short : Number(value.toPrecision(9));
}

export function writeObj({ positions, indices }: TriangleMesh, [x, y, z]: Vec3): Blob {
  const lines = (values: ArrayLike<number>, line: (at: number) => string): Blob[] =>
    inParts(values.length / 3, (first, count) =>
      Array.from({ length: count }, (_, i) => line(3 * (first + i))).join(''),
    );
  const vertices = lines(
    positions,
    (at) =>
      `v ${coordinate(positions[at], x)} ${coordinate(positions[at + 1], y)} ${coordinate(positions[at + 2], z)}\n`,
  );
  const faces = lines(indices, (at) => `f ${indices[at] + 1} ${indices[at + 1] + 1} ${indices[at + 2] + 1}\n`);
  return new Blob(['# Written by Tessera\n', ...vertices, ...faces], { type: 'model/obj' });
}
