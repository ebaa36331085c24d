import type { Bounds } from '../../geometry/bounds.ts';
import type { Camera } from '../../geometry/camera.ts';
import * as mat4 from '../../geometry/mat4.ts';
import type { Mat4 } from '../../geometry/mat4.ts';
import * as vec3 from '../../geometry/vec3.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import type { Batch, GpuMeshes } from './gpu-meshes.ts';
import { passesFor, type Passes, type Variant } from './pipelines.ts';

export interface MeshObject {
  readonly meshes: GpuMeshes;
  readonly worldFromModel: Mat4;
  readonly wireframe?: boolean;
  /** It is drawn only from the first of these columns up to the second: whole numbers within the picture. */
  readonly columnsPx?: readonly [number, number];
}

export interface Draw {
  readonly variant: Variant;
  readonly batch: Batch;
  readonly firstInstance: number;
  readonly instanceCount: number;
  readonly columnsPx: MeshObject['columnsPx'];
}

export interface DrawList {
  /** In the order to draw them. */
  readonly draws: readonly Draw[];
  /** By instance, the three rows of the matrix into eye space: the world's axes, with the camera at the origin. */
  readonly eyeFromPrimitives: Float32Array<ArrayBuffer>;
}

const MATRIX_FLOATS = 12;
/** Points and lines reach a few pixels beyond their bounds. */
const CULL_MARGIN_PX = 8;

export const passesOf = ({ worldFromModel }: MeshObject, { geometry, material, mirrored }: Batch): Passes =>
  passesFor(geometry.kind, material, mirrored !== mat4.determinant(worldFromModel) < 0);

/** Culls placements against the view, and orders what is left: solid by pipeline, blended from far to near, wireframes. */
export function buildDrawList(objects: readonly MeshObject[], camera: Camera): DrawList {
  const capacity = objects.reduce((sum, { meshes }) => sum + meshes.placed.length, 0);
  const eyeFromPrimitives = new Float32Array(MATRIX_FLOATS * capacity);
  const eyeFromWorld = mat4.translation(vec3.scale(mat4.column(camera.worldFromView, 3), -1));
  const planes = frustumPlanes(camera);
  const solid = new Map<Variant, Draw[]>();
  const blended: { distance: number; passes: Passes; draw: Omit<Draw, 'variant'> }[] = [];
  const wireframes: Draw[] = [];
  const rows = new Float64Array(MATRIX_FLOATS);
  let instance = 0;

  for (const object of objects) {
    const eyeFromModel = mat4.multiply(eyeFromWorld, object.worldFromModel);
    const { columnsPx } = object;
    for (const batch of object.meshes.batches) {
      const passes = passesOf(object, batch);
      const firstInstance = instance;
      for (const modelFromPrimitive of batch.modelFromPrimitives) {
        multiplyIntoRows(rows, eyeFromModel, modelFromPrimitive);
        if (!touchesFrustum(planes, rows, batch.geometry.bounds)) continue;
        eyeFromPrimitives.set(rows, MATRIX_FLOATS * instance);
        if (passes.blended.length > 0) {
          const draw = { batch, firstInstance: instance, instanceCount: 1, columnsPx };
          blended.push({ distance: distanceToCenter(rows, batch.geometry.bounds), passes, draw });
        }
        instance++;
      }
      const instanceCount = instance - firstInstance;
      if (instanceCount === 0) continue;
      if (passes.solid) {
        if (!solid.has(passes.solid)) solid.set(passes.solid, []);
        solid.get(passes.solid)!.push({ variant: passes.solid, batch, firstInstance, instanceCount, columnsPx });
      }
      if (object.wireframe && passes.wireframe) {
        wireframes.push({ variant: passes.wireframe, batch, firstInstance, instanceCount, columnsPx });
      }
    }
  }

  const farToNear = blended
    .sort((a, b) => b.distance - a.distance)
    .flatMap(({ passes, draw }) => passes.blended.map((variant) => ({ variant, ...draw })));
  return {
    draws: ([] as Draw[]).concat(...solid.values(), farToNear, wireframes),
    eyeFromPrimitives: eyeFromPrimitives.subarray(0, MATRIX_FLOATS * instance),
  };
}

/** In eye space. A point p is inside where normal . p >= offset. */
interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

function frustumPlanes({ worldFromView, width, height, fx, fy, near }: Camera): Plane[] {
  const [slopeX, slopeY] = [(width / 2 + CULL_MARGIN_PX) / fx, (height / 2 + CULL_MARGIN_PX) / fy];
  const plane = (inView: Vec3, offset = 0): Plane => ({
    normal: mat4.transformDirection(worldFromView, inView),
    offset,
  });
  return [
    plane([0, 0, 1], near),
    plane([1, 0, slopeX]),
    plane([-1, 0, slopeX]),
    plane([0, 1, slopeY]),
    plane([0, -1, slopeY]),
  ];
}

/** `mat4.multiply` for affine matrices, without allocating: this runs for every placement in every frame. */
function multiplyIntoRows(rows: Float64Array, a: Mat4, b: Mat4): void {
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column < 4; column++) {
      rows[4 * row + column] = a[row] * b[4 * column] + a[row + 4] * b[4 * column + 1] + a[row + 8] * b[4 * column + 2];
    }
    rows[4 * row + 3] += a[row + 12];
  }
}

/** Takes each plane into the primitive's space, and tests the corner of the box that lies furthest inside it. */
function touchesFrustum(planes: readonly Plane[], rows: Float64Array, { min, max }: Bounds): boolean {
  for (const { normal, offset } of planes) {
    let reach = normal[0] * rows[3] + normal[1] * rows[7] + normal[2] * rows[11];
    for (let axis = 0; axis < 3; axis++) {
      const slope = normal[0] * rows[axis] + normal[1] * rows[4 + axis] + normal[2] * rows[8 + axis];
      reach += slope * (slope > 0 ? max[axis] : min[axis]);
    }
    if (!(reach >= offset)) return false;
  }
  return true;
}

function distanceToCenter(rows: Float64Array, { min, max }: Bounds): number {
  const [x, y, z] = vec3.scale(vec3.add(min, max), 0.5);
  const along = (row: number): number => rows[row] * x + rows[row + 1] * y + rows[row + 2] * z + rows[row + 3];
  return Math.hypot(along(0), along(4), along(8));
}
