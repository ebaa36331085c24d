import { packRays } from '../../geometry/rays/packed-rays.ts';
import { MAX_DRAINS } from '../../geometry/meshes/remesh-settings.ts';
import { nearestVertex, type PieceVertices, type SolidPiece } from '../../geometry/meshes/solid-pieces.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SceneBvh } from '../bvh/scene-bvh.ts';
import type { Drain } from './cutters.ts';

/** Lengths are in the mesh's units. */
export interface DrainOrder {
  readonly up: Vec3;
  readonly width: number;
  readonly wall: number;
  readonly voxelSize: number;
  /** Points of the outer surface that each get a hole. */
  readonly chosen: readonly Vec3[];
  /** Of the solid before it was made hollow. */
  readonly solid: SceneBvh;
}

/** The tangent of the steepest slope that counts as an underside. */
const STEEPEST = 1.75;
/** Around a hole, in each of two rings. */
const RAYS = 8;
/** The places on a floor that are tried when the best ones have no way down. */
const SPARE_PLACES = 24;

/** Two places well apart on a floor that has room for them, so that air can enter as the cavity empties; or else one. */
function placesOn(floor: readonly Vec3[], width: number): Vec3[] {
  const best = (score: (point: Vec3) => number): Vec3 => floor.reduce((a, b) => (score(b) > score(a) ? b : a));
  const nearestTo = (target: Vec3): Vec3 => best((point) => -vec3.distance(point, target));
  const middle = vec3.scale(floor.reduce(vec3.add), 1 / floor.length);
  const furthest = best((point) => vec3.distance(point, middle));
  const half = vec3.scale(vec3.subtract(furthest, middle), 0.5);
  const pair = [vec3.add(middle, half), vec3.subtract(middle, half)].map(nearestTo);
  return vec3.distance(pair[0], pair[1]) > 2 * width ? pair : [nearestTo(middle)];
}

/** At most `count` of the items, evenly picked. */
const thinned = <Item>(items: readonly Item[], count: number): Item[] =>
  items.filter((_, i) => i % Math.ceil(items.length / count) === 0);

/** For each piece that is wanted, some of its vertices that are no more than `depth` above its lowest. */
function floorsOf(
  { positions, pieceOfVertex }: PieceVertices,
  wanted: readonly boolean[],
  up: Vec3,
  depth: number,
): Vec3[][] {
  const heightOf = (vertex: number): number =>
    up[0] * positions[3 * vertex] + up[1] * positions[3 * vertex + 1] + up[2] * positions[3 * vertex + 2];
  const lowest = new Float64Array(wanted.length).fill(Infinity);
  const floors = wanted.map((): number[] => []);
  for (let vertex = 0; vertex < pieceOfVertex.length; vertex++)
    lowest[pieceOfVertex[vertex]] = Math.min(lowest[pieceOfVertex[vertex]], heightOf(vertex));
  for (let vertex = 0; vertex < pieceOfVertex.length; vertex++) {
    const piece = pieceOfVertex[vertex];
    if (wanted[piece] && heightOf(vertex) < lowest[piece] + depth) floors[piece].push(vertex);
  }
  return floors.map((floor) => thinned(floor, 4096).map((vertex) => vec3.at(positions, vertex)));
}

/**
 * For each start, the hole straight down from it, if that stays within the solid until it leaves through an underside.
 * A long hole must also leave a whole wall around it, so that it weakens no neck or leg.
 */
async function holesDown(starts: readonly Vec3[], order: DrainOrder): Promise<(Drain | undefined)[]> {
  const { up, width, wall, voxelSize, solid } = order;
  const [across, beside] = vec3.squareTo(up);
  const radii = [width / 2 + voxelSize, width / 2 + wall];
  const ring = (radius: number): Vec3[] =>
    Array.from({ length: RAYS }, (_, i) => (2 * Math.PI * i) / RAYS).map((angle) =>
      vec3.add(vec3.scale(across, radius * Math.cos(angle)), vec3.scale(beside, radius * Math.sin(angle))),
    );
  const offsets: Vec3[] = [[0, 0, 0], ...radii.flatMap(ring)];
  const direction = vec3.scale(up, -1);
  const rays = starts.flatMap((start) => offsets.map((offset) => ({ origin: vec3.add(start, offset), direction })));
  const depths = await solid.distances(packRays(rays));
  return starts.map((start, index) => {
    const [middle, ...around] = depths.subarray(offsets.length * index, offsets.length * (index + 1));
    const needed = around.slice(0, middle > 2 * wall + voxelSize ? undefined : RAYS);
    const leavesCleanly = needed.every((depth, i) => Math.abs(depth - middle) < STEEPEST * radii[Math.floor(i / RAYS)]);
    return leavesCleanly ? [start, vec3.add(start, vec3.scale(direction, middle))] : undefined;
  });
}

/**
 * The axes of the holes that let cavities drain. Each chosen point gets one to the nearest cavity. Every other cavity gets
 * its own from its floor, the largest first, unless it has less room than a cube of the hole's width or no way down.
 */
export async function placeDrains(
  pieces: readonly SolidPiece[],
  vertices: PieceVertices,
  order: DrainOrder,
): Promise<{ drains: Drain[]; withoutWayDown: number }> {
  const { up, width, voxelSize, chosen } = order;
  const { positions, pieceOfVertex } = vertices;
  const wanted = pieces.map(({ isCavity, volume }) => isCavity && volume > width ** 3);
  if (!wanted.includes(true)) return { drains: [], withoutWayDown: 0 };
  const reached = chosen.map((point) => nearestVertex(positions, point, (vertex) => wanted[pieceOfVertex[vertex]]));
  const drains = reached.map((vertex, i): Drain => [vec3.at(positions, vertex), chosen[i]]);
  for (const vertex of reached) wanted[pieceOfVertex[vertex]] = false;

  const floors = floorsOf(vertices, wanted, up, voxelSize / 2)
    .map((floor, piece) => ({ floor, volume: pieces[piece].volume }))
    .filter(({ floor }) => floor.length > 0)
    .sort((a, b) => b.volume - a.volume);
  let withoutWayDown = 0;
  for (const { floor } of floors) {
    if (drains.length >= MAX_DRAINS) break;
    const best = placesOn(floor, width);
    const holes = await holesDown([...best, ...thinned(floor, SPARE_PLACES)], order);
    const found = holes.slice(0, best.length).filter((hole) => hole !== undefined);
    const spare = holes.find((hole) => hole !== undefined);
    if (spare) drains.push(...(found.length > 0 ? found : [spare]));
    else withoutWayDown++;
  }
  return { drains: drains.slice(0, MAX_DRAINS), withoutWayDown };
}
