/** Splat edits take a moment, and scripts need not wait for them. The calls that read splats wait here instead. */
import { perWorkbench, type Workbench } from '../workbench.ts';

const editsUnderWay = perWorkbench(() => new Set<Promise<unknown>>());

/** Makes later readers wait for `edit`, however it ends. */
export function trackSplatEdit<Result>(workbench: Workbench, edit: Promise<Result>): Promise<Result> {
  const underWay = editsUnderWay(workbench);
  const forget = (): void => void underWay.delete(edit);
  underWay.add(edit);
  edit.then(forget, forget);
  return workbench.jobs.track(edit);
}

/** Resolves when every splat edit that has been asked for so far is in the document and applied. */
export const splatEditsDone = (workbench: Workbench): Promise<void> =>
  workbench.jobs.track(Promise.allSettled(editsUnderWay(workbench)).then(() => workbench.runtime.settled()));

const hasSplatEdits = (workbench: Workbench): boolean =>
  editsUnderWay(workbench).size > 0 ||
  workbench.runtime.liveEngine?.residency.edits.isEmpty === false ||
  workbench.scene.nodes.some(({ splatEdits }) => splatEdits);

type Calls<Name extends string> = Record<Name, (...given: never[]) => Promise<unknown>>;

/** The named calls, each made to wait for the splat edits that came before it. Without any, a call starts at once. */
export function afterSplatEdits<Name extends string, Api extends Calls<Name>>(
  workbench: Workbench,
  api: Api,
  names: readonly Name[],
): Api {
  const waiting = names.map((name) => [
    name,
    (...given: never[]) =>
      hasSplatEdits(workbench) ? splatEditsDone(workbench).then(() => api[name](...given)) : api[name](...given),
  ]);
  return { ...api, ...Object.fromEntries(waiting) };
}
