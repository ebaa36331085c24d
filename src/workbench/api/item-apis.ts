import type { Workbench } from '../workbench.ts';

/** The script calls of all kinds of item. Each kind's `api.ts` adds its own to this interface. */
export interface ItemApis {}

const APIS = import.meta.glob<(workbench: Workbench) => Partial<ItemApis>>('../../items/*/api.ts', {
  eager: true,
  import: 'api',
});

export const itemApis = (workbench: Workbench): ItemApis =>
  Object.assign({}, ...Object.values(APIS).map((api) => api(workbench))) as ItemApis;
