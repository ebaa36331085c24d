import * as bounds from '../../geometry/maths/bounds.ts';
import { Reaction } from '../../runtime/reaction.ts';
import { boundsOf } from '../../runtime/splats/present-splats.ts';
import type { Workbench } from '../workbench.ts';
import { countTargets } from './counts.ts';
import { currentAdjustment } from './edit.ts';
import { SelectionPaint } from './paint.ts';
import { splatStore } from './store.ts';
import { readTargets } from './targets.ts';

export const SPLAT_DRAGS = { gizmo: { gesture: 'splat gizmo' }, color: { gesture: 'splat colour' } } as const;

const summarize = (workbench: Workbench): Promise<void> =>
  readTargets(workbench, {}, async (targets, engine) => {
    const { scene, splatSelection: selection } = workbench.history.getState();
    const [counts, ...boxes] = await Promise.all([
      countTargets(workbench, targets, engine),
      ...targets.flatMap((target) => (target.selection ? boundsOf(engine, target, target.selection) : [])),
    ]);
    if (scene !== workbench.scene || selection !== workbench.history.getState().splatSelection) return;
    const selectionBounds = boxes.reduce(bounds.union, bounds.EMPTY);
    const summary = {
      ...counts,
      revision: { scene, splatSelection: selection },
      objects: targets.length,
      selectionBounds,
      adjustment: currentAdjustment(targets),
    };
    splatStore(workbench).setState({ summary });
  });

/** Shows the selection in the viewport and keeps the summary current, until the function that it returns is called. */
export function beginSplatEditing(workbench: Workbench): () => void {
  const { runtime } = workbench;
  const painting = runtime.override((engine) => new SelectionPaint(workbench, engine));
  const summarizing = new Reaction(workbench.jobs, {
    sources: [workbench.history, workbench.session, splatStore(workbench)],
    inputs: () => [
      workbench.history.getState(),
      runtime.liveEngine,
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
  return () => {
    painting.end();
    summarizing.stop();
    splatStore(workbench).setState({ floaters: undefined, tinted: true });
  };
}
