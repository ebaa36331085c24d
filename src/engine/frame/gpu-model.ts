import type { Model } from '../../geometry/model.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { GpuMeshes } from '../raster/gpu-meshes.ts';
import { GpuSplats } from '../splats/gpu-splats.ts';

/** Everything of one asset on the GPU. Any number of objects may show it. */
export class GpuModel {
  readonly meshes: GpuMeshes;
  readonly splats: readonly GpuSplats[];
  readonly #parts: HandleGroup;

  private constructor(meshes: GpuMeshes, splats: readonly GpuSplats[], parts: HandleGroup) {
    this.meshes = meshes;
    this.splats = splats;
    this.#parts = parts;
  }

  /** Keeps nothing if the budget or the driver refuses any part. */
  static async upload(gpu: Gpu, model: Model): Promise<GpuModel> {
    const parts = new HandleGroup();
    try {
      const splats = model.splats.map((set) => parts.add(new GpuSplats(gpu, set)));
      const meshes = parts.add(await GpuMeshes.upload(gpu, model));
      await gpu.memory.settled();
      return new GpuModel(meshes, splats, parts);
    } catch (error) {
      parts.release();
      throw error;
    }
  }

  /** The same meshes with edited splats. The result owns nothing. */
  withSplats(splats: readonly GpuSplats[]): GpuModel {
    return new GpuModel(this.meshes, splats, new HandleGroup());
  }

  release(): void {
    this.#parts.release();
  }
}
