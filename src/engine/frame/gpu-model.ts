import { withConcealed } from '../../geometry/animation/pose.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { arrangedFromModel, partState, type Arrangement } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { Animator, Moment } from '../deform/animator.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import type { GpuMeshes } from '../raster/gpu-meshes.ts';
import { MeshChunks, type ChunkId } from '../raster/mesh-chunks.ts';
import { GpuSplats } from '../splats/gpu-splats.ts';
import type { SplatObject } from '../splats/project.ts';

interface Content {
  readonly chunks: MeshChunks;
  readonly splats: readonly GpuSplats[];
  readonly animator: Animator | undefined;
  /** Of a posed or an arranged model. Any other follows its chunks. */
  readonly meshes?: GpuMeshes;
  readonly arrangement?: Arrangement;
}

/**
 * Everything of one asset on the GPU. Any number of objects may show it, each through
 * `model.withSplats(edited).posed(moment).arranged(arrangement)`. Those calls are optional but keep that order, and their
 * results own nothing.
 */
export class GpuModel {
  readonly #content: Content;
  readonly #handles: HandleGroup | undefined;
  readonly #arranged = new WeakMap<Arrangement, { readonly from: GpuMeshes; readonly model: GpuModel }>();
  #posed: GpuModel | undefined;

  private constructor(content: Content, handles?: HandleGroup) {
    this.#content = content;
    this.#handles = handles;
  }

  /**
   * Loads the splats, and the chunks of the meshes that `choose` gives: by default all that the file shows. It keeps
   * nothing if the budget or the driver refuses anything.
   */
  static async upload(
    gpu: Gpu,
    given: Model,
    choose = (chunks: MeshChunks): readonly ChunkId[] => chunks.neededBy(),
  ): Promise<GpuModel> {
    const model = withConcealed(given);
    const handles = new HandleGroup();
    try {
      const uploads = new PacedUploads(gpu);
      const splats = model.splats.map((set) => handles.add(new GpuSplats(gpu, uploads, set)));
      await uploads.finish();
      const chunks = handles.add(new MeshChunks(gpu, model));
      await chunks.load(choose(chunks));
      const animator =
        model.rig &&
        handles.add(await (await import('../deform/animator.ts')).Animator.upload(gpu, model, model.rig, chunks));
      await gpu.memory.settled();
      return new GpuModel({ chunks, splats, animator }, handles);
    } catch (error) {
      handles.release();
      throw error;
    }
  }

  /** A posed or an arranged model shows those that were loaded when it was made. */
  get chunks(): MeshChunks {
    return this.#content.chunks;
  }

  get meshes(): GpuMeshes {
    return this.#content.meshes ?? this.chunks.meshes;
  }

  /** All the sets, hidden ones included. */
  get splats(): readonly GpuSplats[] {
    return this.#content.splats;
  }

  /** If the model has animation. */
  get animator(): Animator | undefined {
    return this.#content.animator;
  }

  get arrangement(): Arrangement | undefined {
    return this.#content.arrangement;
  }

  /** The sets whose parts are shown, each where its part has been moved. */
  shownSplats(worldFromModel: mat4.Mat4): SplatObject[] {
    const { arrangement } = this;
    return this.splats.flatMap((splats) => {
      if (arrangement && !partState(arrangement, splats.part).shown) return [];
      const move = arrangement && arrangedFromModel(arrangement, splats.part);
      return { splats, worldFromModel: move ? mat4.multiply(worldFromModel, move) : worldFromModel };
    });
  }

  /** The same meshes with edited splats. */
  withSplats(splats: readonly GpuSplats[]): GpuModel {
    return new GpuModel({ ...this.#content, splats });
  }

  /** The same model with other meshes. */
  withMeshes(meshes: GpuMeshes): GpuModel {
    return new GpuModel({ ...this.#content, meshes });
  }

  /** The same splats, with the meshes as `Animator.pose` gives them. */
  posed(moment: Moment, stand?: number): GpuModel {
    const meshes = this.animator?.pose(moment, stand) ?? this.meshes;
    if (this.#posed?.meshes !== meshes) this.#posed = new GpuModel({ ...this.#content, meshes });
    return this.#posed;
  }

  /** With its parts hidden, moved and coloured. The same arrangement costs nothing the second time. */
  arranged(arrangement: Arrangement): GpuModel {
    const [from, known] = [this.meshes, this.#arranged.get(arrangement)];
    if (known?.from === from) return known.model;
    const model = new GpuModel({ ...this.#content, arrangement, meshes: from.arranged(arrangement) });
    this.#arranged.set(arrangement, { from, model });
    return model;
  }

  release(): void {
    this.#handles?.release();
  }
}
