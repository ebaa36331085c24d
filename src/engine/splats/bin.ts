import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { countBindings } from '../primitives/count.ts';
import { prepareScan } from '../primitives/scan.ts';
import type { Sort } from '../primitives/sort.ts';
import type { Demand } from './capacity.ts';
import type { Ranked } from './rank.ts';
import { tileCountOf, type Region } from './tiles.ts';

export interface BinArguments {
  readonly region: Region;
  readonly regionIndex: number;
  readonly entryCapacity: number;
  /** Zeroed, with `demandBytes` for each region. */
  readonly demands: BufferHandle;
  readonly mask?: { readonly buffer: BufferHandle; readonly width: number };
}

/** For each tile of the region, the ranks of the splats that touch it, in ascending order. */
export interface TileLists {
  readonly listStarts: BufferHandle;
  readonly entryRanks: BufferHandle;
  /** As in `shaders/splats/entry_key.wesl`. */
  readonly entryKeys: BufferHandle;
  /** The tiles in the order to blend them: longer lists first. */
  readonly tileOrder: BufferHandle;
}

export interface BinStage {
  readonly demandBytes: number;
  readDemands(bytes: ArrayBuffer): Demand[];
  record(recorder: Recorder, ranked: Ranked, bin: BinArguments): TileLists;
}

/** Four for each thread of a workgroup. */
const ENTRIES_PER_BLOCK = 1024;
/** Tiles are ordered by the lengths of their lists, to within half a doubling. The last class starts at about 50,000. */
const LENGTH_CLASSES = 32;
const PLAN_WORKGROUP_SIZE = 256;
const STARTS_WORKGROUP_SIZE = 64;

export async function prepareBin(gpu: Gpu, sort: Sort): Promise<BinStage> {
  const constants = { ENTRIES_PER_BLOCK: `${ENTRIES_PER_BLOCK}u`, LENGTH_CLASSES: `${LENGTH_CLASSES}u` };
  const [scan, plan, emit, findStarts, orderTiles] = await Promise.all([
    prepareScan(gpu),
    gpu.kernels.compute({ name: 'splats/bin', entry: 'plan', constants }),
    gpu.kernels.compute({ name: 'splats/bin', entry: 'emit', constants }),
    gpu.kernels.compute({ name: 'splats/list_starts', entry: 'findStarts', constants }),
    gpu.kernels.compute({ name: 'splats/list_starts', entry: 'orderTiles', constants }),
  ]);
  const demandLayout = plan.struct('Demand');

  const readDemands = (bytes: ArrayBuffer): Demand[] =>
    Array.from({ length: bytes.byteLength / demandLayout.size }, (_, region) => {
      const read = demandLayout.read(new DataView(bytes), region * demandLayout.size) as Record<string, number>;
      return { visible: read.visible, entries: read.entries + read.entriesWrapped * 2 ** 32 };
    });

  const record: BinStage['record'] = (recorder, ranked, { region, regionIndex, entryCapacity, demands, mask }) => {
    recorder.stage('bin');
    const { visible, rankedFootprints, spanAreas } = ranked;
    const blocks = Math.ceil(entryCapacity / ENTRIES_PER_BLOCK);
    const emitted = { buffer: recorder.scratch('tile entry count', 4), index: 0, limit: entryCapacity };
    const buffers = {
      firstEntryFromRank: recorder.scratch('first tile entries', 4 * visible.limit),
      rankFromBlock: recorder.scratch('tile entry blocks', 4 * (blocks + 1)),
      classSizes: recorder.scratch('tile class sizes', 4 * LENGTH_CLASSES),
      entryTiles: recorder.scratch('tile entry keys', 4 * blocks * ENTRIES_PER_BLOCK),
      entryRanks: recorder.scratch('tile entry ranks', 4 * blocks * ENTRIES_PER_BLOCK),
    };
    const bindings = {
      ...buffers,
      binning: { region, regionIndex, entryCapacity, rankCapacity: visible.limit, maskWidth: mask?.width ?? 0 },
      visibleCount: visible.buffer,
      entryCount: emitted.buffer,
      tileMask: mask?.buffer ?? spanAreas,
      rankedFootprints,
      demands,
    };
    scan(recorder, { input: spanAreas, output: buffers.firstEntryFromRank, count: visible, total: emitted });
    recorder.dispatch(plan, bindings, Math.ceil((blocks + 1) / PLAN_WORKGROUP_SIZE));
    recorder.dispatch(emit, bindings, blocks);

    recorder.stage('tile sort');
    const tileCount = tileCountOf(region);
    const kept = { buffer: recorder.scratch('listed entry count', 4), index: 0, limit: entryCapacity };
    const bits = Math.max(1, Math.ceil(Math.log2(tileCount)));
    const sorted = sort(recorder, { keys: buffers.entryTiles, values: buffers.entryRanks, count: emitted, bits, kept });
    const listStarts = recorder.scratch('tile list starts', 4 * (tileCount + 1));
    const tileOrder = recorder.scratch('tile order', 4 * tileCount);
    const starts = {
      tileOrder,
      classSizes: buffers.classSizes,
      finalSizes: buffers.classSizes,
      classPlaces: recorder.scratch('tile class places', 8 * tileCount),
      ...countBindings(kept, sorted.keys),
      tileCount,
      entryTiles: sorted.keys,
      listStarts,
    };
    for (const kernel of [findStarts, orderTiles])
      recorder.dispatch(kernel, starts, Math.ceil(tileCount / STARTS_WORKGROUP_SIZE));
    return { listStarts, tileOrder, entryKeys: sorted.keys, entryRanks: sorted.values };
  };
  return { demandBytes: demandLayout.size, readDemands, record };
}
