import { halvesPerRow, LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { prepareCompact } from '../primitives/scan.ts';
import { prepareSort } from '../primitives/sort.ts';
import { workgroupsFor } from '../select/pages.ts';
import type { GpuSplats } from '../splats/gpu-splats.ts';

export interface Merging {
  /** How many splats are to be left: at least one. */
  readonly count: number;
  /** A float for each splat: how much it adds to some pictures. */
  readonly contributions: BufferHandle;
  /** About the mean of those. */
  readonly usualContribution: number;
  readonly signal?: AbortSignal;
}

const ENTRIES = ['describe', 'choose', 'propose', 'join', 'store'] as const;
/** See the struct `Round`. */
const COSTS = { leastWeight: 0.5, colorCost: 30, blur: 0.02 };
/** A round merges this share of the surplus, so that most merges are chosen with the earlier ones known. */
const SURPLUS_PER_ROUND = 0.3;
/** It may always merge this share of the splats, so that the rounds end. */
const LEAST_PER_ROUND = 0.03;

/**
 * Merges a set of one ordered page in place, and clears the slots that it frees. Returns how many splats are left, which
 * is more than was asked for only if no two choose each other.
 */
export async function mergeSplats(gpu: Gpu, splats: GpuSplats, merging: Merging): Promise<number> {
  const constants = { LOG_SCALE_RANGE, NEIGHBOURS: gpu.adapter.software ? '8u' : '48u' };
  const [sort, compact, [describe, choose, propose, join, store]] = await Promise.all([
    prepareSort(gpu),
    prepareCompact(gpu),
    Promise.all(ENTRIES.map((entry) => gpu.kernels.compute({ name: 'levels/merge', entry, constants }))),
  ]);
  const [{ count: slots, storedCenters, storedShapes, storedSh }] = splats.pages;
  const held = new HandleGroup();
  try {
    const perSlot = (label: string, bytes: number): BufferHandle =>
      held.add(gpu.memory.createBuffer({ label, owner: 'levels', size: bytes * slots }));
    const state = {
      gaussians: perSlot('splats being merged', describe.struct('Gaussian').size),
      isLiving: perSlot('living splats', 4),
      mergedSh: storedSh,
    };
    const roundOf = (count: number, mostMerges = 0): typeof COSTS & Record<string, number> => ({
      ...COSTS,
      count,
      mostMerges,
      quadsPerRow: halvesPerRow(splats.shDegree) / 8,
      contributionScale: 1 / merging.usualContribution,
    });
    const whole = { ...state, thisRound: roundOf(slots) };
    gpu.submit('describe splats', (recorder) => {
      const { contributions } = merging;
      recorder.dispatch(describe, { ...whole, storedCenters, storedShapes, contributions }, workgroupsFor(slots));
    });

    let count = slots;
    for (let merged = Infinity; count > merging.count && merged > 0; count -= merged) {
      merging.signal?.throwIfAborted();
      const surplus = count - merging.count;
      const most = Math.min(surplus, Math.ceil(Math.max(SURPLUS_PER_ROUND * surplus, LEAST_PER_ROUND * count)));
      const found = await gpu.submit('merge splats', (recorder) => {
        const [slotFromLiving, keys] = ['slots', 'costs'].map((label) => recorder.scratch(label, 4 * count));
        const [choices, pairCount] = [recorder.scratch('partners', 8 * count), recorder.scratch('pairs', 4)];
        const bindings = { ...state, slotFromLiving, keys, choices, pairCount, thisRound: roundOf(count, most) };
        compact(recorder, { input: state.isLiving, output: slotFromLiving, count: slots });
        recorder.dispatch(choose, bindings, workgroupsFor(count));
        recorder.dispatch(propose, bindings, workgroupsFor(count));
        const { values: pairs } = sort(recorder, { keys, count, bits: 16, kept: { buffer: pairCount, index: 0 } });
        recorder.dispatch(join, { ...bindings, pairs }, workgroupsFor(most));
        return recorder.read(pairCount, 4);
      });
      const [pairs] = new Uint32Array(found);
      merged = Math.min(most, pairs - Math.floor(pairs / 3));
    }
    gpu.submit('store merged splats', (recorder) =>
      recorder.dispatch(
        store,
        { ...whole, mergedCenters: storedCenters, mergedShapes: storedShapes },
        workgroupsFor(slots),
      ),
    );
    return count;
  } finally {
    held.release();
  }
}
