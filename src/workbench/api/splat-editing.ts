import type * as actions from '../splats/actions.ts';
import { sceneApplied, trackSplatEdit } from '../splats/order.ts';

/** Selecting and editing splats, described in docs/editing-splats.md. */
export type SplatEditingApi = typeof actions;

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
  (name: keyof SplatEditingApi) =>
  (...given: unknown[]): Promise<unknown> =>
    trackSplatEdit(
      import('../splats/actions.ts').then(async (loaded) => {
        const result: unknown = await Reflect.apply(loaded[name], undefined, given);
        await sceneApplied();
        return result;
      }),
    );

export const splatEditingApi = Object.fromEntries(NAMES.map((name) => [name, lazily(name)])) as unknown as Pick<
  SplatEditingApi,
  (typeof NAMES)[number]
>;
