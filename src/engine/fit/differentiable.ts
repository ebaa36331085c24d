import { principalPoint, type Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { shValueCount, type ShDegree } from '../../geometry/splats/splats.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { prepareSort } from '../primitives/sort.ts';
import { prepareBin, type BinArguments, type BinStage } from '../splats/bin.ts';
import { prepareRank } from '../splats/rank.ts';
import { TILE_PX, tileCountOf, type Region } from '../splats/tiles.ts';
import { SCREEN_GRADIENT_BYTES, SPLAT_WORKGROUP_SIZE, type SplatParameters } from './parameters.ts';

export interface FitScene {
  readonly parameters: SplatParameters;
  /** A pinhole. */
  readonly camera: Camera;
  readonly background: Vec3;
  /** Harmonics above it are neither drawn nor given gradients. By default the parameters' own. */
  readonly shDegree?: ShDegree;
}

/** A byte per tile of the whole picture, by rows of `width`. A step works only where it is not zero. */
export type TileMask = NonNullable<BinArguments['mask']>;

export interface ForwardArguments extends BinArguments {
  /** From `createCheckpoints`, for at least this many entries. */
  readonly checkpoints: BufferHandle;
}

/** One region, drawn. Its buffers are the recorder's scratch. */
export interface Drawn {
  readonly region: Region;
  /** Red, green, blue and transmittance as floats, by rows of the region's whole tiles. */
  readonly picture: BufferHandle;
  readonly bindings: Bindings;
  readonly stamp: number;
  readonly checkpointCount: number;
}

export interface BackwardShape {
  /** How a splat's sums are folded across a workgroup. */
  readonly folding: 'subgroups' | 'memory';
  /** Entries between checkpoints: a multiple of 256. */
  readonly segment: number;
  readonly pixelsPerThread: 1 | 2 | 4;
  readonly splatsPerStep: number;
}

/** The splat rasteriser in floats, with the backward pass of blending. See docs/internals/fitting.md. */
export interface Differentiable extends Pick<BinStage, 'demandBytes' | 'readDemands'> {
  /** What one tile entry of capacity costs in checkpoints. */
  readonly checkpointBytesPerEntry: number;
  createCheckpoints(entryCapacity: number): BufferHandle;
  /** Zeros, to which `blendBackward` adds and which projection's backward pass leaves as zeros again. */
  createScreenGradients(parameters: SplatParameters): BufferHandle;
  forward(recorder: Recorder, scene: FitScene, forward: ForwardArguments): Drawn;
  /** `gradient` is laid out like the picture: dL/dcolour, and its dot product with the colour. */
  blendBackward(recorder: Recorder, drawn: Drawn, gradient: BufferHandle, screen: BufferHandle, mask?: TileMask): void;
}

export const splatWorkgroups = (count: number): number => Math.ceil(count / SPLAT_WORKGROUP_SIZE);

export const pictureBytes = (region: Region): number => 16 * TILE_PX ** 2 * tileCountOf(region);

/** A software GPU has no use for more workgroups, and pays dearly for those that return at once. */
export function defaultShape({ adapter }: Gpu): BackwardShape {
  return {
    folding: adapter.subgroupSize ? 'subgroups' : 'memory',
    segment: adapter.software ? 1 << 16 : 256,
    pixelsPerThread: adapter.software ? 4 : 1,
    splatsPerStep: adapter.software ? 1 : 4,
  };
}

/** The bindings of `shaders/fit/projection.wesl`, besides those of a page. */
export function projectionBindings({ parameters, camera, shDegree = parameters.shDegree }: FitScene): Bindings {
  const viewFromStored = mat4.multiply(mat4.invert(camera.worldFromView), mat4.translation(parameters.origin));
  const pinhole = {
    viewFromStored,
    position: mat4.column(mat4.invert(viewFromStored), 3),
    near: camera.near,
    focalPx: [camera.fx, camera.fy],
    principalPx: principalPoint(camera),
    sizePx: [camera.width, camera.height],
    shCount: shValueCount(Math.min(shDegree, parameters.shDegree) as ShDegree) / 3,
  };
  return { pinhole };
}

let lastStamp = 0;

/** Blending over tile lists that are already made, and its backward pass. */
interface Blending {
  readonly checkpointBytes: number;
  forward(recorder: Recorder, lists: Omit<Drawn, 'picture' | 'stamp'>): Drawn;
  readonly backward: Differentiable['blendBackward'];
}

export async function prepareBlending(gpu: Gpu, shape: BackwardShape, conditions = {}): Promise<Blending> {
  const SEGMENT = `${shape.segment}u`;
  const SUBGROUPS = shape.folding === 'subgroups';
  const [blend, blendBackward] = await Promise.all([
    gpu.kernels.compute({
      name: 'fit/blend',
      constants: { SEGMENT, PIXELS: `${shape.pixelsPerThread}u`, SPLATS_PER_STEP: `${shape.splatsPerStep}u` },
      conditions,
    }),
    gpu.kernels.compute({
      name: 'fit/blend_backward',
      constants: { SEGMENT, LANES: `${SUBGROUPS ? Math.min(32, gpu.adapter.subgroupSize) : 32}u` },
      conditions: { ...conditions, SUBGROUPS },
    }),
  ]);
  return {
    checkpointBytes: blend.struct('Checkpoint').size,

    forward(recorder, { region, checkpointCount, ...lists }) {
      recorder.stage('blend');
      const picture = recorder.scratch('float picture', pictureBytes(region));
      const bindings = { ...lists.bindings, picture };
      const stamp = (lastStamp = (lastStamp % 0xffffffff) + 1);
      recorder.dispatch(blend, { ...bindings, drawingStamp: stamp }, region.size);
      return { region, picture, bindings, stamp, checkpointCount };
    },

    backward(recorder, { region, bindings, stamp, checkpointCount }, pictureGradient, screenGradients, mask) {
      recorder.stage('blend backward');
      const walk = { stamp, checkpointCount, maskWidth: mask?.width ?? 0 };
      recorder.dispatch(
        blendBackward,
        { ...bindings, walk, pictureGradient, screenGradients, tileMask: mask?.buffer ?? pictureGradient },
        tileCountOf(region) + checkpointCount,
      );
    },
  };
}

export async function prepareDifferentiable(gpu: Gpu, shape = defaultShape(gpu)): Promise<Differentiable> {
  const sorting = prepareSort(gpu);
  const [rank, bin, project, blending] = await Promise.all([
    sorting.then((sort) => prepareRank(gpu, sort)),
    sorting.then((sort) => prepareBin(gpu, sort)),
    gpu.kernels.compute({ name: 'fit/project' }),
    prepareBlending(gpu, shape),
  ]);
  const { checkpointBytes } = blending;
  const checkpointsFor = (entries: number): number => Math.ceil(entries / shape.segment);

  return {
    demandBytes: bin.demandBytes,
    readDemands: (bytes) => bin.readDemands(bytes),
    checkpointBytesPerEntry: checkpointBytes / shape.segment,
    createCheckpoints: (entries) =>
      gpu.memory.createBuffer({
        label: 'blend checkpoints',
        owner: 'fit',
        size: checkpointBytes * checkpointsFor(entries),
      }),
    createScreenGradients: ({ capacity }) =>
      gpu.memory.createBuffer({ label: 'screen gradients', owner: 'fit', size: SCREEN_GRADIENT_BYTES * capacity }),

    forward(recorder, scene, { checkpoints, ...binning }) {
      recorder.stage('project');
      const { region } = binning;
      const { count } = scene.parameters;
      const depthKeys = recorder.scratch('splat depth keys', 4 * count);
      const projecting = { ...projectionBindings(scene), region, depthKeys };
      const footprintPages = scene.parameters.pages
        .filter((page) => page.count > 0)
        .map((page) => {
          const buffer = recorder.scratch('splat footprints', project.struct('Footprint').size * page.count);
          recorder.dispatch(
            project,
            { ...projecting, ...page.bindings, footprints: buffer },
            splatWorkgroups(page.count),
          );
          return { ...page, buffer };
        });
      const ranked = rank(recorder, { slotCount: count, depthKeys, footprintPages }, count);
      const lists = bin.record(recorder, ranked, binning);

      const { camera, background } = scene;
      const canvas = { region, sizePx: [camera.width, camera.height], background };
      const { rankedFootprints, slotFromRank, visible } = ranked;
      const bindings = { ...lists, rankedFootprints, slotFromRank, visibleCount: visible.buffer, canvas, checkpoints };
      return blending.forward(recorder, { region, bindings, checkpointCount: checkpointsFor(binning.entryCapacity) });
    },

    blendBackward: blending.backward,
  };
}
