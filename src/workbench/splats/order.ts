/** Splat edits take a moment, and scripts need not wait for them. The calls that read splats wait here instead. */
import { currentScene } from '../../scene/scene-store.ts';
import { engineStore } from '../engine.ts';
import { trackWork } from '../idle.ts';
import { assetsResident } from '../residency.ts';

const underWay = new Set<Promise<unknown>>();

/** Makes later readers wait for `edit`, however it ends. */
export function trackSplatEdit<Result>(edit: Promise<Result>): Promise<Result> {
  const forget = (): void => void underWay.delete(edit);
  underWay.add(edit);
  edit.then(forget, forget);
  return trackWork(edit);
}

/** Resolves when the GPU, and each node's count and bounds, follow the document. */
export async function sceneApplied(): Promise<void> {
  for (let applied; applied !== currentScene();) {
    applied = currentScene();
    await assetsResident();
  }
}

/** Resolves when every splat edit that has been asked for so far is in the document and applied. */
export const splatEditsDone = (): Promise<void> => trackWork(Promise.allSettled(underWay).then(sceneApplied));

/** Straight after an Undo, the GPU may still hold edits that the document has lost. */
const hasSplatEdits = (): boolean =>
  underWay.size > 0 ||
  Boolean(engineStore.getState().engine?.edited.size) ||
  currentScene().nodes.some(({ splatEdits }) => splatEdits);

type Calls<Name extends string> = Record<Name, (...given: never[]) => Promise<unknown>>;

/** The named calls, each made to wait for the splat edits that came before it. Without any, a call starts at once. */
export function afterSplatEdits<Name extends string, Api extends Calls<Name>>(api: Api, names: readonly Name[]): Api {
  const waiting = names.map((name) => [
    name,
    (...given: never[]) => (hasSplatEdits() ? splatEditsDone().then(() => api[name](...given)) : api[name](...given)),
  ]);
  return { ...api, ...Object.fromEntries(waiting) };
}
