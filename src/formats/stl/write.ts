import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { binaryRecords } from '../mesh/writer.ts';
import { STL_FACET_BYTES, STL_TITLE_BYTES } from './layout.ts';

export function writeStl({ positions, indices }: TriangleMesh, origin: Vec3): Blob {
  const count = indices.length / 3;
  // Without an array for each corner, since there are millions.
  const facets = binaryRecords(count, STL_FACET_BYTES, (view, at, triangle) => {
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const length = Math.sqrt(x * x + y * y + z * z) || 1;
    view.setFloat32(at, x / length, true);
    view.setFloat32(at + 4, y / length, true);
    view.setFloat32(at + 8, z / length, true);
    for (let axis = 0; axis < 3; axis++) {
      view.setFloat32(at + 12 + 4 * axis, positions[a + axis] + origin[axis], true);
      view.setFloat32(at + 24 + 4 * axis, positions[b + axis] + origin[axis], true);
      view.setFloat32(at + 36 + 4 * axis, positions[c + axis] + origin[axis], true);
    }
  });
  const title = 'Binary STL from Tessera'.padEnd(STL_TITLE_BYTES);
  return new Blob([title, new Uint32Array([count]), ...facets], { type: 'model/stl' });
}
