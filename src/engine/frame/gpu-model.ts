import type { Model } from '../../geometry/models/model.ts';
import { withConcealed } from '../../geometry/animation/pose.ts';
import type { Animator, Moment } from '../deform/animator.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import { GpuMeshes } from '../raster/gpu-meshes.ts';
import { GpuSplats } from '../splats/gpu-splats.ts';

/** Everything of one asset on the GPU. Any number of objects may show it. */
export class GpuModel {
  readonly meshes: GpuMeshes;
  readonly splats: readonly GpuSplats[];
  /** If the model has animation. */
  readonly animator: Animator | undefined;
  readonly #parts: HandleGroup;
  #posed: GpuModel | undefined;

  private constructor(meshes: GpuMeshes, splats: readonly GpuSplats[], parts: HandleGroup, animator?: Animator) {
    this.meshes = meshes;
    this.splats = splats;
    this.animator = animator;
    this.#parts = parts;
  }

  /** Keeps nothing if the budget or the driver refuses any part. */
  static async upload(gpu: Gpu, given: Model): Promise<GpuModel> {
    const model = withConcealed(given);
    const parts = new HandleGroup();
    try {
      const uploads = new PacedUploads(gpu);
      const splats = model.splats.map((set) => parts.add(new GpuSplats(gpu, uploads, set)));
      await uploads.finish();
      const meshes = parts.add(await GpuMeshes.upload(gpu, model));
      const animator =
        model.rig &&
        parts.add(await (await import('../deform/animator.ts')).Animator.upload(gpu, model, model.rig, meshes));
      await gpu.memory.settled();
      return new GpuModel(meshes, splats, parts, animator);
    } catch (error) {
      parts.release();
      throw error;
    }
  }

  /** The same meshes with edited splats. The result owns nothing. */
  withSplats(splats: readonly GpuSplats[]): GpuModel {
    return new GpuModel(this.meshes, splats, new HandleGroup(), this.animator);
  }

  /** The same splats, with the meshes as `Animator.pose` gives them. The result owns nothing. */
  posed(moment: Moment, stand?: number): GpuModel {
    const meshes = this.animator?.pose(moment, stand) ?? this.meshes;
    if (this.#posed?.meshes !== meshes) this.#posed = new GpuModel(meshes, this.splats, new HandleGroup());
    return this.#posed;
  }

  release(): void {
    this.#parts.release();
  }
}
