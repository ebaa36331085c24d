import { sequence } from '../../geometry/maths/arrays.ts';
import { joinRims } from '../remesh/rims.ts';

/** The loops of the `oddEdges` of some `Findings` that have an open edge. */
export function countHoles(oddEdges: Uint32Array): number {
  const lower = (edge: number): number => Math.min(oddEdges[3 * edge], oddEdges[3 * edge + 1]);
  const higher = (edge: number): number => Math.max(oddEdges[3 * edge], oddEdges[3 * edge + 1]);
  // Where loops touch, their number depends on the order. This is that of `findRims`, so a remesh caps the same holes.
  const order = sequence(oddEdges.length / 3).sort((a, b) => lower(a) - lower(b) || b - a);
  const vertexCount = 1 + order.reduce((most, edge) => Math.max(most, higher(edge)), 0);
  const rims = joinRims(vertexCount, (visit) => {
    for (const edge of order) visit(lower(edge), higher(edge), oddEdges[3 * edge + 2] === 1);
  });
  return rims.filter(({ openEdges }) => openEdges.length > 0).length;
}
