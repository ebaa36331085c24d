import type { TriangleMesh } from '../../geometry/mesh.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import { binaryRecords } from '../mesh/writer.ts';
import { binaryPlyHeader } from './write-header.ts';

export function writeMeshPly({ positions, indices }: TriangleMesh, origin: Vec3): Blob {
  const doubles = origin.some((value) => value !== 0);
  const header = binaryPlyHeader([
    {
      name: 'vertex',
      count: positions.length / 3,
      properties: ['x', 'y', 'z'].map((axis) => `${doubles ? 'double' : 'float'} ${axis}`),
    },
    { name: 'face', count: indices.length / 3, properties: ['list uchar int vertex_indices'] },
  ]);
  const vertices = binaryRecords(positions.length / 3, doubles ? 24 : 12, (view, at, vertex) => {
    for (let axis = 0; axis < 3; axis++) {
      if (doubles) view.setFloat64(at + 8 * axis, positions[3 * vertex + axis] + origin[axis], true);
      else view.setFloat32(at + 4 * axis, positions[3 * vertex + axis], true);
    }
  });
  const faces = binaryRecords(indices.length / 3, 13, (view, at, triangle) => {
    view.setUint8(at, 3);
    for (let corner = 0; corner < 3; corner++) view.setInt32(at + 1 + 4 * corner, indices[3 * triangle + corner], true);
  });
  return new Blob([header, ...vertices, ...faces], { type: 'application/octet-stream' });
}
