import type { Patch } from '../../scene/edits.ts';
import type { ItemId } from '../../scene/items.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { addLight, setLight } from './actions.ts';
import type { SceneLight } from './kind.ts';

export interface LightsApi {
  addLight(kind: SceneLight['kind'], settings?: Patch<'lights'>): ItemId;
  setLight(id: ItemId, settings: Patch<'lights'>): void;
}

declare module '../../workbench/api/item-apis.ts' {
  interface ItemApis extends LightsApi {}
}

export const api = (workbench: Workbench): LightsApi => ({
  addLight: (kind, given) => addLight(workbench, kind, given),
  setLight: (id, patch) => setLight(workbench, id, patch),
});
