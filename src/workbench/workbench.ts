import type { StoreApi } from 'zustand/vanilla';
import { onceForEach } from '../geometry/work/once-for-each.ts';
import type { Jobs } from '../runtime/jobs.ts';
import { SceneRuntime } from '../runtime/scene-runtime.ts';
import type { Scene } from '../scene/document.ts';
import type { SceneHistory } from '../scene/history.ts';
import type { AssetLibrary } from '../storage/assets.ts';
import { FIRST_SESSION, type SessionState } from './session.ts';

/**
 * What every action is given: the scene with its history, the session, the files, the jobs, and the runtime that draws
 * them. It does nothing by itself until `startWorkbench` is called.
 */
export class Workbench {
  readonly history: SceneHistory;
  readonly session: StoreApi<SessionState>;
  readonly files: AssetLibrary;
  readonly runtime: SceneRuntime;
  readonly jobs: Jobs;

  /** It adds the editor's keys to the runtime's session. */
  constructor(runtime = new SceneRuntime()) {
    this.runtime = runtime;
    ({ history: this.history, files: this.files, jobs: this.jobs } = runtime);
    this.session = runtime.session as StoreApi<SessionState>;
    this.session.setState({ ...FIRST_SESSION, ...runtime.session.getState() });
  }

  get scene(): Scene {
    return this.runtime.scene;
  }
}

/** An action that has been given its workbench. */
export type Bound<Action> = Action extends (workbench: Workbench, ...given: infer Given) => infer Result
  ? (...given: Given) => Result
  : never;

/**
 * Declares state that a topic keeps for each workbench. It is made when it is first asked for, so a topic that loads on
 * demand costs nothing until then.
 *
 * ```ts
 * const queueOf = perWorkbench(() => pLimit(1));
 * await queueOf(workbench)(work);
 * ```
 */
export const perWorkbench = <State>(create: (workbench: Workbench) => State): ((workbench: Workbench) => State) =>
  onceForEach(create);
