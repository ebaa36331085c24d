import type * as actions from '../splats/actions.ts';
import { trackWork } from '../idle.ts';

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

const lazily =
  (name: keyof SplatEditingApi) =>
  (...given: unknown[]): Promise<unknown> =>
    trackWork(
      import('../splats/actions.ts').then((loaded) => Reflect.apply(loaded[name], undefined, given) as unknown),
    );

export const splatEditingApi = Object.fromEntries(NAMES.map((name) => [name, lazily(name)])) as unknown as Pick<
  SplatEditingApi,
  (typeof NAMES)[number]
>;
