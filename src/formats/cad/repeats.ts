/** occt-import-js hands over every use of a part as a mesh of its own. This finds the uses that are one mesh, moved. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { CadSolid } from './occt.ts';

/** Of a solid's size. Copies differ only by the rounding of doubles. */
const SLACK = 1e-8;

function vertexWithMost(positions: readonly number[], measure: (point: vec3.Vec3) => number): number {
  let [best, most] = [0, 0];
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const value = measure(vec3.at(positions, vertex));
    if (value > most) [best, most] = [vertex, value];
  }
  return best;
}

/** The right-handed frame that the first vertex spans with two others. */
function frameOf(positions: readonly number[], second: number, third: number): mat4.Mat4 {
  const origin = vec3.at(positions, 0);
  const x = vec3.normalize(vec3.subtract(vec3.at(positions, second), origin));
  const z = vec3.normalize(vec3.cross(x, vec3.subtract(vec3.at(positions, third), origin)));
  return mat4.fromColumns(x, vec3.cross(z, x), z, origin);
}

/** The turn and shift that lay each vertex of `original` on the same vertex of `copy`, if the two also look alike. */
export function copyFromOriginal(original: CadSolid, copy: CadSolid): mat4.Mat4 | undefined {
  const [from, to] = [original.attributes.position.array, copy.attributes.position.array];
  const looks = ({ color, brep_faces }: CadSolid): string => JSON.stringify([color, brep_faces]);
  if (from.length !== to.length || looks(original) !== looks(copy)) return undefined;
  if (original.index.array.some((vertex, corner) => vertex !== copy.index.array[corner])) return undefined;

  const origin = vec3.at(from, 0);
  const second = vertexWithMost(from, (point) => vec3.distance(point, origin));
  const axis = vec3.subtract(vec3.at(from, second), origin);
  const third = vertexWithMost(from, (point) => vec3.length(vec3.cross(axis, vec3.subtract(point, origin))));
  const motion = mat4.multiply(frameOf(to, second, third), mat4.invert(frameOf(from, second, third)));
  for (let vertex = 0; 3 * vertex < from.length; vertex++) {
    const miss = vec3.distance(mat4.transformPoint(motion, vec3.at(from, vertex)), vec3.at(to, vertex));
    if (!(miss <= SLACK * vec3.length(axis))) return undefined;
  }
  return motion;
}
