import { anchorAt } from '../../scene/anchors.ts';
import { newId } from '../../scene/document.ts';
import { addItems, updateItem } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import type { ItemId } from '../../scene/items.ts';
import type { Anchor } from '../../scene/schema/anchor.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import type { Note } from './kind.ts';

/** `at` is a point of the world, and the object and the part that the note is to follow, as `pick` gives them. */
export function addNote(workbench: Workbench, at: Anchor, text: string, options?: EditOptions): ItemId {
  const id = newId();
  workbench.history.edit('Add a note', addItems('notes', [{ id, at: anchorAt(workbench.runtime, at), text }]), options);
  return id;
}

export type NotePatch = Partial<Pick<Note, 'title' | 'text' | 'camera'>>;

export function setNote(workbench: Workbench, id: ItemId, patch: NotePatch, options?: EditOptions): void {
  workbench.history.edit('Change a note', updateItem('notes', id, patch), options);
}
