import * as mat4 from '../../geometry/maths/mat4.ts';
import { splatGeometries } from '../bvh/geometry.ts';
import { ALL_RAYS, RAY } from '../bvh/instance.ts';
import { SceneBvh, type BvhInstance, type Quality } from '../bvh/scene-bvh.ts';
import type { GpuMeshes } from '../raster/gpu-meshes.ts';
import type { FrameObject } from './request.ts';

export interface NumberedObject extends Pick<FrameObject, 'model' | 'worldFromModel'> {
  /** What hits on it call it. */
  readonly object: number;
}

export interface ShowOptions {
  /** By default "fast". */
  readonly quality?: Quality;
  /** Splats are in the tree too. Camera rays pass them. */
  readonly splats?: boolean;
}

interface Shown extends Omit<NumberedObject, 'model'> {
  readonly meshes: GpuMeshes;
}

function meshInstances({ meshes: { placed, hidden }, worldFromModel, object }: Shown): BvhInstance[] {
  return placed.map(({ geometry, modelFromPrimitive, part }) => ({
    geometry,
    worldFromGeometry: mat4.multiply(worldFromModel, modelFromPrimitive),
    object,
    part,
    hidden: hidden?.[part] === 1,
  }));
}

function splatInstances({ model, worldFromModel, object }: NumberedObject): BvhInstance[] {
  return model.shownSplats(worldFromModel).flatMap(({ splats, worldFromModel: worldFromSet }) =>
    splatGeometries(splats).map((geometry) => ({
      geometry,
      worldFromGeometry: mat4.multiply(worldFromSet, mat4.translation(splats.origin)),
      object,
      part: splats.part,
      rays: ALL_RAYS & ~RAY.camera,
    })),
  );
}

const standsAlike = (a: Shown, b: Shown): boolean =>
  a.meshes.placed === b.meshes.placed && a.object === b.object && mat4.equals(a.worldFromModel, b.worldFromModel);

function hiddenFlags(objects: readonly Shown[]): Uint8Array {
  const flags = new Uint8Array(objects.reduce((sum, { meshes }) => sum + meshes.placed.length, 0));
  let first = 0;
  for (const { placed, hidden } of objects.map(({ meshes }) => meshes)) {
    if (hidden) for (let i = 0; i < placed.length; i++) flags[first + i] = hidden[placed[i].part];
    first += placed.length;
  }
  return flags;
}

/** A BVH over a frame's objects, whose hits name the part. Fill it with `show`. */
export class ObjectBvh extends SceneBvh {
  /** What the tree holds once the calls so far are done, if `hide` can be used on it. */
  #last: { readonly objects: readonly Shown[]; readonly done: Promise<unknown> } | undefined;

  /** If parts have only been hidden or shown since the last call, no instance is listed or built again. */
  async show(given: readonly NumberedObject[], { quality = 'fast', splats = false }: ShowOptions = {}): Promise<void> {
    const objects = given.map(({ model: { meshes }, worldFromModel, object }) => ({ meshes, worldFromModel, object }));
    const [last, canHide] = [this.#last, quality === 'fast' && !splats];
    let done: Promise<unknown>;
    if (
      canHide &&
      last?.objects.length === objects.length &&
      objects.every((each, i) => standsAlike(each, last.objects[i]))
    ) {
      const isSame = objects.every(({ meshes }, i) => meshes.hidden === last.objects[i].meshes.hidden);
      done = isSame ? last.done : Promise.all([last.done, this.hide(hiddenFlags(objects))]);
    } else {
      done = this.update(
        [...objects.flatMap(meshInstances), ...(splats ? given.flatMap(splatInstances) : [])],
        quality,
      );
    }
    this.#last = canHide ? { objects, done } : undefined;
    try {
      await done;
    } catch (error) {
      if (this.#last?.done === done) this.#last = undefined;
      throw error;
    }
  }

  override release(): void {
    this.#last = undefined;
    super.release();
  }
}
