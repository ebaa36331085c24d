/**
 * Which splats of a coarse level stand for those of a mask. Each fine splat votes, by its opacity and area, for the coarse
 * one nearest to it, so that deleting the faint splats around a surface does not thin its coarse levels.
 */
import type { AssetFiles } from '../formats/source.ts';
import { nearestPointFinder } from '../geometry/points/nearest-point.ts';
import * as masks from '../geometry/splats/mask.ts';
import { openStreams } from './open.ts';

interface Run {
  readonly first: number;
  readonly count: number;
}

/** One chunk, in the fine SOG and in the coarse one. */
export interface ChunkPair {
  readonly fine: Run;
  readonly coarse: Run;
}

export interface CoarseMasksTask {
  readonly fine: AssetFiles;
  readonly coarse: AssetFiles;
  readonly pairs: readonly ChunkPair[];
  readonly fineMasks: readonly masks.Mask[];
}

async function readPoints(sog: AssetFiles): Promise<{ positions: Float32Array; votes: Float32Array }> {
  const [{ count, blocks }] = (await openStreams(sog)).streams;
  const [positions, votes] = [new Float32Array(3 * count), new Float32Array(count)];
  let at = 0;
  for await (const block of blocks) {
    positions.set(block.positions, 3 * at);
    for (let i = 0; i < block.count; i++) {
      const [x, y, z] = [block.logScales[3 * i], block.logScales[3 * i + 1], block.logScales[3 * i + 2]];
      votes[at++] = block.opacities[i] * Math.exp(Math.max(x + y, y + z, z + x));
    }
  }
  return { positions, votes };
}

export async function coarseMasks(task: CoarseMasksTask): Promise<masks.Mask[]> {
  const [fine, coarse] = await Promise.all([readPoints(task.fine), readPoints(task.coarse)]);
  const found = task.fineMasks.map(() => masks.empty(coarse.votes.length));
  const within = (positions: Float32Array, { first, count }: Run): Float32Array =>
    positions.subarray(3 * first, 3 * (first + count));
  for (const pair of task.pairs) {
    const [finePoints, coarsePoints] = [within(fine.positions, pair.fine), within(coarse.positions, pair.coarse)];
    const [nearestFine, nearestCoarse] = [nearestPointFinder(finePoints), nearestPointFinder(coarsePoints)];
    const coarseFromFine = new Uint32Array(pair.fine.count).map((_, i) => nearestCoarse(finePoints, i));
    task.fineMasks.forEach((mask, which) => {
      const balance = new Float64Array(pair.coarse.count);
      coarseFromFine.forEach((to, i) => {
        const index = pair.fine.first + i;
        balance[to] += masks.has(mask, index) ? fine.votes[index] : -fine.votes[index];
      });
      balance.forEach((sum, i) => {
        // One that no splat voted for goes with its nearest.
        const isIn = sum === 0 ? masks.has(mask, pair.fine.first + nearestFine(coarsePoints, i)) : sum > 0;
        if (isIn) masks.fill(found[which], pair.coarse.first + i, pair.coarse.first + i + 1);
      });
    });
  }
  return found;
}
