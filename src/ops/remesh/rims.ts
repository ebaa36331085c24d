import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { forEachEdge } from '../../geometry/meshes/topology.ts';

/** A closed chain of edges that have an odd number of triangles: the outline of a hole, a sheet or a crack. */
export interface Rim {
  /** In order, without repeats. */
  readonly vertices: readonly number[];
  /** Pairs of vertices, for those of its edges that have just one triangle. */
  readonly openEdges: readonly number[];
}

/** Calls `visit` for each edge that has an odd number of triangles. */
export type OddEdges = (visit: (lower: number, higher: number, open: boolean) => void) => void;

/** For each vertex, the other ends of its odd edges, and whether each is open. */
function linkEdges(forEachOdd: OddEdges): Map<number, { to: number; open: boolean }[]> {
  const edges = new Map<number, { to: number; open: boolean }[]>();
  const link = (from: number, to: number, open: boolean): void => {
    if (!edges.get(from)?.push({ to, open })) edges.set(from, [{ to, open }]);
  };
  forEachOdd((lower, higher, open) => {
    link(lower, higher, open);
    link(higher, lower, open);
  });
  return edges;
}

export const findRims = ({ positions, indices }: TriangleMesh): Rim[] =>
  joinRims(positions.length / 3, (visit) =>
    forEachEdge(indices, positions.length / 3, (lower, higher, uses) => {
      if (uses % 2 === 1) visit(lower, higher, uses === 1);
    }),
  );

/** Every vertex has an even number of odd edges, so they always join into loops, however the triangles are wound. */
export function joinRims(vertexCount: number, forEachOdd: OddEdges): Rim[] {
  const edges = linkEdges(forEachOdd);
  const rims: Rim[] = [];
  const placeInPath = new Int32Array(vertexCount).fill(-1);
  for (const [start, unused] of edges) {
    const path = [start];
    const opens: boolean[] = [];
    placeInPath[start] = 0;
    while (path.length > 1 || unused.length > 0) {
      const from = path.at(-1)!;
      const { to, open } = edges.get(from)!.pop()!;
      const back = edges.get(to)!;
      back.splice(
        back.findLastIndex((edge) => edge.to === from),
        1,
      );
      opens.push(open);
      if (placeInPath[to] < 0) {
        placeInPath[to] = path.push(to) - 1;
        continue;
      }
      const rest = path.splice(placeInPath[to] + 1);
      for (const vertex of rest) placeInPath[vertex] = -1;
      const vertices = [to, ...rest];
      const openEdges = opens
        .splice(placeInPath[to])
        .flatMap((isOpen, i) => (isOpen ? [vertices[i], vertices[(i + 1) % vertices.length]] : []));
      rims.push({ vertices, openEdges });
    }
    placeInPath[start] = -1;
  }
  return rims;
}
