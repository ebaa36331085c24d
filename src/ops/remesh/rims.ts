import type { TriangleMesh } from '../../geometry/mesh.ts';

/** A closed chain of edges that have an odd number of triangles: the outline of a hole, a sheet or a crack. */
export interface Rim {
  /** In order, without repeats. */
  readonly vertices: readonly number[];
  /** Pairs of vertices, for those of its edges that have just one triangle. */
  readonly openEdges: readonly number[];
}

/** For each vertex, the other ends of its odd edges, and whether each is open. */
function oddEdges({ positions, indices }: TriangleMesh): Map<number, { to: number; open: boolean }[]> {
  const starts = new Uint32Array(positions.length / 3 + 1);
  const following = (i: number): number => indices[i % 3 === 2 ? i - 2 : i + 1];
  for (let i = 0; i < indices.length; i++) starts[Math.min(indices[i], following(i))]++;
  for (let vertex = 1; vertex < starts.length; vertex++) starts[vertex] += starts[vertex - 1];
  const higherEnds = new Uint32Array(indices.length);
  for (let i = 0; i < indices.length; i++)
    higherEnds[--starts[Math.min(indices[i], following(i))]] = Math.max(indices[i], following(i));

  const edges = new Map<number, { to: number; open: boolean }[]>();
  const link = (from: number, to: number, open: boolean): void => {
    if (!edges.get(from)?.push({ to, open })) edges.set(from, [{ to, open }]);
  };
  const uses = new Uint32Array(starts.length);
  for (let vertex = 0; vertex + 1 < starts.length; vertex++) {
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) uses[higherEnds[i]]++;
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
      const other = higherEnds[i];
      if (uses[other] % 2 === 1) {
        link(vertex, other, uses[other] === 1);
        link(other, vertex, uses[other] === 1);
      }
      uses[other] = 0;
    }
  }
  return edges;
}

/** Every vertex has an even number of odd edges, so they always join into loops, however the triangles are wound. */
export function findRims(mesh: TriangleMesh): Rim[] {
  const edges = oddEdges(mesh);
  const rims: Rim[] = [];
  const placeInPath = new Int32Array(mesh.positions.length / 3).fill(-1);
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
