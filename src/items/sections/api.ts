import type { Patch } from '../../scene/edits.ts';
import type { ItemId } from '../../scene/items.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { addSection, setSection } from './actions.ts';

/** Section planes. */
export interface SectionsApi {
  /** Adds a section plane, and returns its id. It cuts away the side that its normal points to. */
  addSection(settings?: Patch<'sections'>): ItemId;
  /** Changes any of a section plane's settings. */
  setSection(id: ItemId, settings: Patch<'sections'>): void;
}

declare module '../../workbench/api/item-apis.ts' {
  interface ItemApis extends SectionsApi {}
}

export const api = (workbench: Workbench): SectionsApi => ({
  addSection: (given) => addSection(workbench, given),
  setSection: (id, patch) => setSection(workbench, id, patch),
});
