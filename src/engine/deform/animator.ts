import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { Light } from '../../geometry/looks/light.ts';
import { equals, type Mat4 } from '../../geometry/maths/mat4.ts';
import type { Model } from '../../geometry/models/model.ts';
import { attachedMatrix, poseAt, posedLights, type Pose } from '../../geometry/animation/pose.ts';
import type { Attachment, Rig } from '../../geometry/animation/rig.ts';
import { sweptBounds } from '../../geometry/animation/swept-bounds.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { GpuMeshes } from '../raster/gpu-meshes.ts';
import type { MeshChunks } from '../raster/mesh-chunks.ts';
import type { Piece } from '../raster/packs.ts';
import { DeformedPiece, deformerBytes, prepareDeform, uploadDeformer, type GpuDeformer } from './gpu-deformer.ts';

/** An interval around a moment, for motion blur, and how many poses stand for it: two or more. */
export interface Shutter {
  readonly seconds: number;
  readonly steps: number;
}

export interface Moment {
  /** Index into the rig's clips. */
  readonly clip: number;
  readonly seconds: number;
  readonly shutter?: Shutter;
}

/** The buffers of one pose, and what they hold. */
interface Stand {
  /** By primitive. */
  readonly deformed: ReadonlyMap<number, DeformedPiece>;
  last?: { readonly key: string; readonly rest: GpuMeshes; readonly meshes: GpuMeshes };
}

/** Returns undefined if the attachment stands still through all the poses. */
function motionOf(attachment: Attachment, swept: readonly Pose[] | undefined): Mat4[] | undefined {
  const matrices = swept?.map((pose) => attachedMatrix(attachment, pose));
  return matrices?.some((matrix) => !equals(matrix, matrices[0])) ? matrices : undefined;
}

/** Poses the meshes of one model: nodes on the CPU, vertices on the GPU. */
export class Animator {
  readonly #gpu: Gpu;
  readonly #model: Model;
  readonly #rig: Rig;
  readonly #chunks: MeshChunks;
  readonly #kernel: Kernel | undefined;
  readonly #handles = new HandleGroup();
  readonly #deformers = new Map<Piece, GpuDeformer>();
  /** By placement. */
  readonly #attachments: ReadonlyMap<number, Attachment>;
  readonly #stands = new Map<string, Stand>();
  readonly #sweeps = new Map<number, Bounds>();

  private constructor(gpu: Gpu, model: Model, rig: Rig, chunks: MeshChunks, kernel: Kernel | undefined) {
    this.#gpu = gpu;
    this.#model = model;
    this.#rig = rig;
    this.#chunks = chunks;
    this.#kernel = kernel;
    this.#attachments = new Map(rig.attachments.map((each) => [each.placement, each]));
  }

  /** `chunks` must have had their first load. A mesh too large to deform adds to its warnings. */
  static async upload(gpu: Gpu, model: Model, rig: Rig, chunks: MeshChunks): Promise<Animator> {
    const kernel = rig.deformers.length > 0 ? await prepareDeform(gpu) : undefined;
    const animator = new Animator(gpu, model, rig, chunks, kernel);
    const deformers = new Map(rig.deformers.map((each) => [each.primitive, each]));
    const fits = (piece: Piece): boolean =>
      piece.shape === model.primitives[piece.primitive] &&
      deformerBytes(deformers.get(piece.primitive)!) <= gpu.memory.maxBindingSize;
    const pieces = chunks.pinnedPieces.filter(({ primitive }) => deformers.has(primitive));
    if (!pieces.every(fits))
      chunks.warnings.push('A mesh is too large for this GPU to deform, and keeps its rest pose.');
    try {
      for (const piece of pieces.filter(fits)) {
        animator.#deformers.set(piece, uploadDeformer(gpu, animator.#handles, deformers.get(piece.primitive)!));
      }
    } catch (error) {
      animator.release();
      throw error;
    }
    return animator;
  }

  /**
   * Submits the deformation and returns at once. Poses that are needed together go on different stands, numbered from
   * 0. The next pose on a stand rewrites the same geometry, so that a BVH refits it; the same moment costs nothing.
   */
  pose({ clip, seconds, shutter }: Moment, standNumber = 0): GpuMeshes {
    const steps = shutter?.steps ?? 1;
    const stand = this.#stand(standNumber, steps);
    const key = `${clip} ${seconds} ${shutter?.seconds}`;
    const rest = this.#chunks.meshes;
    if (stand.last?.key === key && stand.last.rest === rest) return stand.last.meshes;
    const poseAfter = (offset: number): Pose => poseAt(this.#rig, this.#rig.clips[clip], seconds + offset);
    const middle = poseAfter(0);
    const swept =
      shutter && Array.from({ length: steps }, (_, i) => poseAfter(shutter.seconds * (i / (steps - 1) - 0.5)));
    if (stand.deformed.size > 0 && stand.last?.key !== key) {
      this.#gpu.submit('deform', (recorder) => {
        for (const piece of stand.deformed.values()) piece.record(recorder, this.#kernel!, swept ?? [middle]);
      });
    }
    const meshes = rest.posed((placed) => {
      const attachment = this.#attachments.get(placed.placement);
      const { geometry, vertices } = stand.deformed.get(placed.primitive)?.piece ?? placed;
      if (!attachment) return geometry === placed.geometry ? placed : { ...placed, geometry, vertices };
      const modelFromPrimitive = attachedMatrix(attachment, middle);
      return { ...placed, geometry, vertices, modelFromPrimitive, motion: motionOf(attachment, swept) };
    });
    stand.last = { key, rest, meshes };
    return stand.last.meshes;
  }

  /** The model's own, in its space. */
  lights({ clip, seconds }: Moment): readonly Light[] {
    const [rest, rig] = [this.#model.lights ?? [], this.#rig];
    return rig.lights.length === 0 ? rest : posedLights(rest, rig, poseAt(rig, rig.clips[clip], seconds));
  }

  /** In model space, around the whole of a clip. */
  sweptBounds(clip: number): Bounds {
    if (!this.#sweeps.has(clip)) this.#sweeps.set(clip, sweptBounds(this.#model, this.#rig, this.#rig.clips[clip]));
    return this.#sweeps.get(clip)!;
  }

  release(): void {
    this.#handles.release();
  }

  #stand(standNumber: number, steps: number): Stand {
    const key = `${standNumber} ${steps}`;
    if (this.#stands.has(key)) return this.#stands.get(key)!;
    const handles = this.#handles.add(new HandleGroup());
    const deformed = new Map<number, DeformedPiece>();
    try {
      for (const [piece, deformer] of this.#deformers) {
        deformed.set(piece.primitive, new DeformedPiece(this.#gpu, handles, piece, deformer, steps));
      }
    } catch (error) {
      handles.release();
      throw error;
    }
    return this.#stands.set(key, { deformed }).get(key)!;
  }
}
