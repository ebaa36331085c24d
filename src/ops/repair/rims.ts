import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { joinRims } from '../remesh/rims.ts';
import { crowdedEdges, edgeKey, openCorners } from './connections.ts';
import { faceOf, type EditMesh } from './edit-mesh.ts';

/** The outline of a hole. It runs the way that the faces which fill it must. */
export interface HoleRim {
  readonly vertices: readonly number[];
  readonly points: readonly Vec3[];
  /** The face beside the edge from each vertex to the next. */
  readonly faces: readonly number[];
  readonly perimeter: number;
  readonly center: Vec3;
  /** Its normal, as long as the area that it encloses when seen along that. */
  readonly areaNormal: Vec3;
  /** Some of its edges have three faces or more. */
  readonly isCrowded: boolean;
}

function rimThrough(mesh: EditMesh, loop: readonly number[], cornerOf: ReadonlyMap<number, number>): HoleRim {
  const cornersAlong = (vertices: readonly number[]): number[] =>
    vertices.map((vertex, i) => cornerOf.get(edgeKey(vertex, vertices[(i + 1) % vertices.length]))!);
  const alike = cornersAlong(loop).filter((corner, i) => mesh.indices[corner] === loop[i]).length;
  const vertices = 2 * alike > loop.length ? loop.toReversed() : loop;
  const [corners, points] = [cornersAlong(vertices), vertices.map((vertex) => mesh.point(vertex))];
  const center = vec3.scale(points.reduce(vec3.add), 1 / points.length);
  const arms = points.map((point) => vec3.subtract(point, center));
  return {
    vertices,
    points,
    faces: corners.map(faceOf),
    perimeter: points.reduce((sum, point, i) => sum + vec3.distance(point, points.at(i - 1)!), 0),
    center,
    areaNormal: vec3.scale(arms.map((arm, i) => vec3.cross(arms.at(i - 1)!, arm)).reduce(vec3.add), 0.5),
    isCrowded: corners.some((corner) => mesh.around[corner] !== corner),
  };
}

export function findHoleRims(mesh: EditMesh): HoleRim[] {
  const open = openCorners(mesh);
  if (open.length === 0) return [];
  const odd = [...open, ...crowdedEdges(mesh).flatMap((ring) => (ring.length % 2 === 1 ? ring[0] : []))];
  const cornerOf = new Map<number, number>();
  const rims = joinRims(mesh.vertexCount, (visit) =>
    odd.forEach((corner, i) => {
      const [a, b] = mesh.fromCorner(corner);
      cornerOf.set(edgeKey(a, b), corner);
      visit(a, b, i < open.length);
    }),
  );
  return rims.flatMap(({ vertices, openEdges }) => (openEdges.length > 0 ? rimThrough(mesh, vertices, cornerOf) : []));
}
