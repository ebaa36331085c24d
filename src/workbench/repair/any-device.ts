import type { Engine } from '../../runtime/engine.ts';
import type { Workbench } from '../workbench.ts';

/** Work that loses its device starts again on the next. */
export async function onAnyDevice<Result extends object>(
  workbench: Workbench,
  signal: AbortSignal,
  work: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const engine = await workbench.runtime.engine();
    const result = await engine.unlessLost(work(engine));
    if (result) return result;
    signal.throwIfAborted();
  }
}
