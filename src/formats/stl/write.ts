import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { binaryRecords } from '../mesh/writer.ts';
import { STL_FACET_BYTES, STL_TITLE_BYTES } from './layout.ts';

export function writeStl({ positions, indices }: TriangleMesh, origin: vec3.Vec3): Blob {
  const count = indices.length / 3;
  const facets = binaryRecords(count, STL_FACET_BYTES, (view, at, triangle) => {
    const a = vec3.at(positions, indices[3 * triangle]);
    const b = vec3.at(positions, indices[3 * triangle + 1]);
    const c = vec3.at(positions, indices[3 * triangle + 2]);
    const normal = vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)));
    for (let axis = 0; axis < 3; axis++) {
      view.setFloat32(at + 4 * axis, normal[axis], true);
      view.setFloat32(at + 12 + 4 * axis, a[axis] + origin[axis], true);
      view.setFloat32(at + 24 + 4 * axis, b[axis] + origin[axis], true);
      view.setFloat32(at + 36 + 4 * axis, c[axis] + origin[axis], true);
    }
  });
  const title = 'Binary STL from Tessera'.padEnd(STL_TITLE_BYTES);
  return new Blob([title, new Uint32Array([count]), ...facets], { type: 'model/stl' });
}
