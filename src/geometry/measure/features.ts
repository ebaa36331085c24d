/** What a measurement snaps to on a mesh: its sharp edges and open rims, their corners, and the circles that they make. */
import { gather } from '../maths/arrays.ts';
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import type { TriangleMesh } from '../meshes/mesh.ts';
import { setAreaNormal } from '../meshes/normals.ts';
import { firstAtSamePosition, nextCorner } from '../meshes/topology.ts';
import { circleThrough } from './figures.ts';

export interface Features {
  /** Of every vertex. */
  readonly vertices: Float32Array<ArrayBuffer>;
  readonly corners: Float32Array<ArrayBuffer>;
  /** Both ends of each. */
  readonly edges: Float32Array<ArrayBuffer>;
  /** Three points of each. */
  readonly circles: readonly (readonly Vec3[])[];
}

const SHARP = Math.cos((35 * Math.PI) / 180);
/** A circle of eight sides turns by less than this at each vertex, and a hexagon by more. */
const GENTLE = Math.cos((50 * Math.PI) / 180);
/** How far a vertex may lie from its circle, as a share of the radius. */
const ROUNDNESS = 0.02;

/** For each vertex on a sharp edge or a rim, the vertices at the other ends of those. Equal positions count as one vertex. */
function sharpLinks(mesh: TriangleMesh): Map<number, number[]> {
  const firsts = firstAtSamePosition(mesh.positions);
  const corners = mesh.indices.map((vertex) => firsts[vertex]);
  const [normals, normal] = [new Float32Array(corners.length), new Float64Array(3)];
  // A list through the corners, of those whose edges have the same lower vertex.
  const [heads, nexts] = [new Int32Array(firsts.length).fill(-1), new Int32Array(corners.length)];
  for (let face = 0; face < corners.length; face += 3) {
    setAreaNormal(normal, mesh, face);
    const length = Math.hypot(normal[0], normal[1], normal[2]);
    for (let i = face; i < face + 3 && length > 0; i++) {
      normals[i] = normal[i - face] / length;
      const lower = Math.min(corners[i], corners[nextCorner(i)]);
      [nexts[i], heads[lower]] = [heads[lower], i];
    }
  }
  const links = new Map<number, number[]>();
  const link = (from: number, to: number): unknown => links.get(from)?.push(to) ?? links.set(from, [to]);
  const waiting = new Map<number, number>();
  heads.forEach((head, lower) => {
    const isSmooth = (a: number, b: number): boolean =>
      // Neighbours that run along their edge the same way are wound against each other.
      (corners[a] === corners[b] ? -1 : 1) *
        vec3.dot(vec3.at(normals, Math.floor(a / 3)), vec3.at(normals, Math.floor(b / 3))) >
      SHARP;
    for (let i = head; i >= 0; i = nexts[i]) {
      const higher = Math.max(corners[i], corners[nextCorner(i)]);
      const other = waiting.get(higher);
      if (other !== undefined && isSmooth(i, other)) waiting.delete(higher);
      else waiting.set(higher, i);
    }
    for (const higher of waiting.keys()) {
      link(lower, higher);
      link(higher, lower);
    }
    waiting.clear();
  });
  return links;
}

/** Three points of a loop of vertices, if all of it lies on the circle through them. */
function asCircle(loop: readonly Vec3[]): Vec3[] | undefined {
  const three = [0, 1, 2].map((third) => loop[Math.floor((third * loop.length) / 3)]);
  const circle = circleThrough(three);
  const isOn = (point: Vec3, { center, radius, normal } = circle!): boolean =>
    Math.hypot(vec3.distance(point, center) - radius, vec3.dot(vec3.subtract(point, center), normal)) <
    ROUNDNESS * radius;
  return circle && loop.every((point) => isOn(point)) ? three : undefined;
}

export function findFeatures(mesh: TriangleMesh): Features {
  const links = sharpLinks(mesh);
  const at = (vertex: number): Vec3 => vec3.at(mesh.positions, vertex);
  const straightness = (a: number, b: number, c: number): number =>
    vec3.dot(vec3.normalize(vec3.subtract(at(b), at(a))), vec3.normalize(vec3.subtract(at(c), at(b))));
  const edges = [...links].flatMap(([from, ends]) => ends.filter((to) => from < to).map((to) => [from, to]));

  const [followed, circles] = [new Set<string>(), [] as Vec3[][]];
  const follow = (a: number, b: number): boolean =>
    followed.size < followed.add(`${Math.min(a, b)} ${Math.max(a, b)}`).size;
  for (const [first, second] of edges) {
    const loop = [first];
    for (let [last, here] = [first, second]; follow(last, here);) {
      if (here === first) circles.push(...[asCircle(loop.map(at))].filter((circle) => circle !== undefined));
      loop.push(here);
      const onward = links.get(here)!.find((next) => straightness(last, here, next) > GENTLE);
      if (onward === undefined) break;
      [last, here] = [here, onward];
    }
  }
  const corners = [...links].filter(
    ([vertex, ends]) => ends.length !== 2 || straightness(ends[0], vertex, ends[1]) < SHARP,
  );
  return {
    vertices: mesh.positions,
    corners: gather(
      mesh.positions,
      3,
      corners.map(([vertex]) => vertex),
    ),
    edges: gather(mesh.positions, 3, edges.flat()),
    circles,
  };
}
