import { difference, type Difference } from '../../scene/difference.ts';
import type { SceneDocument } from '../../scene/document.ts';
import { parseDocument } from '../../scene/parse.ts';
import { whileOpening } from '../opening.ts';
import type { Workbench } from '../workbench.ts';
import { currentAutosave } from './autosave.ts';
import { currentDocument } from './document.ts';

export interface EarlierState {
  readonly id: string;
  /** When a change ended it, in milliseconds since 1970. */
  readonly endedAt: number;
  /** That change, such as `“bust.obj” was removed`. */
  readonly change: string;
  /** The names of the items that have been removed, added and changed between then and now. */
  readonly since: Omit<Difference, 'losesWork'>;
}

/** Returns undefined for one that a newer Tessera wrote, which is left as it is. */
function readable(json: unknown): SceneDocument | undefined {
  try {
    return parseDocument(json);
  } catch {
    return undefined;
  }
}

/** Those of the open scene that differ from the present, the latest first, up to `most`. */
export async function earlierStates(workbench: Workbench, most = Infinity): Promise<EarlierState[]> {
  const autosave = currentAutosave(workbench);
  await autosave.flush();
  const { saved, sceneId } = autosave;
  if (sceneId === undefined) return [];
  const [present, listed] = [await currentDocument(workbench), [] as EarlierState[]];
  for (const { id, endedAt, change } of await saved.states(sceneId)) {
    if (listed.length === most) break;
    const document = readable(await saved.stateDocument(sceneId, id));
    const differs = document && difference(document, present);
    if (!differs) continue;
    const { losesWork: _, ...since } = differs;
    listed.push({ id, endedAt, change, since });
  }
  return listed;
}

/** Puts the scene back as it was, in one undo step. The present becomes an earlier state itself. */
export function goBackTo(workbench: Workbench, state: string): Promise<void> {
  const goBack = async (): Promise<void> => {
    const autosave = currentAutosave(workbench);
    const document = autosave.sceneId && (await autosave.saved.stateDocument(autosave.sceneId, state));
    if (!document) throw new Error(`This scene has no earlier state with the id "${state}".`);
    await autosave.goBack(document);
  };
  return workbench.jobs.track(whileOpening(workbench, goBack));
}

export const deleteEarlierStates = (workbench: Workbench): Promise<void> => currentAutosave(workbench).deleteStates();
