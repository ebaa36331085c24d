import * as bounds from '../../geometry/maths/bounds.ts';
import { deformedBounds, jointMatrices, type Pose } from '../../geometry/animation/pose.ts';
import type { Deformer, Influences } from '../../geometry/animation/rig.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { GeometryBuffers } from '../raster/geometry-buffers.ts';
import type { Piece } from '../raster/packs.ts';

const OWNER = 'animation';
const THREADS = 64;
const ROW_FLOATS = 4;

export const prepareDeform = (gpu: Gpu): Promise<Kernel> => gpu.kernels.compute({ name: 'deform/vertices' });

/** The runs of `shapes` in the kernel. An absent one is zeros. */
function runsOf({ positions, normals, targets }: Deformer): (Float32Array | undefined)[] {
  return [{ positions, normals }, ...targets].flatMap((each) =>
    normals ? [each.positions, each.normals] : [each.positions],
  );
}

/** Of the largest buffer that a deformer needs. */
export const deformerBytes = (deformer: Deformer): number =>
  Math.max(runsOf(deformer).length * deformer.positions.byteLength, 8 * (deformer.influences?.joints.length ?? 0));

function interleaved({ joints, weights }: Influences): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(2 * joints.length);
  const floats = new Float32Array(words.buffer);
  for (let i = 0; i < joints.length; i++) {
    words[2 * i] = joints[i];
    floats[2 * i + 1] = weights[i];
  }
  return words;
}

/** What a deformer reads, uploaded once for all the poses of its primitive. */
export interface GpuDeformer {
  readonly source: Deformer;
  readonly shapes: BufferHandle;
  readonly influences: BufferHandle;
}

export function uploadDeformer(gpu: Gpu, handles: HandleGroup, source: Deformer): GpuDeformer {
  const runs = runsOf(source);
  const packed = new Float32Array(runs.length * source.positions.length);
  runs.forEach((run, i) => run && packed.set(run, i * source.positions.length));
  const upload = (label: string, data: ArrayBufferView<ArrayBuffer>): BufferHandle =>
    handles.add(gpu.memory.upload({ label, owner: OWNER }, data));
  const shapes = upload('bind pose and morph targets', packed);
  const { influences } = source;
  return { source, shapes, influences: influences?.perVertex ? upload('influences', interleaved(influences)) : shapes };
}

/** A piece with positions and normals of its own, which `record` rewrites. */
export class DeformedPiece {
  readonly piece: Piece;
  readonly #gpu: Gpu;
  readonly #deformer: GpuDeformer;
  readonly #geometry: { -readonly [Key in keyof GeometryBuffers]: GeometryBuffers[Key] };
  readonly #poseRows: BufferHandle;
  readonly #rowsPerStep: number;

  /** It keeps as many of the steps as one binding holds. */
  constructor(gpu: Gpu, handles: HandleGroup, rest: Piece, deformer: GpuDeformer, wantedSteps: number) {
    const { positions: bound, normals: boundNormals, joints, targets } = deformer.source;
    const steps = Math.min(wantedSteps, Math.floor(gpu.memory.maxBindingSize / bound.byteLength));
    const create = (label: string, stepBytes: number): BufferHandle =>
      handles.add(gpu.memory.createBuffer({ label, owner: OWNER, size: steps * stepBytes }));
    const positions = create('posed positions', bound.byteLength);
    const normals = boundNormals && create('posed normals', bound.byteLength);
    this.#gpu = gpu;
    this.#deformer = deformer;
    this.#rowsPerStep = 3 * (joints.length + 1) + targets.length;
    this.#poseRows = create('joints and morph weights', 4 * ROW_FLOATS * this.#rowsPerStep);
    this.#geometry = { ...rest.geometry, positions, normals, steps: steps > 1 ? steps : undefined };
    const vertices = rest.vertices.with({ positions, normals: normals ?? positions });
    this.piece = { ...rest, geometry: this.#geometry, vertices };
  }

  /** At most once in a submission, since the joints are written ahead of it. */
  record(recorder: Recorder, kernel: Kernel, poses: readonly Pose[]): void {
    const { source, shapes, influences } = this.#deformer;
    const { positions, normals, vertexCount, steps = 1, revision = 0 } = this.#geometry;
    const rows = new Float32Array(ROW_FLOATS * this.#rowsPerStep * steps);
    const shared = {
      shapes,
      influences,
      poseRows: this.#poseRows,
      posedPositions: positions,
      posedNormals: normals ?? recorder.scratch('no normals', 4),
    };
    let box = bounds.EMPTY;
    for (let step = 0; step < steps; step++) {
      const pose = poses[Math.round((step * (poses.length - 1)) / Math.max(1, steps - 1))];
      const matrices = jointMatrices(source, pose);
      const inUse = source.targets
        .map((_, target) => [target, pose.weights[source.node][target], 0, 0])
        .filter(([, weight]) => weight !== 0);
      const jointRows = matrices.flatMap((m) => [0, 1, 2].map((row) => [m[row], m[row + 4], m[row + 8], m[row + 12]]));
      const firstRow = step * this.#rowsPerStep;
      [...jointRows, ...inUse].forEach((row, i) => rows.set(row, ROW_FLOATS * (firstRow + i)));
      const deforming = {
        vertexCount,
        hasNormals: !!normals,
        influencesPerVertex: source.influences?.perVertex ?? 0,
        firstRow,
        jointCount: source.joints.length,
        targetsInUse: inUse.length,
        firstPosedVertex: step * vertexCount,
      };
      recorder.dispatch(kernel, { ...shared, deforming }, Math.ceil(vertexCount / THREADS));
      box = bounds.union(box, deformedBounds(source, pose, matrices));
    }
    this.#gpu.device.queue.writeBuffer(this.#poseRows.raw, 0, rows);
    this.#geometry.bounds = box;
    this.#geometry.revision = revision + 1;
  }
}
