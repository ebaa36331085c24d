import type { Vec3 } from '../../geometry/vec3.ts';
import { coordinateText, inParts, type MeshToWrite } from '../mesh/writer.ts';

export function writeObj({ positions, indices, colors }: MeshToWrite, origin: Vec3): Blob {
  const lines = (values: ArrayLike<number>, line: (at: number) => string): Blob[] =>
    inParts(values.length / 3, (first, count) =>
      Array.from({ length: count }, (_, i) => line(3 * (first + i))).join(''),
    );
  const vertices = lines(positions, (at) => {
    const values = origin.map((offset, axis) => coordinateText(positions[at + axis], offset));
    if (colors) values.push(...[0, 1, 2].map((channel) => (colors[(4 * at) / 3 + channel] / 255).toFixed(4)));
    return `v ${values.join(' ')}\n`;
  });
  const faces = lines(indices, (at) => `f ${indices[at] + 1} ${indices[at + 1] + 1} ${indices[at + 2] + 1}\n`);
  return new Blob(['# Written by Tessera\n', ...vertices, ...faces], { type: 'model/obj' });
}
