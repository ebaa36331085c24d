import type { Patch } from '../../scene/edits.ts';
import type { ItemId } from '../../scene/items.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { addSection, setSection } from './actions.ts';

export interface SectionsApi {
  addSection(settings?: Patch<'sections'>): ItemId;
  setSection(id: ItemId, settings: Patch<'sections'>): void;
}

declare module '../../workbench/api/item-apis.ts' {
  interface ItemApis extends SectionsApi {}
}

export const api = (workbench: Workbench): SectionsApi => ({
  addSection: (given) => addSection(workbench, given),
  setSection: (id, patch) => setSection(workbench, id, patch),
});
