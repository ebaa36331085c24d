import type { Patch } from '../../scene/edits.ts';
import type { ItemId } from '../../scene/items.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import { addLight, setLight } from './actions.ts';
import type { SceneLight } from './kind.ts';

/** Lights. */
export interface LightsApi {
  /** Adds a light, and returns its id. A light shines along its own -Z. */
  addLight(kind: SceneLight['kind'], settings?: Patch<'lights'>): ItemId;
  /** Changes any of a light's settings. */
  setLight(id: ItemId, settings: Patch<'lights'>): void;
}

declare module '../../workbench/api/item-apis.ts' {
  interface ItemApis extends LightsApi {}
}

export const api = (workbench: Workbench): LightsApi => ({
  addLight: (kind, given) => addLight(workbench, kind, given),
  setLight: (id, patch) => setLight(workbench, id, patch),
});
