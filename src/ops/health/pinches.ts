import { sequence } from '../../geometry/maths/arrays.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import { faceOf, type Edges } from './edges.ts';
import { isCollapsed } from './faces.ts';

/** The vertices at which fans of faces meet that share no edge there, as at the waist of an hourglass. */
export function findPinches(indices: Uint32Array, vertexCount: number, { count, uses, starts }: Edges): number[] {
  // Union-find over corners.
  const parents = sequence(indices.length);
  const fanOf = (corner: number): number => findRoot(parents, corner);
  const join = (a: number, b: number): void => void (parents[fanOf(a)] = fanOf(b));
  for (let edge = 0; edge < count; edge++) {
    const first = uses[starts[edge]];
    for (let i = starts[edge] + 1; i < starts[edge + 1]; i++) {
      const alike = indices[uses[i]] === indices[first];
      join(uses[i], alike ? first : nextCorner(first));
      join(nextCorner(uses[i]), alike ? nextCorner(first) : first);
    }
  }

  const [UNSEEN, FOUND] = [-1, -2];
  const fans = new Int32Array(vertexCount).fill(UNSEEN);
  const pinches: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    if (fans[vertex] === FOUND || isCollapsed(indices, faceOf(corner))) continue;
    if (fans[vertex] === UNSEEN) fans[vertex] = fanOf(corner);
    else if (fans[vertex] !== fanOf(corner)) {
      fans[vertex] = FOUND;
      pinches.push(vertex);
    }
  }
  return pinches;
}
