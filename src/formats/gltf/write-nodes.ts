/** A glTF's nodes can scale, turn and move, but not shear or flatten. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import { straighten } from '../../geometry/maths/straighten.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

export function fitsNode(transform: mat4.Mat4): boolean {
  const axes = [0, 1, 2].map((index) => vec3.normalize(mat4.column(transform, index)));
  return axes.every((axis, i) => vec3.length(axis) > 0 && Math.abs(vec3.dot(axis, axes[(i + 1) % 3])) < 1e-6);
}

/** The transforms of one node, or of two with the outer first, that make up one which does not flatten. */
export function asNodes(transform: mat4.Mat4): mat4.Mat4[] {
  if (fitsNode(transform)) return [transform];
  const axes = Float64Array.from([0, 1, 2].flatMap((index) => mat4.column(transform, index)));
  straighten(axes);
  const outer = mat4.fromColumns(vec3.at(axes, 0), vec3.at(axes, 1), vec3.at(axes, 2), mat4.column(transform, 3));
  return [outer, mat4.multiply(mat4.invert(outer), transform)];
}

/**
 * Where to put a node below a parent: at the frame that it wants if a node can reach that, and otherwise at that frame's
 * origin, turned as the parent is. Both arguments and `sceneFromNode` lead to the scene.
 */
export function nodeBelow(
  sceneFromParent: mat4.Mat4,
  wanted: mat4.Mat4,
): { parentFromNode: mat4.Mat4; sceneFromNode: mat4.Mat4 } {
  const exact = mat4.multiply(mat4.invert(sceneFromParent), wanted);
  if (fitsNode(exact)) return { parentFromNode: exact, sceneFromNode: wanted };
  const parentFromNode = mat4.translation(mat4.column(exact, 3));
  return { parentFromNode, sceneFromNode: mat4.multiply(sceneFromParent, parentFromNode) };
}
