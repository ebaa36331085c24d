/**
 * Cuts a closed surface along the curves where it passes through itself, and keeps what lies between solid and air, by the
 * winding number. Zhou and others describe this in "Mesh arrangements for solid geometry". In place of their exact
 * arithmetic, it decides everything on a copy whose crossing faces are swollen by a little more than rounding. Faces that
 * touch or lie on each other then cross properly, and leave slivers that are removed afterwards.
 */
import { PROBE_DIRECTION } from '../../geometry/health/orientation.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { BoxTree } from './box-tree.ts';
import { append, edgeKey, pairKey, patchesOf } from './connections.ts';
import { Curves, type Stop } from './curves.ts';
import type { EditMesh } from './edit-mesh.ts';
import { offsetsOf } from './offsets.ts';
import { holdersOf, type Triangulate, type Vec2 } from './polygons.ts';
import { castRay } from './searches.ts';

/** Every vertex is shaken by this share of the swelling, so that no four lie in a plane. */
const SHAKE = 0.01;

function swollen(mesh: EditMesh, crossing: ReadonlySet<number>, swelling: number): Float64Array {
  const [random, offsets, patches] = [seededRandom(mesh.vertexCount), offsetsOf(mesh), patchesOf(mesh)];
  // Each patch swells by its own amount, so that of two faces which lie on each other one is wholly on top.
  const amounts = new Map<number, number>();
  const steps = new Float64Array(mesh.vertexCount);
  for (const face of crossing) {
    if (!amounts.has(patches[face])) amounts.set(patches[face], 0.5 + ((0.618 * amounts.size) % 1) / 2);
    for (const vertex of mesh.cornersOf(face)) steps[vertex] = amounts.get(patches[face])!;
  }
  const { positions } = mesh;
  return offsets.map(
    (offset, i) => positions[i] + swelling * (steps[Math.floor(i / 3)] * offset + SHAKE * (random() - 0.5)),
  );
}

const inOrder = (stops: readonly Stop[] = []): number[] =>
  stops.toSorted((a, b) => a.share - b.share).map(({ vertex }) => vertex);

/** The loops around the regions of a plane graph. Each has its region on its left. */
function loopsOf(exits: ReadonlyMap<number, readonly number[]>, flat: (vertex: number) => Vec2): number[][] {
  const angleTo = (from: number, to: number): number => {
    const [start, end] = [flat(from), flat(to)];
    return Math.atan2(end[1] - start[1], end[0] - start[0]);
  };
  const leftmost = (from: number, at: number): number | undefined => {
    const onward = exits.get(at)!.filter((to) => to !== from);
    if (onward.length < 2) return onward[0] ?? from;
    const back = angleTo(at, from);
    const turn = (to: number): number => (back - angleTo(at, to) + 2 * Math.PI) % (2 * Math.PI);
    return onward.reduce((best, to) => (turn(to) < turn(best) ? to : best));
  };
  const [loops, taken] = [[] as number[][], new Set<number>()];
  for (const [start, ends] of exits) {
    for (const end of ends) {
      const loop: number[] = [];
      for (let [from, to] = [start, end]; !taken.has(pairKey(from, to)); [from, to] = [to, leftmost(from, to)!]) {
        taken.add(pairKey(from, to));
        loop.push(from);
      }
      if (loop.length > 2) loops.push(loop);
    }
  }
  return loops;
}

/** The triangles that a face falls into. */
function piecesOf(mesh: EditMesh, curves: Curves, face: number, triangulate: Triangulate): number[][] {
  const exits = new Map<number, number[]>();
  const link = (chain: readonly number[]): void => chain.slice(1).forEach((to, i) => append(exits, chain[i], to));
  for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
    const [from, to] = mesh.fromCorner(corner);
    const stops = inOrder(curves.stopsOnEdges.get(edgeKey(from, to)));
    link([from, ...(from < to ? stops : stops.reverse()), to]);
  }
  for (const { ends, stops } of curves.segmentsOf.get(face)!) {
    const chain = [ends[0], ...inOrder(stops), ends[1]];
    link(chain);
    link(chain.reverse());
  }
  const flat = curves.flattening(face);
  const loops = loopsOf(exits, flat);
  const polygons = loops.map((loop) => loop.map(flat));
  const holders = holdersOf(polygons, (outer, inner) => !loops[outer].includes(loops[inner][0]));
  const regions = new Map<number, number[]>();
  holders.forEach((holder, loop) => append(regions, holder ?? loop, loop));
  return [...regions.values()].flatMap((region) => {
    const vertices = region.flatMap((loop) => loops[loop]);
    if (vertices.length === 3) return [vertices];
    const outlines = region.map((loop) => polygons[loop]);
    return triangulate(outlines, -1, false).map((corners) => corners.map((i) => vertices[i]));
  });
}

/** Of the patches with a face from `firstPiece` on, removes those that have no air in front of them. */
export function removeBuried(mesh: EditMesh, positions: ArrayLike<number>, firstPiece: number): void {
  const [patches, largest] = [patchesOf(mesh), new Map<number, number>()];
  const surface = { positions, indices: mesh.indices };
  const cornersOf = (face: number): vec3.Vec3[] => mesh.cornersOf(face).map((vertex) => vec3.at(positions, vertex));
  const acrossOf = (face: number): vec3.Vec3 => {
    const [a, b, c] = cornersOf(face);
    return vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a));
  };
  const areas = new Map<number, number>();
  for (let face = firstPiece; face < mesh.faceCount; face++) {
    const area = vec3.length(acrossOf(face));
    if (area <= (areas.get(patches[face]) ?? -1)) continue;
    areas.set(patches[face], area);
    largest.set(patches[face], face);
  }
  const [tree, buried] = [new BoxTree(surface, mesh.rounding), new Set<number>()];
  for (const [patch, face] of largest) {
    const direction = vec3.add(vec3.normalize(acrossOf(face)), vec3.scale(PROBE_DIRECTION, 0.5));
    let winding = 0;
    castRay(tree, surface, vec3.scale(cornersOf(face).reduce(vec3.add), 1 / 3), direction, (met, _, leaves) => {
      if (met !== face) winding += leaves ? 1 : -1;
    });
    if (winding !== 0) buried.add(patch);
  }
  mesh.removeWhere((face) => buried.has(patches[face]));
}

/** `crossing` comes from `findCrossing`. Shells that cross nothing stay as they are. */
export function keepOuterSurface(
  mesh: EditMesh,
  crossing: ReadonlySet<number>,
  swelling: number,
  triangulate: Triangulate,
): void {
  const curves = new Curves(mesh, swollen(mesh, crossing, swelling), mesh.rounding + 2.1 * Math.abs(swelling));
  const firstPiece = mesh.faceCount - curves.segmentsOf.size;
  for (const face of curves.segmentsOf.keys()) {
    const look = mesh.lookOf(face);
    for (const corners of piecesOf(mesh, curves, face, triangulate)) mesh.addFace(corners, look);
    mesh.remove(face);
  }
  mesh.compact();
  removeBuried(mesh, curves.positions, firstPiece);
}
