import type { Vec3 } from '../../geometry/vec3.ts';
import { coordinateText, inParts, type MeshToWrite } from '../mesh/writer.ts';

export function writeObj({ kind, positions, indices, quads, colors }: MeshToWrite, origin: Vec3): Blob {
  const lines = (values: ArrayLike<number>, line: (at: number) => string, width = 3): Blob[] =>
    inParts(values.length / width, (first, count) =>
      Array.from({ length: count }, (_, i) => line(width * (first + i))).join(''),
    );
  const vertices = lines(positions, (at) => {
    const values = origin.map((offset, axis) => coordinateText(positions[at + axis], offset));
    if (colors) values.push(...[0, 1, 2].map((channel) => (colors[(4 * at) / 3 + channel] / 255).toFixed(4)));
    return `v ${values.join(' ')}\n`;
  });
  const corners = quads ?? indices;
  const face = (at: number): string =>
    `f ${corners[at] + 1} ${corners[at + 1] + 1} ${corners[at + 2] + 1}${quads ? ` ${quads[at + 3] + 1}` : ''}\n`;
  const segment = (at: number): string => `l ${indices[at] + 1} ${indices[at + 1] + 1}\n`;
  const faces = kind === 'lines' ? lines(indices, segment, 2) : lines(corners, face, quads ? 4 : 3);
  return new Blob(['# Written by Tessera\n', ...vertices, ...faces], { type: 'model/obj' });
}
