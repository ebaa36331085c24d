import { createStore } from 'zustand/vanilla';
import type { SceneNode } from '../../scene/document.ts';
import { findIn } from '../../scene/items.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';

export const PRINT_MAPS = ['overhangs', 'walls'] as const;

export type PrintMapKind = (typeof PRINT_MAPS)[number];

/** In degrees from upright: about what a printer manages without supports. */
export const USUAL_OVERHANG = 45;

export interface PrintMapFigures {
  /** In degrees from upright for overhangs, and in millimetres for walls. */
  readonly limit: number;
  /** The area beyond the limit, in square millimetres. `share` is its share of the whole surface. */
  readonly area: number;
  readonly share: number;
  /** The steepest overhang or the thinnest wall, if any is beyond the limit. */
  readonly worst: number | undefined;
}

export interface ShownMap {
  /** As it was measured. */
  readonly node: SceneNode;
  readonly kind: PrintMapKind;
  /** Absent while it is being measured. */
  readonly figures?: PrintMapFigures;
  /** Aborting it ends the map. */
  readonly life: AbortController;
}

/** All that a map depends on. It holds wherever the object is moved to. */
export const mapKeyOf = ({ asset, rotation, scale, parts, explode, visible }: SceneNode): string =>
  JSON.stringify([asset, rotation, scale, parts, explode, visible]);

/** The map that the viewport shows. It ends as soon as it stops being true. */
export const printMapStore = perWorkbench((workbench) => {
  const store = createStore<{ readonly shown?: ShownMap }>(() => ({}));
  workbench.history.subscribe(({ scene }) => {
    const { shown } = store.getState();
    const now = shown && findIn(scene, 'nodes', shown.node.id);
    if (shown && now !== shown.node && (!now || mapKeyOf(now) !== mapKeyOf(shown.node))) shown.life.abort();
  });
  return store;
});

export const endPrintMap = (workbench: Workbench): void => printMapStore(workbench).getState().shown?.life.abort();
