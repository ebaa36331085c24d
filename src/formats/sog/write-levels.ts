/** Writes `lod-meta.json` as PlayCanvas reads it. `core`, `errors` and `shDegree` are Tessera's own, and others pass them over. */
import * as bounds from '../../geometry/maths/bounds.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { LeafContent } from '../../geometry/splats/cells.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';

export const LEVELS_ENTRY = 'lod-meta.json';

const MOST_LEVELS = 24;

/** What `areLevelShares` asks for, in words. */
export const LEVEL_SHARES = `fewer than ${MOST_LEVELS} numbers between 1 and 0, each below the one before`;

export const areLevelShares = (shares: readonly number[]): boolean =>
  shares.length < MOST_LEVELS && shares.every((share, at) => share > 0 && share < (shares[at - 1] ?? 1));

/** Where a leaf's splats of one level are. */
export interface LeafRun extends LeafContent {
  /** Among the scene's `filenames`. */
  readonly file: number;
  readonly offset: number;
}

/** A leaf is its runs, from the finest level. */
export type LevelTree = { readonly runs: readonly LeafRun[] } | { readonly children: readonly LevelTree[] };

export interface LevelsDescription {
  readonly tree: LevelTree;
  readonly filenames: readonly string[];
  readonly core: bounds.Bounds;
  readonly shDegree: ShDegree;
  readonly antialiased?: boolean;
}

/** A level counts as at least this much coarser than the one before, by the size of its splats. */
const LEAST_GROWTH = 1.1;

export const sogPathOf = (level: number, part: number, name = 'meta.json'): string => `${level}_${part}/${name}`;

/** The blur that would turn the finest splats into those of each level, as two standard deviations. */
function errorsOf(runs: readonly LeafRun[]): number[] {
  const finest = runs[0].splatSize;
  let size = finest;
  return runs.map(({ splatSize }, level) => {
    if (level > 0) size = Math.max(splatSize, LEAST_GROWTH * size);
    return Number((2 * Math.sqrt(size ** 2 - finest ** 2)).toPrecision(3));
  });
}

/** To seven digits, and never smaller. */
function rounded({ min, max }: bounds.Bounds): bounds.Bounds {
  const outwards = (corner: bounds.Bounds['min'], sign: number): bounds.Bounds['min'] => {
    const [x, y, z] = corner.map((value) => Number((value + sign * 1e-6 * Math.abs(value)).toPrecision(7)));
    return [x, y, z];
  };
  return { min: outwards(min, -1), max: outwards(max, 1) };
}

const runsIn = (tree: LevelTree): (readonly LeafRun[])[] =>
  'runs' in tree ? [tree.runs] : tree.children.flatMap(runsIn);

/** Returns undefined if it has no splats at any level. */
function nodeOf(tree: LevelTree): { bound: bounds.Bounds; [field: string]: unknown } | undefined {
  if ('children' in tree) {
    const children = tree.children.flatMap((child) => nodeOf(child) ?? []);
    return children.length > 1
      ? { bound: children.map(({ bound }) => bound).reduce(bounds.union), children }
      : children[0];
  }
  const { runs } = tree;
  const finest = runs.find(({ count }) => count > 0);
  if (!finest) return undefined;
  return {
    bound: rounded(runs.map(({ core }) => core).reduce(bounds.union, finest.bound)),
    core: rounded(finest.core),
    lods: Object.fromEntries(runs.map(({ file, offset, count }, level) => [level, { file, offset, count }])),
    errors: errorsOf(runs),
  };
}

export function describeLevels({ tree, filenames, core, shDegree, antialiased }: LevelsDescription): SourceFile {
  const leaves = runsIn(tree);
  const counts = leaves[0].map((_, level) => leaves.reduce((sum, runs) => sum + runs[level].count, 0));
  const json = {
    asset: { generator: 'Tessera' },
    model: antialiased ? 'antialiased' : undefined,
    counts,
    lodLevels: counts.length,
    shDegree,
    core: rounded(core),
    filenames,
    tree: nodeOf(tree),
  };
  return { path: LEVELS_ENTRY, blob: new Blob([JSON.stringify(json)]) };
}
