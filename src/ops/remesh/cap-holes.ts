import { sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { withTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { triangleArea } from '../../geometry/meshes/normals.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { findRims, type Rim } from './rims.ts';
import { spanLoop } from './span-loop.ts';
import { TriangleTree } from './triangle-tree.ts';
import { findUndersides, type Undersides, type WallEdge } from './undersides.ts';
import { findUnevenUndersides } from './uneven-undersides.ts';

export interface CappedMesh extends TriangleMesh {
  /** Pairs of vertices: the open edges that got no cap. */
  readonly openEdges: Uint32Array<ArrayBuffer>;
  readonly holes: number;
}

/** A part is a body with holes, not a sheet, if its area is this many times that of its caps. A hemisphere has 2. */
const BODY_RATIO = 1.8;
/** Even a sheet's holes are closed, up to this share of its area. */
const PINHOLE_SHARE = 0.01;
/** Rims that run side by side within this share of the longest side make a crack. The grid closes those. */
const CRACK_WIDTH = 1 / 256;
/** A rim is no hole if more than this share of its length is crack. */
const CRACK_SHARE = 0.25;
const CRACK_PROBES = 32;
/** A mesh with more open edges than this is loose triangles, and is not searched for a missing underside. */
const MAX_WALL_EDGES = 100_000;

type CrackTest = (rim: Rim, point: vec3.Vec3) => boolean;

/** For each vertex, a number for its connected part. */
function partsOf({ positions, indices }: TriangleMesh): Uint32Array {
  const parents = sequence(positions.length / 3);
  for (let i = 0; i < indices.length; i++)
    parents[findRoot(parents, indices[i])] = findRoot(parents, indices[i - (i % 3)]);
  return parents.map((_, vertex) => findRoot(parents, vertex));
}

/** Makes a test of whether another rim runs beside a point of one, as between the patches of a CAD export. */
function crackTest(positions: Float32Array<ArrayBuffer>, rims: readonly Rim[]): CrackTest {
  const owners: Rim[] = [];
  const segments: number[] = [];
  for (const rim of rims) {
    for (let i = 0; i < rim.openEdges.length; i += 2) {
      owners.push(rim);
      segments.push(rim.openEdges[i], rim.openEdges[i + 1], rim.openEdges[i + 1]);
    }
  }
  const width = CRACK_WIDTH * bounds.longestSide(bounds.ofPositions(positions));
  let tree: TriangleTree | undefined;
  return (rim, point) => {
    tree ??= new TriangleTree({ positions, indices: Uint32Array.from(segments) });
    return tree.distance(...point, width, (segment) => owners[segment] !== rim) < width;
  };
}

/** Whether a rim is the edge of a hole, rather than a seam. */
function isHole(positions: Float32Array, rim: Rim, isCrack: CrackTest): boolean {
  const points = rim.vertices.map((vertex) => vec3.at(positions, vertex));
  const lengths = points.map((point, i) => vec3.distance(point, points.at(i - 1)!));
  const perimeter = lengths.reduce((sum, length) => sum + length);
  let [probes, cracked, covered] = [0, 0, 0];
  points.forEach((point, i) => {
    for (covered += lengths[i]; ((probes + 0.5) / CRACK_PROBES) * perimeter < covered; probes++) {
      const back = (covered - ((probes + 0.5) / CRACK_PROBES) * perimeter) / lengths[i];
      if (isCrack(rim, vec3.between(point, points.at(i - 1)!, back))) cracked++;
    }
  });
  return cracked <= CRACK_SHARE * CRACK_PROBES;
}

/** The open edges of these rims that are no cracks. */
function wallEdges({ positions, indices }: TriangleMesh, rims: readonly Rim[], isCrack: CrackTest): WallEdge[] {
  const vertexCount = positions.length / 3;
  const keyOf = (a: number, b: number): number => Math.min(a, b) * vertexCount + Math.max(a, b);
  const rimOfEdge = new Map<number, Rim>();
  const isOnRim = new Uint8Array(vertexCount);
  for (const rim of rims) {
    for (let i = 0; i < rim.openEdges.length; i += 2) rimOfEdge.set(keyOf(rim.openEdges[i], rim.openEdges[i + 1]), rim);
    for (const vertex of rim.openEdges) isOnRim[vertex] = 1;
  }
  const edges: WallEdge[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    const next = nextCorner(corner);
    const rim =
      isOnRim[indices[corner]] && isOnRim[indices[next]] && rimOfEdge.get(keyOf(indices[corner], indices[next]));
    if (!rim) continue;
    const [start, end, apex] = [corner, next, nextCorner(next)].map((each) => vec3.at(positions, indices[each]));
    if (!isCrack(rim, vec3.between(start, end, 0.5))) edges.push({ ends: [start, end], apex, vertex: indices[corner] });
  }
  return edges;
}

function withUndersides(mesh: CappedMesh, { corners, seams, count }: Undersides): CappedMesh {
  if (count === 0) return mesh;
  const { positions, indices } = withTriangles(mesh, corners);
  const all = new Float32Array(positions.length + 3 * seams.length);
  all.set(positions);
  all.set(seams.flat(), positions.length);
  const openEdges = Uint32Array.from([...mesh.openEdges, ...seams.map((_, i) => positions.length / 3 + i)]);
  return { positions: all, indices, openEdges, holes: mesh.holes + count };
}

/**
 * Adds triangles across the holes of a mesh whose equal positions are merged. The flood that tells inside from outside
 * can then stay in the narrow band, and a hole closes in the same place at every resolution. With `widest`, a hole's width
 * alone decides: four times its area over its perimeter, which is a circle's diameter and a square's side.
 */
export function capHoles(mesh: TriangleMesh, widest?: number): CappedMesh {
  const { positions, indices } = mesh;
  const rims = findRims(mesh);
  if (rims.length === 0) return { ...mesh, openEdges: new Uint32Array(), holes: 0 };
  const areaAt = (list: ArrayLike<number>, i: number): number =>
    triangleArea(positions, list[i], list[i + 1], list[i + 2]);
  const parts = partsOf(mesh);
  const [partAreas, capAreas] = [new Float64Array(parts.length), new Float64Array(parts.length)];
  for (let i = 0; i < indices.length; i += 3) partAreas[parts[indices[i]]] += areaAt(indices, i);

  // Where most edges have three triangles, the rim is likely that of an inner wall, and is capped only if asked for.
  const caps = rims
    .filter(({ vertices, openEdges }) => openEdges.length >= (widest === undefined ? vertices.length : 1))
    .map((rim) => {
      const triangles = spanLoop(positions, rim.vertices);
      const part = parts[rim.vertices[0]];
      let area = 0;
      for (let i = 0; i < triangles.length; i += 3) area += areaAt(triangles, i);
      capAreas[part] += area;
      return { rim, triangles, part, area };
    });
  const isCrack = crackTest(positions, rims);
  const perimeterOf = ({ vertices }: Rim): number =>
    vertices.reduce(
      (sum, vertex, i) => sum + vec3.distance(vec3.at(positions, vertex), vec3.at(positions, vertices.at(i - 1)!)),
      0,
    );
  const fits = ({ rim, part, area }: (typeof caps)[number]): boolean =>
    widest === undefined
      ? partAreas[part] >= BODY_RATIO * capAreas[part] || area <= PINHOLE_SHARE * partAreas[part]
      : 4 * area < widest * perimeterOf(rim);
  const chosen = caps.filter((cap) => fits(cap) && isHole(positions, cap.rim, isCrack));

  const withCaps = (added: typeof caps): CappedMesh => {
    const triangles = added.flatMap((cap) => cap.triangles);
    const all = new Uint32Array(indices.length + triangles.length);
    all.set(indices);
    all.set(triangles, indices.length);
    const openEdges = Uint32Array.from(rimsWithout(added).flatMap((rim) => rim.openEdges));
    return { positions, indices: all, openEdges, holes: added.length };
  };
  const rimsWithout = (added: typeof caps): Rim[] => {
    const capped = new Set(added.map(({ rim }) => rim));
    return rims.filter((rim) => !capped.has(rim));
  };
  const result = withCaps(chosen);
  if (widest !== undefined || result.openEdges.length > 2 * MAX_WALL_EDGES) return result;
  const edges = wallEdges(mesh, rimsWithout(chosen), isCrack);
  const flat = findUndersides(result, edges);
  const withFlat = withUndersides(result, flat);
  const undersides = [flat, findUnevenUndersides(withFlat, edges, partsOf(withFlat))];

  // What stands on an underside is a body, so its other holes, such as a car's windows, are closed too.
  const feet = new Set(undersides.flatMap((each) => each.feet));
  const bodies = new Set([...feet].map((vertex) => parts[vertex]));
  const isWindow = (cap: (typeof caps)[number]): boolean =>
    bodies.has(cap.part) &&
    !fits(cap) &&
    !cap.rim.vertices.some((vertex) => feet.has(vertex)) &&
    isHole(positions, cap.rim, isCrack);
  return undersides.reduce(withUndersides, withCaps([...chosen, ...caps.filter(isWindow)]));
}
