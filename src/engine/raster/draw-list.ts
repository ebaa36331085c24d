import type { Camera } from '../../geometry/cameras/camera.ts';
import { stackedOverride } from '../../geometry/looks/material-override.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { batchesOf, forEachShown, type Batch } from './batches.ts';
import { forObject, withOverride, type GpuMaterial } from './gpu-materials.ts';
import { clipFromEye, eyeFromWorld, type MeshObject, type MeshScene } from './mesh-view.ts';
import type { Piece } from './packs.ts';
import { passesFor, type Passes, type Variant } from './pipelines.ts';
import { firstWordsOf } from './placement-tables.ts';

export interface Draw {
  readonly variant: Variant;
  /** The draw starts at this piece, and may reach over the next ones in its pack. */
  readonly piece: Piece;
  readonly elementCount: number;
  /** With the overrides of its object and its part. */
  readonly material: GpuMaterial;
  readonly firstInstance: number;
  readonly instanceCount: number;
  readonly object: MeshObject;
  readonly columnsPx: MeshObject['columnsPx'];
}

export type PointDraw = Omit<Draw, 'variant' | 'columnsPx'>;

/** Each list is in the order to draw it: solid by pipeline and from near to far, and blended from far to near. */
export interface DrawList {
  readonly solid: readonly Draw[];
  readonly blended: readonly Draw[];
  readonly wireframes: readonly Draw[];
  readonly points: readonly PointDraw[];
}

/** Points and lines reach a few pixels beyond their bounds. */
const CULL_MARGIN_PX = 8;

function* looksOf(
  { sections = [], meshView = 'lit' }: MeshScene,
  object: MeshObject,
): Generator<{ batch: Batch; material: GpuMaterial; passes: Passes }> {
  const cutting = sections.length === 0 ? 'none' : sections.every(({ capped }) => capped) ? 'capped' : 'open';
  const mirrors = mat4.determinant(object.worldFromModel) < 0;
  for (const batch of batchesOf(object.meshes)) {
    const material = withOverride(batch.material, stackedOverride(object.material, batch.override));
    const passes = passesFor(batch.shape, material, batch.mirrored !== mirrors, cutting, meshView === 'lit');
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

/** Culls runs against the view, and orders what is left. Only the placements that blend are looked at one by one. */
export function buildDrawList(view: MeshScene & { readonly camera: Camera }): DrawList {
  const { objects, camera } = view;
  const planes = frustumPlanes(camera);
  const firstWords = firstWordsOf(objects);
  const solid = new Map<Variant, SolidDraw[]>();
  const blended: { distance: number; draws: Draw[] }[] = [];
  const wireframes: Draw[] = [];
  const points: PointDraw[] = [];

  objects.forEach((object, index) => {
    const eyeFromModel = mat4.multiply(eyeFromWorld(camera), object.worldFromModel);
    const { meshes, columnsPx } = object;
    for (const { batch, material, passes } of looksOf(view, object)) {
      for (const run of batch.runs) {
        if (!touchesFrustum(planes, eyeFromModel, run.bounds)) continue;
        const firstInstance = firstWords[index] + run.firstInstance;
        const whole = (variant: Variant): Draw => {
          const { piece, elementCount, instanceCount } = run;
          return { variant, piece, elementCount, material, firstInstance, instanceCount, object, columnsPx };
        };
        if (batch.shape.kind === 'points') points.push({ ...run, material, firstInstance, object });
        if (passes.solid) {
          if (!solid.has(passes.solid)) solid.set(passes.solid, []);
          const reach = distanceToFarSide(camera, eyeFromModel, run.bounds);
          solid.get(passes.solid)!.push({ draw: whole(passes.solid), reach });
        }
        if (object.wireframe && passes.wireframe) wireframes.push(whole(passes.wireframe));
        if (passes.blended.length === 0) continue;
        forEachShown(meshes, run, (piece, row) => {
          const { bounds: box, elementCount } = piece.geometry;
          const eyeFromPrimitive = mat4.multiply(eyeFromModel, piece.modelFromPrimitive);
          if (!touchesFrustum(planes, eyeFromPrimitive, box)) return;
          const own = { piece, elementCount, material, firstInstance: firstInstance + row, instanceCount: 1 };
          const draws = passes.blended.map((variant) => ({ ...own, variant, object, columnsPx }));
          blended.push({ distance: distanceToCenter(camera, eyeFromPrimitive, box), draws });
        });
      }
    }
  });

  return {
    solid: [...solid.values()].flatMap(nearFirst),
    blended: blended.sort((a, b) => b.distance - a.distance).flatMap(({ draws }) => draws),
    wireframes,
    points,
  };
}

interface SolidDraw {
  readonly draw: Draw;
  readonly reach: number;
}

/** Among more draws than this, those of a pack stay together, since changing its many bindings is what then takes time. */
const FEW_DRAWS = 512;

/**
 * What is drawn first spares the shading of all that it hides. The far side of a box orders best, because a room then
 * comes after its furniture. In Sponza that shades 1.3 samples for each one shown, and the near side 2.4.
 */
function nearFirst(draws: SolidDraw[]): Draw[] {
  const sorted = draws.sort((a, b) => a.reach - b.reach).map(({ draw }) => draw);
  if (sorted.length <= FEW_DRAWS) return sorted;
  const byPack = new Map<Piece['vertices'], Draw[]>();
  for (const draw of sorted) if (!byPack.get(draw.piece.vertices)?.push(draw)) byPack.set(draw.piece.vertices, [draw]);
  return [...byPack.values()].flat();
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

function touchesFrustum(planes: readonly Plane[], eyeFromBox: Mat4, box: bounds.Bounds): boolean {
  for (const { normal, offset } of planes) if (!(bounds.reachAlong(box, eyeFromBox, normal) >= offset)) return false;
  return true;
}

function distanceToFarSide(camera: Camera, eyeFromBox: Mat4, box: bounds.Bounds): number {
  if (camera.orthographic) return bounds.reachAlong(box, eyeFromBox, mat4.column(camera.worldFromView, 2));
  const { min, max } = bounds.transform(box, eyeFromBox);
  return Math.hypot(Math.max(-min[0], max[0]), Math.max(-min[1], max[1]), Math.max(-min[2], max[2]));
}

function distanceToCenter(camera: Camera, eyeFromBox: Mat4, box: bounds.Bounds): number {
  const center = mat4.transformPoint(eyeFromBox, bounds.center(box));
  return camera.orthographic ? vec3.dot(center, mat4.column(camera.worldFromView, 2)) : vec3.length(center);
}
