import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { forObject, withOverride, type GpuMaterial } from './gpu-materials.ts';
import type { Batch } from './gpu-meshes.ts';
import { clipFromEye, eyeFromWorld, type MeshObject, type MeshScene } from './mesh-view.ts';
import { passesFor, type Passes, type Variant } from './pipelines.ts';

export interface Draw {
  readonly variant: Variant;
  readonly batch: Batch;
  /** The batch's, with its object's override. */
  readonly material: GpuMaterial;
  readonly firstInstance: number;
  readonly instanceCount: number;
  readonly columnsPx: MeshObject['columnsPx'];
}

/** Each list is in the order to draw it: solid by pipeline, and blended from far to near. */
export interface DrawList {
  readonly solid: readonly Draw[];
  readonly blended: readonly Draw[];
  readonly wireframes: readonly Draw[];
  /** By instance, the three rows of the matrix into eye space. */
  readonly eyeFromPrimitives: Float32Array<ArrayBuffer>;
}

const MATRIX_FLOATS = 12;
/** Points and lines reach a few pixels beyond their bounds. */
const CULL_MARGIN_PX = 8;

function* looksOf(
  { sections = [] }: MeshScene,
  object: MeshObject,
): Generator<{ batch: Batch; material: GpuMaterial; passes: Passes }> {
  const cutting = sections.length === 0 ? 'none' : sections.every(({ capped }) => capped) ? 'capped' : 'open';
  const mirrors = mat4.determinant(object.worldFromModel) < 0;
  for (const batch of object.meshes.batches) {
    const material = withOverride(batch.material, object.material);
    const passes = passesFor(batch.shape, material, batch.mirrored !== mirrors, cutting);
    yield { batch, material: forObject(material, object.worldFromModel), passes };
  }
}

/** Those that a draw list of the scene may hold, from any camera. */
export function variantsOf(scene: MeshScene): Set<Variant> {
  const variants = new Set<Variant>();
  for (const object of scene.objects) {
    for (const { passes } of looksOf(scene, object)) {
      if (passes.solid) variants.add(passes.solid);
      for (const variant of passes.blended) variants.add(variant);
      if (object.wireframe && passes.wireframe) variants.add(passes.wireframe);
    }
  }
  return variants;
}

/** Culls placements against the view, and orders what is left. */
export function buildDrawList(view: MeshScene & { readonly camera: Camera }): DrawList {
  const { objects, camera } = view;
  const capacity = objects.reduce((sum, { meshes }) => sum + meshes.placed.length, 0);
  const eyeFromPrimitives = new Float32Array(MATRIX_FLOATS * capacity);
  const planes = frustumPlanes(camera);
  const solid = new Map<Variant, Draw[]>();
  const blended: { distance: number; passes: Passes; draw: Omit<Draw, 'variant'> }[] = [];
  const wireframes: Draw[] = [];
  const rows = new Float64Array(MATRIX_FLOATS);
  let instance = 0;

  for (const object of objects) {
    const eyeFromModel = mat4.multiply(eyeFromWorld(camera), object.worldFromModel);
    const { columnsPx } = object;
    for (const { batch, material, passes } of looksOf(view, object)) {
      const firstInstance = instance;
      for (const modelFromPrimitive of batch.modelFromPrimitives) {
        multiplyIntoRows(rows, eyeFromModel, modelFromPrimitive);
        if (!touchesFrustum(planes, rows, batch.geometry.bounds)) continue;
        eyeFromPrimitives.set(rows, MATRIX_FLOATS * instance);
        if (passes.blended.length > 0) {
          const draw = { batch, material, firstInstance: instance, instanceCount: 1, columnsPx };
          blended.push({ distance: distanceToCenter(camera, rows, batch.geometry.bounds), passes, draw });
        }
        instance++;
      }
      if (instance === firstInstance) continue;
      const draw = { batch, material, firstInstance, instanceCount: instance - firstInstance, columnsPx };
      if (passes.solid) {
        if (!solid.has(passes.solid)) solid.set(passes.solid, []);
        solid.get(passes.solid)!.push({ variant: passes.solid, ...draw });
      }
      if (object.wireframe && passes.wireframe) wireframes.push({ variant: passes.wireframe, ...draw });
    }
  }

  return {
    solid: ([] as Draw[]).concat(...solid.values()),
    blended: blended
      .sort((a, b) => b.distance - a.distance)
      .flatMap(({ passes, draw }) => passes.blended.map((variant) => ({ variant, ...draw }))),
    wireframes,
    eyeFromPrimitives: eyeFromPrimitives.subarray(0, MATRIX_FLOATS * instance),
  };
}

/** In eye space. A point p is inside where normal . p >= offset. */
interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

/** Each says that one clip coordinate, or its negative, is at most a multiple of w. */
function frustumPlanes(camera: Camera): Plane[] {
  const clip = clipFromEye(camera);
  const plane = (row: number, sign: number, reach: number): Plane => {
    const entry = (column: number): number => reach * clip[4 * column + 3] - sign * clip[4 * column + row];
    return { normal: [entry(0), entry(1), entry(2)], offset: -entry(3) };
  };
  const [reachX, reachY] = [camera.width, camera.height].map((sidePx) => 1 + (2 * CULL_MARGIN_PX) / sidePx);
  return [plane(2, 1, 1), plane(0, 1, reachX), plane(0, -1, reachX), plane(1, 1, reachY), plane(1, -1, reachY)];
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

function distanceToCenter(camera: Camera, rows: Float64Array, { min, max }: Bounds): number {
  const [x, y, z] = vec3.scale(vec3.add(min, max), 0.5);
  const along = (row: number): number => rows[row] * x + rows[row + 1] * y + rows[row + 2] * z + rows[row + 3];
  const center: Vec3 = [along(0), along(4), along(8)];
  return camera.orthographic ? vec3.dot(center, mat4.column(camera.worldFromView, 2)) : vec3.length(center);
}
