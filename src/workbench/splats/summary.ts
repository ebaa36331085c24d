import { createStore } from 'zustand/vanilla';
import * as bounds from '../../geometry/maths/bounds.ts';
import { NO_ADJUSTMENT, type ColorAdjustment } from '../../geometry/splats/splat-edits.ts';
import type { Scene } from '../../scene/document.ts';
import { currentScene, sceneStore } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { engineStore } from '../engine.ts';
import { Follower } from '../follower.ts';
import { countTargets, type SplatCounts } from './counts.ts';
import { currentAdjustment } from './edit.ts';
import { boundsOf } from './models.ts';
import { splatSelectionStore } from './selection.ts';
import { readTargets } from './targets.ts';

/** What the page shows of the splats being edited. */
export interface SplatSummary extends SplatCounts {
  /** The one that it describes. */
  readonly scene?: Scene;
  readonly objects: number;
  readonly selectionBounds: bounds.Bounds;
  readonly adjustment: ColorAdjustment;
}

export const splatSummaryStore = createStore<SplatSummary>(() => ({
  splats: 0,
  selected: 0,
  deleted: 0,
  hidden: 0,
  locked: 0,
  objects: 0,
  selectionBounds: bounds.EMPTY,
  adjustment: NO_ADJUSTMENT,
}));

export const SPLAT_DRAGS = { gizmo: { gesture: 'splat gizmo' }, color: { gesture: 'splat colour' } } as const;

const summarize = (): Promise<void> =>
  readTargets({}, async (targets, engine) => {
    const scene = currentScene();
    const [counts, ...boxes] = await Promise.all([
      countTargets(targets, engine),
      ...targets.flatMap((target) => (target.selection ? boundsOf(engine, target, target.selection) : [])),
    ]);
    if (scene !== currentScene()) return;
    const selectionBounds = boxes.reduce(bounds.union, bounds.EMPTY);
    splatSummaryStore.setState({
      ...counts,
      scene,
      objects: targets.length,
      selectionBounds,
      adjustment: currentAdjustment(targets),
    });
  });

const follower = new Follower(async () => {
  // No figure but the one being dragged changes during a drag.
  if (!Object.values(SPLAT_DRAGS).some(({ gesture }) => gesture === sceneStore.getState().gesture))
    await engineStore.getState().engine?.unlessLost(summarize());
});

/** Shows the selection in the viewport and keeps the summary current, until the function that it returns is called. */
export function beginSplatEditing(): () => void {
  const refresh = (): void => follower.request();
  const subscriptions = [
    sceneStore.subscribe(refresh),
    engineStore.subscribe(refresh),
    splatSelectionStore.subscribe((now, before) => now.scope !== before.scope && refresh()),
    sessionStore.subscribe((now, before) => now.selection !== before.selection && refresh()),
  ];
  splatSelectionStore.setState({ editing: true });
  refresh();
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    splatSelectionStore.setState({ editing: false, floaters: undefined, tinted: true });
  };
}
