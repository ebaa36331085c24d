/** Fills holes: span the rim, add points, and smooth those. */
import { upperMedian } from '../../geometry/maths/arrays.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { HoleFill } from '../../geometry/meshes/repair-request.ts';
import { facesAt } from './connections.ts';
import { faceOf, STYLE, type EditMesh, type Style } from './edit-mesh.ts';
import { fair, type Collar } from './fair.ts';
import { Patch } from './patch.ts';
import { flattening, holdersOf, type Triangulate } from './polygons.ts';
import type { HoleRim } from './rims.ts';
import { projectedSpan, spanRim } from './span.ts';

/** A rim is level if it stays within this share of its perimeter from one plane. */
const LEVEL = 2e-5;
/** The cosine of the angle to a hole's plane from which the faces beside it are a wall, which a patch should not carry on. */
const WALL = Math.cos((65 * Math.PI) / 180);
/** The cosine of the angle between neighbours from which they make a sharp edge. */
const SHARP = Math.cos((40 * Math.PI) / 180);
/** About the most points that one patch gets. */
const MOST_POINTS = 2500;
/** Rims in one plane are searched for among this many of the largest. */
const MOST_NESTED = 200;

type FacesAt = ReadonlyMap<number, readonly number[]>;

export interface Filling {
  readonly triangulate: Triangulate;
  readonly fill: HoleFill;
  /** In place of the one that suits each patch. */
  readonly style?: Style;
}

function liesIn(mesh: EditMesh, { center, areaNormal, perimeter }: HoleRim, points: readonly Vec3[]): boolean {
  const [normal, slack] = [vec3.normalize(areaNormal), Math.max(LEVEL * perimeter, 4 * mesh.rounding)];
  return points.every((point) => Math.abs(vec3.dot(vec3.subtract(point, center), normal)) <= slack);
}

/** Each rim with those that lie within it in its plane, as the two at the end of a pipe do. One ring then closes both. */
export function nestRims(mesh: EditMesh, rims: readonly HoleRim[]): HoleRim[][] {
  const level = rims.filter((rim) => vec3.length(rim.areaNormal) > 0 && liesIn(mesh, rim, rim.points));
  const free = new Set(level.sort((a, b) => vec3.length(b.areaNormal) - vec3.length(a.areaNormal)));
  const groups = new Map(rims.map((rim) => [rim, [rim]]));
  for (const largest of level.slice(0, MOST_NESTED)) {
    if (!free.has(largest)) continue;
    const inPlane = [...free].filter(({ points }) => liesIn(mesh, largest, points) && points.length > 2);
    for (const rim of inPlane) free.delete(rim);
    const flat = flattening(largest.center, vec3.normalize(largest.areaNormal));
    const polygons = inPlane.map(({ points }) => points.map(flat));
    const areApart = (outer: number, inner: number): boolean =>
      !inPlane[inner].vertices.some((vertex) => inPlane[outer].vertices.includes(vertex));
    holdersOf(polygons, areApart).forEach((outer, inner) => {
      if (outer === undefined) return;
      groups.get(inPlane[outer])!.push(inPlane[inner]);
      groups.delete(inPlane[inner]);
    });
  }
  return [...groups.values()];
}

/** Flat in a plane, or where sharp edges run into a small hole. Taut across the end of a wall. Otherwise curved. */
function shapeOf(mesh: EditMesh, rim: HoleRim, fill: HoleFill): 'flat' | 'taut' | 'curved' {
  if (fill === 'smooth') return 'curved';
  const [isLevel, normal] = [liesIn(mesh, rim, rim.points), vec3.normalize(rim.areaNormal)];
  const normals = rim.faces.map((face) => mesh.normalOf(face));
  const slopes = normals.map((each) => vec3.dot(each, normal));
  const isWall = Math.abs(upperMedian(slopes)) < WALL || upperMedian(slopes) < 0;
  if (isLevel && (isWall || fill === 'flat' || slopes.some((slope) => slope > 1 - 1e-6))) return 'flat';
  const turns = normals.map((each, i) => vec3.dot(each, normals.at(i - 1)!));
  if (turns.every((turn) => turn < SHARP || turn > 1 - 1e-6)) return 'flat';
  return isWall || fill === 'flat' ? 'taut' : 'curved';
}

function collarOf(mesh: EditMesh, { vertices }: HoleRim, faces: FacesAt, firstPoint: number): Collar {
  const [places, points] = [new Map(vertices.map((vertex, i) => [vertex, i])), [] as Vec3[]];
  const corners = [...new Set(vertices.flatMap((vertex) => faces.get(vertex)!))]
    .flatMap((face) => mesh.cornersOf(face))
    .map((vertex) => {
      if (!places.has(vertex)) places.set(vertex, firstPoint + points.push(mesh.point(vertex)) - 1);
      return places.get(vertex)!;
    });
  return { points, corners };
}

function spacingsOf({ points, perimeter, areaNormal }: HoleRim): number[] {
  const least = Math.max(Math.sqrt(vec3.length(areaNormal) / MOST_POINTS), perimeter / points.length / 2);
  return points.map((point, i) => {
    const both = vec3.distance(point, points.at(i - 1)!) + vec3.distance(point, points[(i + 1) % points.length]);
    return Math.max(least, both / 2);
  });
}

/** Each face of the patch takes the look of the nearest face beside the hole. */
function addPatch(mesh: EditMesh, patch: Patch, rims: readonly HoleRim[], style: Style): void {
  const vertices = rims.flatMap((rim) => rim.vertices);
  for (const point of patch.points.slice(patch.rimCount)) vertices.push(mesh.addVertex(point));
  const [beside, sources] = [rims.flatMap((rim) => rim.faces), new Map<number, number>()];
  patch.corners.forEach((start, corner) => {
    if (patch.twinOf(corner) === undefined) sources.set(faceOf(corner), mesh.sources[beside[start]]);
  });
  for (const [face, source] of sources) {
    for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
      const other = faceOf(patch.twinOf(corner) ?? corner);
      if (!sources.has(other)) sources.set(other, source);
    }
    const corners = vec3.at(patch.corners, face).map((point) => vertices[point]);
    mesh.addFace(corners, { source, style });
  }
}

/** Takes the groups of `nestRims`. */
export function fillHoles(mesh: EditMesh, groups: readonly HoleRim[][], filling: Filling): void {
  if (groups.length === 0) return;
  const { triangulate, fill } = filling;
  const faces = facesAt(
    mesh,
    groups.flat().flatMap(({ vertices }) => vertices),
  );
  const hasEdge = (a: number, b: number): boolean => faces.get(a)!.some((face) => mesh.cornersOf(face).includes(b));
  const fillOne = (rims: readonly HoleRim[]): void => {
    const [[rim], vertices, firstFace] = [rims, rims.flatMap((each) => each.vertices), mesh.faceCount];
    const span = rims.length > 1 ? projectedSpan(rims, triangulate) : spanRim(mesh, rim, hasEdge, triangulate);
    if (!span) return rims.forEach((each) => fillOne([each]));
    const points = rims.flatMap((each) => each.points);
    const patch = new Patch(points, span, (a, b) => hasEdge(vertices[a], vertices[b]));
    const shape = rims.length > 1 ? 'flat' : shapeOf(mesh, rim, fill);
    if (shape !== 'flat' || liesIn(mesh, rim, points)) patch.relax();
    patch.avoidTakenEdges();
    if (shape !== 'flat') {
      patch.refine(spacingsOf(rim));
      fair(patch);
      patch.relax();
      if (shape === 'curved') fair(patch, collarOf(mesh, rim, faces, patch.points.length));
    }
    addPatch(mesh, patch, rims, filling.style ?? (shape === 'curved' ? STYLE.smooth : STYLE.flat));
    for (let corner = 3 * firstFace; corner < mesh.indices.length; corner++)
      faces.get(mesh.indices[corner])?.push(faceOf(corner));
  };
  groups.forEach(fillOne);
}
