import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { Light } from '../../geometry/looks/light.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { Model } from '../../geometry/models/model.ts';
import { attachedMatrix, poseAt, posedLights, type Pose } from '../../geometry/animation/pose.ts';
import type { Attachment, Rig } from '../../geometry/animation/rig.ts';
import { sweptBounds } from '../../geometry/animation/swept-bounds.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { GpuMeshes, Part } from '../raster/gpu-meshes.ts';
import { DeformedPart, deformerBytes, prepareDeform, uploadDeformer, type GpuDeformer } from './gpu-deformer.ts';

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
  readonly deformed: ReadonlyMap<Part, DeformedPart>;
  last?: { readonly key: string; readonly meshes: GpuMeshes };
}

/** Poses the meshes of one model: nodes on the CPU, vertices on the GPU. */
export class Animator {
  readonly #gpu: Gpu;
  readonly #model: Model;
  readonly #rig: Rig;
  readonly #rest: GpuMeshes;
  readonly #kernel: Kernel | undefined;
  readonly #handles = new HandleGroup();
  readonly #deformers = new Map<Part, GpuDeformer>();
  /** By placement. */
  readonly #attachments: ReadonlyMap<number, Attachment>;
  readonly #stands = new Map<string, Stand>();
  readonly #sweeps = new Map<number, Bounds>();

  private constructor(gpu: Gpu, model: Model, rig: Rig, rest: GpuMeshes, kernel: Kernel | undefined) {
    this.#gpu = gpu;
    this.#model = model;
    this.#rig = rig;
    this.#rest = rest;
    this.#kernel = kernel;
    this.#attachments = new Map(rig.attachments.map((each) => [each.placement, each]));
  }

  /** `rest` is the model on the GPU. A part too large to deform adds to its warnings. */
  static async upload(gpu: Gpu, model: Model, rig: Rig, rest: GpuMeshes): Promise<Animator> {
    const kernel = rig.deformers.length > 0 ? await prepareDeform(gpu) : undefined;
    const animator = new Animator(gpu, model, rig, rest, kernel);
    const deformers = new Map(rig.deformers.map((each) => [each.primitive, each]));
    const fits = (part: Part): boolean =>
      part.shape === model.primitives[part.primitive] &&
      deformerBytes(deformers.get(part.primitive)!) <= gpu.memory.maxBindingSize;
    const parts = rest.parts.filter(({ primitive }) => deformers.has(primitive));
    if (!parts.every(fits)) rest.warnings.push('A mesh is too large for this GPU to deform, and keeps its rest pose.');
    try {
      for (const part of parts.filter(fits)) {
        animator.#deformers.set(part, uploadDeformer(gpu, animator.#handles, deformers.get(part.primitive)!));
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
    if (stand.last?.key === key) return stand.last.meshes;
    const poseAfter = (offset: number): Pose => poseAt(this.#rig, this.#rig.clips[clip], seconds + offset);
    const middle = poseAfter(0);
    const swept =
      shutter && Array.from({ length: steps }, (_, i) => poseAfter(shutter.seconds * (i / (steps - 1) - 0.5)));
    if (stand.deformed.size > 0) {
      this.#gpu.submit('deform', (recorder) => {
        for (const part of stand.deformed.values()) part.record(recorder, this.#kernel!, swept ?? [middle]);
      });
    }
    const parts = this.#rest.parts.map((part) => this.#placed(stand.deformed.get(part)?.part ?? part, middle, swept));
    stand.last = { key, meshes: this.#rest.withParts(parts) };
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
    const deformed = new Map<Part, DeformedPart>();
    try {
      for (const [part, deformer] of this.#deformers) {
        deformed.set(part, new DeformedPart(this.#gpu, handles, part, deformer, steps));
      }
    } catch (error) {
      handles.release();
      throw error;
    }
    return this.#stands.set(key, { deformed }).get(key)!;
  }

  #placed(part: Part, middle: Pose, swept: readonly Pose[] | undefined): Part {
    const attachments = part.placements.map((placement) => this.#attachments.get(placement));
    if (!attachments.some(Boolean)) return part;
    const motionOf = (attachment: Attachment | undefined): Mat4[] | undefined => {
      const matrices = attachment && swept?.map((pose) => attachedMatrix(attachment, pose));
      return matrices?.some((matrix) => matrix.some((value, i) => value !== matrices[0][i])) ? matrices : undefined;
    };
    return {
      ...part,
      modelFromPrimitives: attachments.map((each, i) =>
        each ? attachedMatrix(each, middle) : part.modelFromPrimitives[i],
      ),
      motions: attachments.map(motionOf),
    };
  }
}
