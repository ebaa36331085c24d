import { shrinkSplats } from '../../engine/fit/shrink.ts';
import { UseAfterReleaseError } from '../../engine/gpu/errors.ts';
import { writeSplatPly } from '../../formats/ply/write-splats.ts';
import { MAX_SHRINK_STEPS } from '../../geometry/captures/fit-settings.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { nodeInfo } from '../../runtime/node-bounds.ts';
import { loadWhole } from '../../runtime/streaming/whole.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { resultName } from '../../scene/title.ts';
import { addDerived } from '../derive.ts';
import type { Workbench } from '../workbench.ts';
import { refuseWhileFitting } from './store.ts';

export interface ShrinkOptions {
  /** The share of the splats to keep: above 0, and at most 1. */
  readonly keep: number;
  /** By default they follow the number of splats kept. */
  readonly steps?: number;
}

export interface ShrinkReport {
  /** The id of the result. */
  readonly node: NodeId;
  readonly splats: number;
  readonly seconds: number;
  /** In dB against the original, on views that were not fitted to. */
  readonly psnr: number;
  /** The PSNR of the kept splats before they were refitted. */
  readonly psnrBeforeRefit: number;
}

async function shrink(
  workbench: Workbench,
  source: NodeId,
  { keep, steps }: ShrinkOptions,
  context: JobContext,
): Promise<ShrinkReport> {
  const startMs = performance.now();
  const engine = await workbench.runtime.engine();
  await workbench.runtime.settled();
  await loadWhole(workbench.runtime, [nodeById(workbench.scene, source)], 'shrinking');
  const node = nodeById(workbench.scene, source);
  const [model, info] = [engine.residency.modelOf(node), nodeInfo(workbench.runtime, node)];
  if (!model || !info) throw new Error('it is not loaded; show it first');
  if (info.splats === 0) throw new Error('it has no splats to shrink');
  if (info.triangles + info.segments + info.points > 0)
    throw new Error('it holds more than splats; export the splats alone first');
  if (node.parts) throw new Error('its parts have been edited; export it and open that, or reset its parts first');
  const count = Math.max(1, Math.round(keep * info.splats));
  const { stream, ...scores } = await shrinkSplats(engine.gpu, model.splats, { ...context, count, steps })
    .catch((error: unknown) => {
      throw error instanceof UseAfterReleaseError
        ? new Error('it was edited or deleted while it was being shrunk')
        : error;
    })
    .finally(() => {
      engine.gpu.memory.trim();
    });
  const id = await addDerived(workbench, {
    source: node.id,
    name: resultName(node.name, 'shrunk'),
    file: { path: 'shrunk.ply', blob: await writeSplatPly({ ...stream, upAxis: info.upAxis }) },
    recipe: { operation: 'shrink', parameters: { keep, splatsBefore: info.splats, ...scores } },
    label: `Shrink ${node.name}`,
    signal: context.signal,
  });
  return { node: id, splats: stream.count, seconds: (performance.now() - startMs) / 1000, ...scores };
}

/** Puts fewer splats, refitted to look like a node's, in its place, and hides the node, as one undo step. */
export async function shrinkNode(workbench: Workbench, id: NodeId, options: ShrinkOptions): Promise<ShrinkReport> {
  const node = nodeById(workbench.scene, id);
  refuseWhileFitting(workbench, node);
  const { keep, steps } = { ...options };
  if (!(typeof keep === 'number' && keep > 0 && keep <= 1))
    throw new RangeError(`keep must be above 0 and at most 1, not ${keep}`);
  if (steps !== undefined && !(Number.isInteger(steps) && steps >= 0 && steps <= MAX_SHRINK_STEPS)) {
    throw new RangeError(`steps must be a whole number from 0 to ${MAX_SHRINK_STEPS}, not ${steps}`);
  }
  return workbench.jobs.run(`Shrinking ${node.name}`, (context) => shrink(workbench, id, { keep, steps }, context), {
    subject: node.name,
  });
}
