import type { ItemId } from '../../scene/items.ts';
import type { Anchor } from '../../scene/schema/anchor.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { addNote, setNote, type NotePatch } from './actions.ts';

/** Notes. */
export interface NotesApi {
  /**
   * Pins a note to a point in world space, and returns its id. The note follows the object and the part that `at`
   * names, as `pick` gives them. Without a `node`, it stays where it is.
   */
  addNote(at: Anchor, text: string): ItemId;
  /** Changes a note's text, or any of its title, text and camera. */
  setNote(id: ItemId, change: string | NotePatch): void;
}

declare module '../../workbench/api/item-apis.ts' {
  interface ItemApis extends NotesApi {}
}

export const api = (workbench: Workbench): NotesApi => ({
  addNote: (at, text) => addNote(workbench, at, text),
  setNote: (id, change) => setNote(workbench, id, typeof change === 'string' ? { text: change } : change),
});
