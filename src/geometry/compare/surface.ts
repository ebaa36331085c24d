/** What is aligned or measured: a mesh, a point cloud and a set of splats, all in one form. */
import * as bounds from '../maths/bounds.ts';
import * as mat4 from '../maths/mat4.ts';
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import { mergeKind, transformPoints } from '../meshes/merge-triangles.ts';
import { transformNormals } from '../meshes/transform-normals.ts';
import { directionOf, framingBounds, hasTriangles, movedModel, type Model } from '../models/model.ts';

export interface Surface {
  /** Less `origin`. */
  readonly positions: Float32Array<ArrayBuffer>;
  /** Three for each triangle. Empty for points. */
  readonly indices: Uint32Array<ArrayBuffer>;
  /** Of points that all have one. They tell the outside from the inside. */
  readonly normals?: Float32Array<ArrayBuffer>;
  readonly origin: Vec3;
  /** The outside of an open stretch of points, such as a terrain. */
  readonly up: Vec3;
}

/** In the 16 bits in which a splat stores it. Fainter splats are haze, and no part of a surface. */
const LEAST_OPACITY = 0.25 * 65535;

export const isMesh = ({ indices }: Surface): boolean => indices.length > 0;

/** From the stored positions of one surface to those of another, if it is first moved by `matrix`. */
export const poseBetween = (from: Surface, to: Surface, matrix = mat4.IDENTITY): mat4.Mat4 =>
  [mat4.translation(vec3.scale(to.origin, -1)), matrix, mat4.translation(from.origin)].reduce(mat4.multiply);

function pointNormals({ primitives, placements }: Model, length: number): Surface['normals'] {
  const clouds = placements.filter(({ primitive }) => primitives[primitive].kind === 'points');
  if (!clouds.every(({ primitive }) => primitives[primitive].normals)) return undefined;
  const normals = new Float32Array(length);
  let end = 0;
  for (const { primitive, modelFromPrimitive } of clouds) {
    const own = transformNormals(modelFromPrimitive, primitives[primitive].normals)!;
    normals.set(own, end);
    end += own.length;
  }
  return normals;
}

function splatCenters({ splats }: Model, surfaceFromModel: mat4.Mat4): Float32Array<ArrayBuffer> {
  const positions = new Float32Array(3 * splats.reduce((sum, { count }) => sum + count, 0));
  let end = 0;
  for (const { pages, origin } of splats) {
    const start = end;
    for (const { count, centers } of pages) {
      const floats = new Float32Array(centers.buffer, centers.byteOffset, 4 * count);
      for (let at = 0; at < floats.length; at += 4)
        if (centers[at + 3] >>> 16 >= LEAST_OPACITY) for (let i = at; i < at + 3; i++) positions[end++] = floats[i];
    }
    transformPoints(
      mat4.multiply(surfaceFromModel, mat4.translation(origin)),
      positions.slice(start, end),
      positions,
      start,
    );
  }
  return positions.slice(0, end);
}

/** A model's triangles. If it has none, its points, and failing those, the centres of its splats. */
export function surfaceOf(model: Model, worldFromModel: mat4.Mat4 = mat4.IDENTITY): Surface {
  const origin = mat4.transformPoint(worldFromModel, bounds.center(framingBounds(model)));
  const up = vec3.normalize(mat4.transformDirection(worldFromModel, directionOf(model.upAxis)));
  const placed = movedModel(model, worldFromModel);
  if (hasTriangles(model)) return { ...mergeKind(placed, 'triangles', origin).mesh, origin, up };
  const { positions, indices } = mergeKind(placed, 'points', origin).mesh;
  if (positions.length > 0) return { positions, indices, normals: pointNormals(placed, positions.length), origin, up };
  const centers = splatCenters(model, mat4.multiply(mat4.translation(vec3.scale(origin, -1)), worldFromModel));
  if (centers.length === 0) throw new Error('it has no triangles, points or solid splats to compare.');
  return { positions: centers, indices, origin, up };
}
