import { InvalidSizeError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { prepareSort, sortShapes, type SortShape } from '../primitives/sort.ts';
import { prepareBin, type BinArguments, type BinStage } from './bin.ts';
import { prepareBlend, type BlendArguments, type BlendFeatures, type BlendStage, type BlendUnit } from './blend.ts';
import { Capacity, type Allowance, type Demand } from './capacity.ts';
import { prepareCensus, type CensusStage } from './census.ts';
import { prepareProject, slotCountOf, type ProjectStage, type SplatView } from './project.ts';
import { prepareRank, type RankStage } from './rank.ts';
import { prepareResolve } from './resolve.ts';
import { tileGrid, wholeRegion, type Region } from './tiles.ts';

export interface SplatFrame extends SplatView, BlendArguments {
  /** A byte per tile, by rows. Splats are drawn only where it is not zero. */
  readonly tileMask?: Uint8Array;
  /** The rest of the targets is left as it was. By default the whole picture. */
  readonly region?: Region;
}

export interface SplatReport extends Demand {
  /** False if a buffer overflowed. The next frame has more room, and this one must be drawn again. */
  readonly complete: boolean;
}

export interface SplatOptions {
  /** In place of the tuner's choice. */
  readonly sortShape?: SortShape;
  /** In place of the one that suits the adapter. */
  readonly blendUnit?: BlendUnit;
  /** Keeps each working buffer smaller than the device's bindings allow. */
  readonly maxBufferBytes?: number;
  /** For unrelated views in a row, where a light one says nothing of what the next will need. */
  readonly keepsRoom?: boolean;
}

/** Records a frame. The report follows once the GPU has drawn it. */
export type DrawSplats = (recorder: Recorder, frame: SplatFrame) => Promise<SplatReport>;

interface ListStages {
  readonly project: ProjectStage;
  readonly census: CensusStage;
  readonly rank: RankStage;
  readonly bin: BinStage;
}

/** Sorting entries takes four arrays of words, and they may fill a quarter of the budget. */
const BUDGET_BYTES_PER_ENTRY = 64;

/** The tile rasteriser: project, rank by depth, bin to tiles, blend. See docs/internals/splats.md. */
export class SplatRasteriser {
  readonly #gpu: Gpu;
  readonly #options: SplatOptions;
  #capacity: Capacity | undefined;

  constructor(gpu: Gpu, options: SplatOptions = {}) {
    this.#gpu = gpu;
    this.#options = options;
  }

  /** Without `splats`, a frame only resolves the backdrop. `ownBlend` reads the tile lists in the blend's place. */
  async prepare(features: BlendFeatures & { readonly splats: boolean }, ownBlend?: BlendStage): Promise<DrawSplats> {
    if (!features.splats) {
      const resolve = await prepareResolve(this.#gpu, features);
      return (recorder, frame) => {
        resolve(recorder, frame.region ?? wholeRegion(frame.camera), frame);
        return Promise.resolve({ complete: true, visible: 0, entries: 0 });
      };
    }
    const [blend, stages] = await Promise.all([
      ownBlend ?? prepareBlend(this.#gpu, features, this.#options.blendUnit),
      this.#prepareListStages(),
    ]);
    return (recorder, frame) => this.#draw(recorder, frame, stages, blend);
  }

  /** Forgets what earlier frames needed. */
  reset(): void {
    this.#capacity = undefined;
  }

  async #prepareListStages(): Promise<ListStages> {
    const gpu = this.#gpu;
    const sorting = prepareSort(gpu, this.#options.sortShape ?? gpu.tuner.choice(sortShapes(gpu)));
    const [project, census, rank, bin] = await Promise.all([
      prepareProject(gpu),
      prepareCensus(gpu),
      sorting.then((sort) => prepareRank(gpu, sort)),
      sorting.then((sort) => prepareBin(gpu, sort)),
    ]);
    return { project, census, rank, bin };
  }

  #draw(
    recorder: Recorder,
    frame: SplatFrame,
    { project, census, rank, bin }: ListStages,
    blend: BlendStage,
  ): Promise<SplatReport> {
    const { memory } = this.#gpu;
    const slotCount = slotCountOf(frame.objects);
    if (4 * slotCount > memory.maxBindingSize) {
      throw new InvalidSizeError(
        `The scene shows ${slotCount} splats, and this GPU's maxStorageBufferBindingSize can sort ${Math.floor(memory.maxBindingSize / 4)}. Hide some objects.`,
      );
    }
    const maxBytes = this.#options.maxBufferBytes ?? memory.maxBindingSize;
    const maxVisible = Math.floor(maxBytes / project.footprintBytes);
    const maxEntries = Math.floor(Math.min(maxBytes / 4, memory.budget / BUDGET_BYTES_PER_ENTRY));
    const capacity = (this.#capacity ??= new Capacity(
      { visible: maxVisible, entries: maxEntries },
      this.#options.keepsRoom,
    ));
    const allowance = capacity.allow(frame.region ?? wholeRegion(frame.camera), slotCount);

    const demandBytes = bin.demandBytes * allowance.regions.length;
    const demands = recorder.scratch('splat demands', demandBytes);
    recorder.clear(demands);
    const mask = this.#uploadMask(recorder, frame);
    const censuses: Promise<Int32Array>[] = [];
    allowance.regions.forEach((region, regionIndex) => {
      recorder.withScratch(() => {
        recorder.stage('project');
        const projected = project.record(recorder, frame, region, maxBytes);
        if (allowance.takesCensus) censuses.push(census(recorder, projected, region));
        const ranked = rank(recorder, projected, allowance.visible);
        const lists = bin.record(recorder, ranked, {
          region,
          regionIndex,
          entryCapacity: allowance.entries,
          demands,
          mask,
        });
        const { rankedFootprints, depthFromRank, slotFromRank } = ranked;
        blend(recorder, { ...lists, rankedFootprints, depthFromRank, slotFromRank }, region, frame);
      });
    });
    return Promise.all([recorder.read(demands, demandBytes), Promise.all(censuses)]).then(([bytes, counted]) =>
      report(capacity, allowance, bin.readDemands(bytes), counted),
    );
  }

  #uploadMask(recorder: Recorder, { tileMask, camera }: SplatFrame): BinArguments['mask'] {
    if (!tileMask) return undefined;
    const { columns, rows } = tileGrid(camera);
    if (tileMask.length !== columns * rows) {
      throw new InvalidSizeError(
        `The tile mask has ${tileMask.length} entries, and the picture ${columns} x ${rows} tiles`,
      );
    }
    const buffer = this.#gpu.memory.upload({ label: 'tile mask', owner: 'frame' }, tileMask.slice());
    recorder.use(buffer);
    buffer.release();
    return { buffer, width: columns };
  }
}

function report(
  capacity: Capacity,
  allowance: Allowance,
  demands: readonly Demand[],
  censuses: Int32Array[],
): SplatReport {
  return {
    complete: capacity.review(allowance, demands, allowance.takesCensus ? censuses : undefined),
    visible: demands.reduce((sum, demand) => sum + demand.visible, 0),
    entries: demands.reduce((sum, demand) => sum + demand.entries, 0),
  };
}
