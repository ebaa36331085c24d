/** How edited meshes differ from the triangles that they came from. Both ways of writing a result start here. */
import { cornersOf } from '../../geometry/health/crossing.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { vertexNormals } from '../../geometry/meshes/normals.ts';
import { onceForEach } from '../../geometry/work/once-for-each.ts';
import { STYLE, type EditMesh } from './edit-mesh.ts';
import type { SourceTriangles } from './source.ts';

/** A corner of a face that is not in the source. Its attributes are a blend of those of its source triangle. */
export interface NewCorner {
  /** In its `EditMesh`. */
  readonly vertex: number;
  readonly point: Vec3;
  /** Those of the source triangle, as their primitive numbers them. */
  readonly vertices: Vec3;
  readonly weights: readonly number[];
  /** The face's normal, in model space. */
  readonly facing: Vec3;
  /** In model space. It is absent if the face is a piece of its source, and so takes the normals of that. */
  readonly normal?: Vec3;
}

/** By face, 1 if it is just as its source was. */
function keptFaces({ merged }: SourceTriangles, mesh: EditMesh): Uint8Array {
  const [{ positions, indices, sources, styles }, kept] = [mesh, new Uint8Array(mesh.faceCount)];
  for (let face = 0; face < kept.length; face++) {
    let isSame = false;
    for (let turn = 0; turn < 3 && !isSame && styles[face] === STYLE.own; turn++) {
      isSame = true;
      for (let i = 0; i < 3 && isSame; i++) {
        const own = 3 * indices[3 * face + ((i + turn) % 3)];
        const given = 3 * merged.indices[3 * sources[face] + i];
        for (let axis = 0; axis < 3; axis++) isSame &&= positions[own + axis] === merged.positions[given + axis];
      }
    }
    kept[face] = Number(isSame);
  }
  return kept;
}

/** The weights of the corners at a point, or at about the nearest place within them. They are exact at a corner. */
function weightsAt(corners: readonly Vec3[], point: Vec3): number[] {
  const distances = corners.map((corner) => vec3.distance(corner, point));
  const nearest = distances.indexOf(Math.min(...distances));
  const normal = vec3.cross(vec3.subtract(corners[1], corners[0]), vec3.subtract(corners[2], corners[0]));
  const arms = corners.map((corner) => vec3.subtract(corner, point));
  const areas = arms.map((_, i) => Math.max(0, vec3.dot(vec3.cross(arms[(i + 1) % 3], arms[(i + 2) % 3]), normal)));
  const sum = areas[0] + areas[1] + areas[2];
  return areas.map((area, i) => (distances[nearest] > 0 && sum > 0 ? area / sum : Number(i === nearest)));
}

/** A corner's value of an attribute that has `width` numbers for each vertex. */
export const blendAt = ({ vertices, weights }: NewCorner, values: ArrayLike<number>, width: number): number[] =>
  Array.from({ length: width }, (_, i) =>
    vertices.reduce((sum, each, at) => sum + weights[at] * values[width * each + i], 0),
  );

/** Of unit length, and on the side that its face looks to. Both must be in the same coordinates. */
export function facingNormal(blend: Vec3, facing: Vec3): Vec3 {
  const normal = vec3.normalize(blend);
  return vec3.dot(normal, facing) < 0 ? vec3.scale(normal, -1) : normal;
}

export class Changes {
  readonly source: SourceTriangles;
  readonly meshes: readonly EditMesh[];
  readonly triangles: number;
  /** How many of those are triangles of the source, with the same corners in the same cyclic order. */
  readonly kept: number;
  /** By placement of the source, 1 if it has gained or lost a triangle. */
  readonly isChanged: Uint8Array;
  readonly #keptOf: readonly Uint8Array[];
  readonly #smoothNormals = onceForEach((mesh: EditMesh) => vertexNormals(mesh));

  constructor(source: SourceTriangles, meshes: readonly EditMesh[]) {
    const [isChanged, isKept] = [new Uint8Array(source.placements.length), new Uint8Array(source.faceCount)];
    [this.source, this.meshes, this.isChanged] = [source, meshes, isChanged];
    this.#keptOf = meshes.map((mesh) => keptFaces(source, mesh));
    this.forEachFace((placement, { sources }, face, isSame) => {
      if (isSame) isKept[sources[face]] = 1;
      else isChanged[placement] = 1;
    });
    let kept = 0;
    for (let face = 0; face < isKept.length; face++) {
      if (isKept[face]) kept++;
      else isChanged[source.placementOf[face]] = 1;
    }
    this.kept = kept;
    this.triangles = meshes.reduce((sum, { faceCount }) => sum + faceCount, 0);
  }

  /** `placement` is that of the face's source triangle. */
  forEachFace(visit: (placement: number, mesh: EditMesh, face: number, isKept: boolean) => void): void {
    const { placementOf } = this.source;
    this.meshes.forEach((mesh, body) => {
      const [{ sources }, kept] = [mesh, this.#keptOf[body]];
      for (let face = 0; face < sources.length; face++) visit(placementOf[sources[face]], mesh, face, kept[face] === 1);
    });
  }

  newCorners(mesh: EditMesh, face: number): NewCorner[] {
    const { source, style } = mesh.lookOf(face);
    const [corners, vertices] = [cornersOf(this.source.merged, source), this.source.verticesOf(source)];
    const facing = mesh.normalOf(face);
    return mesh.cornersOf(face).map((vertex) => {
      const point = mesh.point(vertex);
      const weights = style === STYLE.cap ? [1 / 3, 1 / 3, 1 / 3] : weightsAt(corners, point);
      const normal = style === STYLE.smooth ? vec3.at(this.#smoothNormals(mesh), vertex) : facing;
      return { vertex, point, vertices, weights, facing, normal: style === STYLE.own ? undefined : normal };
    });
  }
}
