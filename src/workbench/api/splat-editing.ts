import type * as actions from '../splats/actions.ts';
import { trackSplatEdit } from '../splats/order.ts';
import type { Bound, Workbench } from '../workbench.ts';

/** Selecting and editing splats, described in docs/editing-splats.md. */
export type SplatEditingApi = { [Name in keyof typeof actions]: Bound<(typeof actions)[Name]> };

const NAMES = [
  'selectSplats',
  'deselectSplats',
  'invertSplatSelection',
  'growSplatSelection',
  'splatHistogram',
  'splatColorAt',
  'splatCounts',
  'deleteSplats',
  'restoreSplats',
  'hideSplats',
  'unhideSplats',
  'lockSplats',
  'unlockSplats',
  'cropSplats',
  'transformSplats',
  'adjustSplatColor',
  'duplicateSplats',
  'separateSplats',
  'mergeSplats',
  'previewFloaters',
  'endFloaterPreview',
  'removeFloaters',
  'levelGround',
  'setScale',
] as const satisfies readonly (keyof SplatEditingApi)[];

/** It resolves only once the edit is applied, so that `nodes()` straight after it gives the new figures. */
const lazily =
  (workbench: Workbench, name: keyof SplatEditingApi) =>
  (...given: unknown[]): Promise<unknown> =>
    trackSplatEdit(
      workbench,
      import('../splats/actions.ts').then(async (loaded) => {
        const result: unknown = await Reflect.apply(loaded[name], undefined, [workbench, ...given]);
        await workbench.runtime.settled();
        return result;
      }),
    );

export const splatEditingApi = (workbench: Workbench): SplatEditingApi =>
  Object.fromEntries(NAMES.map((name) => [name, lazily(workbench, name)])) as unknown as SplatEditingApi;
