import * as bounds from '../../geometry/maths/bounds.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { joinSelection } from '../../geometry/splats/select-mode.ts';
import { nodeInfo } from '../../runtime/node-bounds.ts';
import { Reaction } from '../../runtime/reaction.ts';
import { boundsOf } from '../../runtime/splats/present-splats.ts';
import { loadWholeIfFits } from '../../runtime/streaming/whole.ts';
import type { Workbench } from '../workbench.ts';
import { countTargets } from './counts.ts';
import { streamedTargets } from './edit-targets.ts';
import { currentAdjustment } from './edit.ts';
import { SelectionPaint } from './paint.ts';
import { testOf } from './region.ts';
import { findHits, viewportCamera } from './select.ts';
import { splatStore, type DraftSelection } from './store.ts';
import { StreamedPaint } from './streamed-paint.ts';
import { nodesInScope, readTargets, selectedCount } from './targets.ts';

export const SPLAT_DRAGS = { gizmo: { gesture: 'splat gizmo' }, color: { gesture: 'splat colour' } } as const;

const summarize = (workbench: Workbench): Promise<void> =>
  readTargets(workbench, {}, async (targets, engine) => {
    const { scene, splatSelection: selection } = workbench.history.getState();
    const [streamed, counts, ...boxes] = await Promise.all([
      streamedTargets(workbench),
      countTargets(workbench, targets, engine),
      ...targets.flatMap((target) => (target.selection ? boundsOf(engine, target, target.selection) : [])),
    ]);
    if (scene !== workbench.scene || selection !== workbench.history.getState().splatSelection) return;
    const selectionBounds = boxes.reduce(bounds.union, bounds.EMPTY);
    const inFiles = streamed.reduce((sum, { count }) => sum + count, 0);
    const left = streamed.reduce(
      (sum, { node, count }) => sum + (nodeInfo(workbench.runtime, node)?.splats ?? count),
      0,
    );
    const [hidden, locked] = (['hidden', 'locked'] as const).map((flag) =>
      streamed.reduce((sum, { edits }) => sum + masks.size(edits[flag]), 0),
    );
    const summary = {
      ...counts,
      splats: counts.splats + left,
      selected: counts.selected + selectedCount(streamed),
      deleted: counts.deleted + Math.max(0, inFiles - left - hidden),
      hidden: counts.hidden + hidden,
      locked: counts.locked + locked,
      streamed: streamed.length,
      revision: { scene, splatSelection: selection },
      objects: targets.length,
      selectionBounds,
      adjustment: currentAdjustment([...targets, ...streamed]),
    };
    splatStore(workbench).setState({ summary });
  });

/** A sphere or a box waits to be placed, so its splats are counted. A stroke is over too soon for that to be of use. */
function volumeDraft(workbench: Workbench): DraftSelection | undefined {
  const { draft } = splatStore(workbench).getState();
  return draft?.region.shape === 'sphere' || draft?.region.shape === 'box' ? draft : undefined;
}

const countDraft = (workbench: Workbench, { region, mode }: DraftSelection): Promise<number> =>
  readTargets(workbench, {}, async (targets, engine) => {
    const hits = await findHits(engine, targets, testOf(region, viewportCamera(workbench, engine)));
    return targets.reduce((sum, { selection }, at) => sum + masks.size(joinSelection(selection, hits[at], mode)), 0);
  });

/** Shows the selection in the viewport and keeps the summary current, until the function that it returns is called. */
export function beginSplatEditing(workbench: Workbench): () => void {
  const { runtime } = workbench;
  // A brush shows what it would select as it goes, which it can only do on an object that is whole.
  void workbench.jobs.alertOnFailure(loadWholeIfFits(runtime, nodesInScope(workbench)));
  const tinting = runtime.override((engine) => new StreamedPaint(workbench, engine));
  const painting = runtime.override((engine) => new SelectionPaint(workbench, engine));
  const summarizing = new Reaction(workbench.jobs, {
    sources: [workbench.history, workbench.session, splatStore(workbench)],
    inputs: () => [
      workbench.history.getState(),
      runtime.liveEngine,
      workbench.session.getState().assets,
      splatStore(workbench).getState().scope,
      workbench.session.getState().selectedNodes,
    ],
    async run() {
      // No figure but the one being dragged changes during a drag.
      const isDragged = Object.values(SPLAT_DRAGS).some(
        ({ gesture }) => gesture === workbench.history.getState().gesture,
      );
      if (!isDragged) await runtime.liveEngine?.unlessLost(summarize(workbench));
    },
  });
  const counting = new Reaction(workbench.jobs, {
    sources: [splatStore(workbench)],
    inputs: () => [volumeDraft(workbench), splatStore(workbench).getState().summary],
    async run() {
      const draft = volumeDraft(workbench);
      // Counting the splats of a streamed object would fetch them all.
      const canCount = draft && splatStore(workbench).getState().summary.streamed === 0;
      const inDraft = canCount ? await runtime.liveEngine?.unlessLost(countDraft(workbench, draft)) : undefined;
      splatStore(workbench).setState({ inDraft });
    },
  });
  return () => {
    counting.stop();
    painting.end();
    tinting.end();
    summarizing.stop();
    splatStore(workbench).setState({ floaters: undefined, inDraft: undefined, tinted: true });
  };
}
