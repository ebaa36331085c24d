import { create } from 'zustand';
import type { ItemId } from '../scene/items.ts';
import type { Pick } from '../workbench/rays/pick.ts';

interface PageState {
  /** The row whose name is being typed. */
  readonly renaming?: ItemId;
  /** Where the context menu is open, in the window. */
  readonly menuAt?: { readonly x: number; readonly y: number };
  /** Where a note is being written. */
  readonly newNote?: Pick;
  readonly showsShortcuts: boolean;
  readonly sideTab: 'Scene' | 'Cameras' | 'History';
}

/** What commands open in other parts of the page. */
export const usePage = create<PageState>(() => ({ showsShortcuts: false, sideTab: 'Scene' }));
