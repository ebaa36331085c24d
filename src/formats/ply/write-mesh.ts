import type { Vec3 } from '../../geometry/vec3.ts';
import { binaryRecords, type MeshToWrite } from '../mesh/writer.ts';
import { binaryPlyHeader } from './write-header.ts';

export function writeMeshPly({ positions, indices, quads, colors }: MeshToWrite, origin: Vec3): Blob {
  const doubles = origin.some((value) => value !== 0);
  const channels = colors ? ['red', 'green', 'blue'] : [];
  const positionBytes = doubles ? 24 : 12;
  const [corners, sides] = quads ? [quads, 4] : [indices, 3];
  const header = binaryPlyHeader([
    {
      name: 'vertex',
      count: positions.length / 3,
      properties: [
        ...['x', 'y', 'z'].map((axis) => `${doubles ? 'double' : 'float'} ${axis}`),
        ...channels.map((name) => `uchar ${name}`),
      ],
    },
    { name: 'face', count: corners.length / sides, properties: ['list uchar int vertex_indices'] },
  ]);
  const vertices = binaryRecords(positions.length / 3, positionBytes + channels.length, (view, at, vertex) => {
    for (let axis = 0; axis < 3; axis++) {
      if (doubles) view.setFloat64(at + 8 * axis, positions[3 * vertex + axis] + origin[axis], true);
      else view.setFloat32(at + 4 * axis, positions[3 * vertex + axis], true);
    }
    for (let i = 0; colors && i < 3; i++) view.setUint8(at + positionBytes + i, colors[4 * vertex + i]);
  });
  const faces = binaryRecords(corners.length / sides, 1 + 4 * sides, (view, at, face) => {
    view.setUint8(at, sides);
    for (let corner = 0; corner < sides; corner++)
      view.setInt32(at + 1 + 4 * corner, corners[sides * face + corner], true);
  });
  return new Blob([header, ...vertices, ...faces], { type: 'application/octet-stream' });
}
