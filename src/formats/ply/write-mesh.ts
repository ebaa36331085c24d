import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { binaryRecords, type MeshToWrite } from '../mesh/writer.ts';
import { binaryPlyHeader } from './write-header.ts';

export function writeMeshPly({ kind, positions, indices, quads, colors }: MeshToWrite, origin: Vec3): Blob {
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
    kind === 'lines'
      ? { name: 'edge', count: indices.length / 2, properties: ['int vertex1', 'int vertex2'] }
      : { name: 'face', count: corners.length / sides, properties: ['list uchar int vertex_indices'] },
  ]);
  const vertices = binaryRecords(positions.length / 3, positionBytes + channels.length, (view, at, vertex) => {
    for (let axis = 0; axis < 3; axis++) {
      if (doubles) view.setFloat64(at + 8 * axis, positions[3 * vertex + axis] + origin[axis], true);
      else view.setFloat32(at + 4 * axis, positions[3 * vertex + axis], true);
    }
    for (let i = 0; colors && i < 3; i++) view.setUint8(at + positionBytes + i, colors[4 * vertex + i]);
  });
  const writeFace = (view: DataView, at: number, face: number): void => {
    view.setUint8(at, sides);
    for (let corner = 0; corner < sides; corner++)
      view.setInt32(at + 1 + 4 * corner, corners[sides * face + corner], true);
  };
  const faces = kind === 'lines' ? [indices] : binaryRecords(corners.length / sides, 1 + 4 * sides, writeFace);
  return new Blob([header, ...vertices, ...faces], { type: 'application/octet-stream' });
}
