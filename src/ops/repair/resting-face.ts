import { heightRange } from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { setAreaNormal } from '../../geometry/meshes/normals.ts';
import type { Model } from '../../geometry/models/model.ts';
import { nearestFace } from './nearest-face.ts';

export interface RestingTask {
  readonly model: Model;
  readonly point: Vec3;
}

/** Faces count as one flat face if the cosine of their angle is above this, and they lie within `LEVEL` of the height. */
const ALIKE = Math.cos(0.02);
const LEVEL = 1e-3;

/**
 * The outward normal of the flat face that is nearest to a point. All the triangles in its plane have a say, since one
 * sliver's normal is too rough to stand on. A face that has the whole model in front of it is flipped, and is put right.
 */
export function restingFace({ model, point }: RestingTask): Vec3 {
  const { mesh, origin } = mergeTriangles(model);
  const [{ face }, across] = [nearestFace(mesh, vec3.subtract(point, origin)), new Float64Array(3)];
  if (face < 0) throw new Error('it has no face to lie on');
  setAreaNormal(across, mesh, 3 * face);
  const normal = vec3.normalize(vec3.at(across, 0));
  const heightAt = (corner: number): number => vec3.dot(vec3.at(mesh.positions, mesh.indices[corner]), normal);
  const [[low, high], height] = [heightRange(mesh.positions, normal), heightAt(3 * face)];
  const slack = LEVEL * (high - low);
  let sum = vec3.at(across, 0);
  for (let first = 0; first < mesh.indices.length; first += 3) {
    if (Math.abs(heightAt(first) - height) > slack) continue;
    setAreaNormal(across, mesh, first);
    const own = vec3.at(across, 0);
    if (vec3.dot(own, normal) > ALIKE * vec3.length(own)) sum = vec3.add(sum, own);
  }
  return vec3.scale(vec3.normalize(sum), height - low < slack && high - height > slack ? -1 : 1);
}
