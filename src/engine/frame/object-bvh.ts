import * as mat4 from '../../geometry/maths/mat4.ts';
import { splatGeometries } from '../bvh/geometry.ts';
import { SceneBvh, type BvhInstance, type Quality } from '../bvh/scene-bvh.ts';
import type { GpuMeshes, PlacedPiece } from '../raster/gpu-meshes.ts';
import type { FrameObject } from './request.ts';

/** An object, with the number and the kinds of ray that all its instances get. */
export type LabelledObject = Pick<FrameObject, 'model' | 'worldFromModel'> & Pick<BvhInstance, 'object' | 'rays'>;

/** The triangles, lines and points that an object shows. */
export function meshInstancesOf({ model, worldFromModel, object, rays }: LabelledObject): BvhInstance[] {
  return model.meshes.shown.map(({ geometry, modelFromPrimitive, part }) => ({
    geometry,
    worldFromGeometry: mat4.multiply(worldFromModel, modelFromPrimitive),
    object,
    part,
    rays,
  }));
}

/** The same for its splats. */
export function splatInstancesOf({ model, worldFromModel, object, rays }: LabelledObject): BvhInstance[] {
  return model.shownSplats(worldFromModel).flatMap(({ splats, worldFromModel: worldFromSet }) =>
    (splats.pages[0]?.ranges ? [] : splatGeometries(splats)).map((geometry) => ({
      geometry,
      worldFromGeometry: mat4.multiply(worldFromSet, mat4.translation(splats.origin)),
      object,
      part: splats.part,
      rays,
    })),
  );
}

/** An object as it was when its instances were listed. */
interface Listed extends Omit<LabelledObject, 'model'> {
  readonly meshes: GpuMeshes;
  /** By instance. */
  readonly parts: Uint32Array;
}

function listed({ model: { meshes }, worldFromModel, object, rays }: LabelledObject): Listed {
  const parts = new Uint32Array(meshes.shown.length).map((_, i) => meshes.shown[i].part);
  return { meshes, worldFromModel, object, rays, parts };
}

/** Whether the lists differ in their materials at most. Geometry that deforms may have changed under the same name. */
const standAlike = (a: readonly PlacedPiece[], b: readonly PlacedPiece[]): boolean =>
  a === b ||
  (a.length === b.length &&
    a.every(
      (each, i) =>
        each === b[i] ||
        (each.geometry === b[i].geometry &&
          each.geometry.revision === undefined &&
          each.part === b[i].part &&
          each.modelFromPrimitive === b[i].modelFromPrimitive),
    ));

/** Whether the listed instances hold all that the object shows, in the same places. */
function serves(old: Listed, { model: { meshes }, worldFromModel, object, rays }: LabelledObject): boolean {
  return (
    standAlike(old.meshes.placed, meshes.placed) &&
    old.object === object &&
    old.rays === rays &&
    mat4.equals(old.worldFromModel, worldFromModel) &&
    !old.meshes.hidden?.some((wasHidden, part) => wasHidden && !meshes.hidden?.[part])
  );
}

function hiddenFlags(lists: readonly Listed[], objects: readonly LabelledObject[]): Uint8Array {
  const flags = new Uint8Array(lists.reduce((sum, { parts }) => sum + parts.length, 0));
  let first = 0;
  lists.forEach(({ parts }, index) => {
    const { hidden } = objects[index].model.meshes;
    if (hidden) for (let i = 0; i < parts.length; i++) flags[first + i] = hidden[parts[i]];
    first += parts.length;
  });
  return flags;
}

/** A BVH over a frame's objects, whose hits name the part. Fill it with `show`. */
export class ObjectBvh extends SceneBvh {
  /** What the trees hold once `built` resolves, if instances can be hidden in them. */
  #last: { readonly lists: readonly Listed[]; readonly built: Promise<void> } | undefined;

  /**
   * Makes the meshes of `objects` and the splats of `withSplats` the scene. If parts have only been hidden, shown again or
   * coloured since the last build, no instance is listed and nothing is built.
   */
  async show(
    objects: readonly LabelledObject[],
    quality: Quality = 'fast',
    withSplats: readonly LabelledObject[] = [],
  ): Promise<void> {
    const [last, canHide] = [this.#last, quality === 'fast' && withSplats.length === 0];
    if (canHide && last?.lists.length === objects.length && last.lists.every((old, i) => serves(old, objects[i]))) {
      await Promise.all([last.built, this.hide(hiddenFlags(last.lists, objects))]);
      return;
    }
    const built = this.update([...objects.flatMap(meshInstancesOf), ...withSplats.flatMap(splatInstancesOf)], quality);
    this.#last = canHide ? { lists: objects.map(listed), built } : undefined;
    try {
      await built;
    } catch (error) {
      if (this.#last?.built === built) this.#last = undefined;
      throw error;
    }
  }

  override release(): void {
    this.#last = undefined;
    super.release();
  }
}
