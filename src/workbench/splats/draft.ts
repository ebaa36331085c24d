import type { Workbench } from '../workbench.ts';
import { selectSplats } from './select.ts';
import { splatStore, type DraftSelection } from './store.ts';

export function showDraft(workbench: Workbench, draft: DraftSelection | undefined): void {
  if (draft !== splatStore(workbench).getState().draft) splatStore(workbench).setState({ draft });
}

/** Selects what a draft shows. The draft stays in view until then, so that nothing flickers. */
export async function commitDraft(workbench: Workbench, finished: DraftSelection): Promise<void> {
  showDraft(workbench, finished);
  try {
    await selectSplats(workbench, finished.region, finished);
  } finally {
    if (splatStore(workbench).getState().draft === finished) showDraft(workbench, undefined);
  }
}
