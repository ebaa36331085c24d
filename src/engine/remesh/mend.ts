import type { Contour } from './contour.ts';
import type { Workspace } from './workspace.ts';

/** As `MAX_EXCURSION` in `vertices.wesl`, with room for the base's plane and the lattice. */
const EXCURSION = 1.6;
/** In these first rounds vertices only slide, and folds that cross nothing are opened too. */
const SLIDING_ROUNDS = 6;
const FOLD_COSINE = -0.7;
/** Far more than are ever needed; the limit only makes the loop end for certain. */
const MAX_ROUNDS = 96;

/** Moves vertices until no triangle crosses another or is without area. Returns how many were still at fault in the end. */
export async function mend(work: Workspace, { quads, bindings, cellCount }: Contour): Promise<number> {
  // A round with nothing to do changes nothing. On a graphics card it costs far less than a wait.
  const roundsPerWait = work.gpu.adapter.software ? 2 : 12;
  const faultCounts = work.buffer('faults by round', 4 * MAX_ROUNDS);
  const perVertex = { items: quads.vertexCount, cost: 1 };
  for (let index = 0; ; index++) {
    const retreats = index >= SLIDING_ROUNDS;
    const all = {
      ...bindings,
      faultCounts,
      search: { isFirst: index === 0, foldCosine: retreats ? -2 : FOLD_COSINE, excursion: EXCURSION },
      mendRound: { index, retreats, excursion: EXCURSION - 0.1 },
      onlyMoved: true,
    };
    await work.run({ kernel: 'faults', items: cellCount, cost: index === 0 ? 16 : 2 }, all);
    await work.run({ kernel: 'mend:planMoves', ...perVertex }, all);
    await work.run({ kernel: 'mend:makeMoves', ...perVertex }, all);
    await work.run({ kernel: 'finish:chooseDiagonals', items: quads.quadCount, cost: 1 }, all);
    if ((index + 1) % roundsPerWait !== 0) continue;
    const [left] = new Uint32Array(await work.read(faultCounts, 4, 4 * index));
    if (left === 0 || index + 1 === MAX_ROUNDS) return left;
  }
}
