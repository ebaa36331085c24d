import { createStore } from 'zustand/vanilla';
import type { DeviationFigures, DeviationLimits } from '../../geometry/compare/deviation.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { Scene, SceneNode } from '../../scene/document.ts';
import { findIn } from '../../scene/items.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import type { MeasuredSurface } from './measure-surface.ts';

/** What was measured, as it stood then. */
export interface Survey {
  readonly node: SceneNode;
  readonly reference: SceneNode;
  readonly referenceIsMesh: boolean;
  /** In the world. */
  readonly measured: MeasuredSurface;
}

export interface ShownDeviation {
  readonly survey: Survey;
  readonly limits: DeviationLimits;
  readonly figures: DeviationFigures;
  readonly painted: Model;
}

const shapeOf = ({ asset, position, rotation, scale, parts, explode, splatEdits }: SceneNode): string =>
  JSON.stringify([asset, position, rotation, scale, parts, explode, splatEdits]);

/** Whether both objects still have the shape and the place that were measured. */
export const stillHolds = (scene: Scene, { node, reference }: Survey): boolean =>
  [node, reference].every((then) => {
    const now = findIn(scene, 'nodes', then.id);
    return now === then || (!!now && shapeOf(now) === shapeOf(then));
  });

/** The deviation that the viewport shows. It ends as soon as it stops being true. */
export const deviationStore = perWorkbench((workbench) => {
  const store = createStore<{ readonly shown?: ShownDeviation }>(() => ({}));
  workbench.history.subscribe(({ scene }) => {
    const { shown } = store.getState();
    if (shown && !stillHolds(scene, shown.survey)) store.setState({ shown: undefined });
  });
  return store;
});

export const endDeviation = (workbench: Workbench): void => deviationStore(workbench).setState({ shown: undefined });

export function shownDeviation(workbench: Workbench): ShownDeviation {
  const { shown } = deviationStore(workbench).getState();
  if (!shown) throw new Error('No deviation is on show. Measure one first.');
  return shown;
}
