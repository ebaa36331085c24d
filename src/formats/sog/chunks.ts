/** The cells of a `lod-meta.json` as the chunks that a view chooses among. */
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { NO_FILE, type ChunkLevel, type SplatChunk, type SplatLevels } from '../../geometry/splats/splat-levels.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import { formatCount } from '../limits.ts';
import { refuse } from '../format-error.ts';
import { levelsOf, type Cell, type LevelTree } from './levels.ts';

/** A file is decoded into one page, whose arrays must each fit WebGPU's default 128 MiB a binding. */
export const MAX_FILE_SPLATS = 2 ** 22;
/** Every frame looks at each chunk. */
const MAX_CHUNKS = 250_000;
/** A chunk's levels are the bits of one word. */
const MAX_LEVELS = 30;
const CORE_MARGIN = 0.02;
const EVERYWHERE: bounds.Bounds = { min: [-1e30, -1e30, -1e30], max: [1e30, 1e30, 1e30] };

/** Any other tree can only be opened whole. */
export const isStreamable = ({ cells }: LevelTree): boolean =>
  cells.length <= MAX_CHUNKS &&
  cells.every(
    ({ bound, lods }) =>
      bound &&
      Object.keys(lods).length < MAX_LEVELS &&
      Object.values(lods).every(({ offset, count }) => offset + count <= MAX_FILE_SPLATS),
  );

/** Where a file states no error, it is the spacing of the splats. They lie on surfaces, and so share out their box's largest face. */
function guessedError(box: bounds.Bounds, count: number): number {
  const [, width, length] = bounds.size(box).toSorted((a, b) => a - b);
  return Math.sqrt((length * Math.max(width, length / 16)) / Math.max(1, count));
}

function chunkOf({ bound, core = bound, lods, errors }: Cell, numbers: readonly number[]): SplatChunk {
  const lastFilled = numbers.findLastIndex((number) => lods[number]?.count > 0);
  const levels: ChunkLevel[] = [];
  for (const [at, number] of numbers.entries()) {
    const { file, offset: first, count } = lods[number] ?? { file: NO_FILE, offset: 0, count: 0 };
    // Only the finest level, and one past the last that has splats, may be empty: any other would be a hole.
    if (count === 0 && at > 0 && at !== lastFilled + 1) continue;
    const stated = (count > 0 ? errors?.[number] : undefined) ?? guessedError(core!, count);
    const error = at === 0 ? 0 : Math.max(stated, 1.01 * levels.at(-1)!.error);
    levels.push({ file: count > 0 ? file : NO_FILE, first, count, error });
  }
  return { bounds: bound!, core: core!, levels };
}

/** The box that leaves out the chunks which hold the outermost splats. */
function coreOf(chunks: readonly SplatChunk[], count: number): bounds.Bounds {
  const edge = (side: 'min' | 'max', axis: number): number => {
    const inward = side === 'min' ? 1 : -1;
    const sorted = chunks.toSorted((a, b) => inward * (a.core[side][axis] - b.core[side][axis]));
    let passed = 0;
    return sorted.find(({ levels }) => (passed += levels[0].count) >= CORE_MARGIN * count)!.core[side][axis];
  };
  const corner = (side: 'min' | 'max'): Vec3 => [edge(side, 0), edge(side, 1), edge(side, 2)];
  return { min: corner('min'), max: corner('max') };
}

interface Facts {
  /** Gives the path among the asset's files for a name in the tree. */
  readonly pathOf: (name: string) => string;
  readonly shDegree: ShDegree;
  /** Of the far surroundings, which are drawn in every view. */
  readonly environmentCount: number;
}

export function splatLevelsOf(tree: LevelTree, { pathOf, shDegree, environmentCount }: Facts): SplatLevels {
  if (!isStreamable(tree)) {
    refuse(
      `it cannot be streamed: that needs a bound for each of at most ${formatCount(MAX_CHUNKS)} cells, and files of at most ${formatCount(MAX_FILE_SPLATS)} splats`,
    );
  }
  const numbers = levelsOf(tree).map(({ number }) => number);
  const chunks = tree.cells.map((cell) => chunkOf(cell, numbers));
  const inCells = chunks.reduce((sum, { levels }) => sum + levels[0].count, 0);
  if (inCells === 0) refuse('it holds no splats');
  const box = chunks.map(({ core }) => core).reduce(bounds.union);
  const coreBounds = tree.core ?? coreOf(chunks, inCells);
  const names = [...tree.filenames];
  if (tree.environment && environmentCount > 0) {
    const level = { file: names.push(tree.environment) - 1, first: 0, count: environmentCount, error: 0 };
    chunks.push({ bounds: EVERYWHERE, core: box, levels: [level] });
  }

  const counts = names.map(() => 0);
  for (const { file, first, count } of chunks.flatMap(({ levels }) => levels)) {
    if (file !== NO_FILE) counts[file] = Math.max(counts[file], first + count);
  }
  // Masks number the splats as `readSogLevels` yields them: the finest files in the order of the list.
  const finest = new Set(chunks.map(({ levels }) => levels[0].file));
  let end = 0;
  const files = names.map((name, file) => ({
    path: pathOf(name),
    count: counts[file],
    ...(finest.has(file) && { firstBit: (end += counts[file]) - counts[file] }),
  }));
  return { files, chunks, count: end, shDegree, bounds: box, coreBounds };
}
