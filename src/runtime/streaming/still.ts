/** Gets the streamed objects ready for a picture off screen, which waits for every file that it needs. */
import type { Camera } from '../../geometry/cameras/camera.ts';
import { formatCount } from '../../formats/limits.ts';
import type { Engine } from '../engine.ts';
import { wholeLimit } from './budget.ts';
import { affordable, drawable, planFor } from './demand.ts';
import { bytesOf, type Demand } from './file-loader.ts';
import { pieceOf, type Piece } from './streamed-node.ts';
import type { ShownStream } from './streamer.ts';

export interface StillRequest {
  readonly camera: () => Camera;
  /** `view` takes the levels that the viewport's budget allows. */
  readonly detail: 'finest' | 'view';
  readonly signal?: AbortSignal;
}

interface Need {
  readonly demand: Demand;
  /** Absent while something is still to come. */
  readonly pieces?: readonly Piece[];
}

const countOf = (pieces: readonly Piece[]): number => pieces.reduce((sum, { count }) => sum + count, 0);

/** All chunks if they fit, since a file's bounds may leave out the rims of its splats. Otherwise those in view. */
function finestNeed({ gpu }: Engine, shown: readonly ShownStream[], camera: Camera): Need {
  const limit = wholeLimit(gpu);
  const finest = (sighting: Parameters<typeof pieceOf>[0]): Piece | never[] => pieceOf(sighting, 0, 1) ?? [];
  let pieces = shown
    .flatMap(({ stream }) => stream.asset.levels.chunks.map(({ levels }, chunk) => ({ stream, chunk, levels })))
    .filter(({ stream, chunk }) => !stream.edits?.removes(chunk))
    .flatMap(finest);
  if (countOf(pieces) > limit)
    pieces = shown.flatMap(({ node, stream }) => stream.sight(node, camera, false)).flatMap(finest);
  if (countOf(pieces) > limit) {
    throw new Error(
      `${shown[0].node.name}: this picture needs ${formatCount(countOf(pieces))} splats of the finest level at once, and the limit on this GPU is ${formatCount(limit)}. Crop the object or show less of it.`,
    );
  }
  const wanted = new Set(pieces.map(({ file }) => file));
  const failure = [...wanted].find((file) => file.failure)?.failure;
  if (failure) throw failure;
  const queue = [...wanted].filter(({ unpacked }) => !unpacked);
  const base = shown.flatMap(({ stream }) => stream.asset.baseFiles);
  const demand = { queue, wanted: new Set([...wanted, ...base]), bytes: bytesOf(wanted) + bytesOf(base) };
  return { demand, ...(queue.length === 0 && { pieces }) };
}

function viewNeed({ residency: { streamer } }: Engine, shown: readonly ShownStream[], camera: Camera): Need {
  const { budget } = streamer;
  const sightings = affordable(
    shown.flatMap(({ node, stream }) => stream.sight(node, camera, false)),
    budget,
  );
  const present = drawable(sightings, budget.splats);
  const plan = planFor(sightings, present, [], budget);
  const demand = { ...plan, queue: plan.lacking };
  if (plan.lacking.length > 0 || shown.some(({ stream }) => stream.edits?.isBusy)) return { demand };
  return { demand, pieces: sightings.flatMap((each, at) => pieceOf(each, present.levels[at], 1) ?? []) };
}

export async function drawStill<Result>(
  engine: Engine,
  { camera, detail, signal }: StillRequest,
  draw: () => Promise<Result>,
): Promise<Result> {
  const { streamer } = engine.residency;
  const { loader } = streamer;
  loader.forgive(0);
  let wake = (): void => {};
  const unsubscribe = loader.changes.subscribe(() => wake());
  signal?.addEventListener('abort', () => wake());
  void engine.gpu.device.lost.then(() => wake());
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const drawn = await engine.inTurn(async () => {
        signal?.throwIfAborted();
        if (engine !== engine.runtime.liveEngine) throw new Error('The GPU was lost while the picture was being made.');
        const { shown } = streamer;
        const { demand, pieces } = (detail === 'view' ? viewNeed : finestNeed)(engine, shown, camera());
        const used = new Set([...demand.wanted, ...(pieces ?? []).map(({ file }) => file)]);
        loader.ask({ ...demand, wanted: used, bytes: Math.max(demand.bytes, streamer.budget.bytes) });
        if (!pieces) return undefined;
        streamer.show(shown, pieces);
        return { result: await draw() };
      });
      if (drawn) return drawn.result;
      await changed;
    }
  } finally {
    unsubscribe();
    await engine.inTurn(() => streamer.show([], []));
    loader.stop();
  }
}
