import type { SplatBlock } from '../../geometry/splats/splats.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { coveringRegions, wholeRegion, type Region } from '../splats/tiles.ts';
import {
  pictureBytes,
  projectionBindings,
  splatWorkgroups,
  type Differentiable,
  type FitScene,
  type TileMask,
} from './differentiable.ts';
import type { PagedQuads, SplatParameters } from './parameters.ts';
import { MAX_PART_PIXELS, Room } from './room.ts';

export interface GradientRequest extends Omit<FitScene, 'parameters'> {
  /** dL/dcolour: three floats a pixel, by rows. */
  readonly given: BufferHandle;
  /** By default the whole picture. */
  readonly regions?: readonly Region[];
  readonly mask?: TileMask;
}

/** Forward and backward for a loss of the caller's, with every parameter's gradient left in a buffer. */
export class GradientPass {
  readonly #gpu: Gpu;
  readonly #stages: Differentiable;
  readonly #kernels: Readonly<Record<'layOut' | 'projectBackward', Kernel>>;
  readonly #parameters: SplatParameters;
  readonly #handles = new HandleGroup();
  readonly #room: Room;
  readonly #screen: BufferHandle;
  readonly #gradients: PagedQuads;

  private constructor(
    gpu: Gpu,
    stages: Differentiable,
    parameters: SplatParameters,
    [layOut, projectBackward]: Kernel[],
  ) {
    this.#kernels = { layOut, projectBackward };
    this.#gpu = gpu;
    this.#stages = stages;
    this.#parameters = parameters;
    this.#room = this.#handles.add(new Room(gpu, stages, MAX_PART_PIXELS));
    this.#room.allow(parameters.count);
    this.#screen = this.#handles.add(stages.createScreenGradients(parameters));
    this.#gradients = this.#handles.add(parameters.createLike('gradients'));
  }

  static async create(gpu: Gpu, stages: Differentiable, parameters: SplatParameters): Promise<GradientPass> {
    const kernels = ['fit/given_gradient', 'fit/project_backward'].map((name) => gpu.kernels.compute({ name }));
    return new GradientPass(gpu, stages, parameters, await Promise.all(kernels));
  }

  /** Resolves to whether the tile lists fitted. If not, there is more room the next time. */
  async record(recorder: Recorder, request: GradientRequest): Promise<boolean> {
    const { given, mask, regions = coveringRegions(wholeRegion(request.camera)) } = request;
    const [stages, scene] = [this.#stages, { ...request, parameters: this.#parameters }];
    const { entries: entryCapacity, checkpoints } = this.#room;
    const demands = recorder.scratch('splat demands', stages.demandBytes * regions.length);
    recorder.clear(demands);
    regions.forEach((region, regionIndex) =>
      recorder.withScratch(() => {
        const drawn = stages.forward(recorder, scene, { region, regionIndex, entryCapacity, demands, checkpoints });
        recorder.stage('blend backward');
        const pictureGradient = recorder.scratch('picture gradient', pictureBytes(region));
        recorder.dispatch(this.#kernels.layOut, { ...drawn.bindings, given, pictureGradient }, region.size);
        stages.blendBackward(recorder, drawn, pictureGradient, this.#screen, mask);
      }),
    );
    recorder.stage('project backward');
    const bindings = { ...projectionBindings(scene), screenGradients: this.#screen };
    this.#parameters.pages.forEach((page, i) => {
      const ofPage = { ...bindings, ...page.bindings, gradients: this.#gradients.buffers[i] };
      recorder.dispatch(this.#kernels.projectBackward, ofPage, splatWorkgroups(page.count));
    });
    const needs = stages.readDemands(await recorder.read(demands, stages.demandBytes * regions.length));
    const needed = Math.max(...needs.map(({ entries }) => entries));
    this.#room.allow(needed);
    if (needed > this.#room.entries)
      throw new RangeError(`A region has ${needed} tile entries, and this GPU room for ${this.#room.entries}.`);
    return needed <= entryCapacity;
  }

  /** Runs until nothing overflows. */
  async run(request: GradientRequest): Promise<void> {
    while (!(await this.#gpu.submit('gradients', (recorder) => this.record(recorder, request))));
  }

  /** A block for each page. Those of opacity are by its logit. */
  read(): Promise<SplatBlock[]> {
    return this.#parameters.readGradients(this.#gradients);
  }

  release(): void {
    this.#handles.release();
  }
}
