import { expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { splitPrimitive } from './split-primitive.ts';

/** Every attribute of every corner, in drawing order. */
function corners({ kind, positions, indices, normals, uvs, colors }: Primitive): number[][] {
  const vertices = kind === 'points' ? Array.from({ length: positions.length / 3 }, (_, i) => i) : [...indices];
  const arrays = [
    [positions, 3],
    [normals!, 3],
    [uvs![0], 2],
    [colors!, 4],
  ] as const;
  return vertices.map((vertex) =>
    arrays.flatMap(([array, width]) => Array.from(array.subarray(vertex * width, (vertex + 1) * width))),
  );
}

test.each(['triangles', 'lines', 'points'] as const)(
  'pieces of %s fit the limit and hold the same elements',
  (kind) => {
    const random = seededRandom(1);
    const floats = (count: number) => Float32Array.from({ length: count }, random);
    for (let trial = 0; trial < 60; trial++) {
      const vertexCount = 1 + Math.floor(80 * random());
      const maxBytes = 36 + Math.floor(600 * random());
      const positions = floats(3 * vertexCount);
      const indexCount = kind === 'points' ? 0 : 6 * Math.ceil(50 * random());
      const whole: Primitive = {
        kind,
        positions,
        indices: Uint32Array.from({ length: indexCount }, () => vertexCount * random()),
        normals: floats(3 * vertexCount),
        uvs: [floats(2 * vertexCount)],
        colors: Uint8Array.from({ length: 4 * vertexCount }, () => 256 * random()),
        material: 0,
        bounds: bounds.ofPositions(positions),
      };
      const pieces = [...splitPrimitive(whole, maxBytes)];
      expect(pieces.flatMap(corners)).toEqual(corners(whole));
      for (const piece of pieces) {
        expect(Math.max(piece.positions.byteLength, piece.indices.byteLength)).toBeLessThanOrEqual(maxBytes);
        expect(piece.indices.length % (kind === 'lines' ? 2 : 3)).toBe(0);
        expect(piece.bounds).toEqual(bounds.ofPositions(piece.positions));
      }
    }
  },
);
