/** The order in which one scene gives way to another. */
import { perWorkbench, type Workbench } from './workbench.ts';

/** Calls `check`, which may refuse, once the scene is saved or has failed to be. */
export type LeaveListener = (check?: () => void) => Promise<void>;

const openingOf = perWorkbench(() => ({
  last: Promise.resolve() as Promise<unknown>,
  listeners: new Set<LeaveListener>(),
}));

/** Resolves when no document is on its way in. */
export const documentOpened = (workbench: Workbench): Promise<unknown> => openingOf(workbench).last;

/** Runs `work`, which replaces the scene, after any earlier such work. Imports wait for it. */
export function whileOpening<Result>(workbench: Workbench, work: () => Promise<Result>): Promise<Result> {
  const opening = openingOf(workbench);
  const result = opening.last.then(work);
  opening.last = result.catch(() => undefined);
  return result;
}

/** `listener` is awaited whenever the scene is about to give way to another. */
export function onLeavingScene(workbench: Workbench, listener: LeaveListener): void {
  openingOf(workbench).listeners.add(listener);
}

export async function leaveScene(workbench: Workbench, check?: () => void): Promise<void> {
  for (const listener of openingOf(workbench).listeners) await listener(check);
}
