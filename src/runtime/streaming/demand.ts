/** From the chunks in view to the files to fetch, and their order. */
import { FRAME_BYTES_PER_SPLAT, type Budget } from './budget.ts';
import { chooseLevels, NO_LEVEL, splatsIn, type Choice } from './choose-levels.ts';
import { bytesOf, type Demand } from './file-loader.ts';
import type { StreamedFile } from './streamed-asset.ts';
import { levelsWhere, type Sighting } from './streamed-node.ts';

export interface Plan extends Demand {
  /** Those of the queue without which the view is not sharp. */
  readonly lacking: readonly StreamedFile[];
  readonly isLimited: boolean;
}

/** The coarsest files stay on the GPU while they take no more than this share of its budget. */
const BASE_SHARE = 1 / 3;
/** On a long way to its level, a chunk stops at every third. That costs a seventh more bytes. */
const LEVELS_PER_STOP = 3;
/** A chunk that shows nothing counts as this many pixels wrong, so that it comes before any that is merely coarse. */
const HOLE_PX = 1e9;

function filesOf(sightings: readonly Sighting[], levels: Int8Array, base: readonly StreamedFile[]): Set<StreamedFile> {
  const files = new Set(base);
  let last: StreamedFile | undefined;
  sightings.forEach(({ stream, chunk }, at) => {
    const file = levels[at] === NO_LEVEL ? undefined : stream.fileOf(chunk, levels[at]);
    if (file && file !== last) files.add((last = file));
  });
  return files;
}

/** Where even the coarsest levels of the chunks in view would not fit in memory, the least of them are left out. */
export function affordable(sightings: readonly Sighting[], { utmostBytes }: Budget): readonly Sighting[] {
  const bytesFor = (some: readonly Sighting[]): number => {
    const levels = new Int8Array(some.length).map((_, at) => some[at].levels.length - 1);
    return bytesOf(filesOf(some, levels, [])) + FRAME_BYTES_PER_SPLAT * splatsIn(some, levels);
  };
  if (bytesFor(sightings) <= utmostBytes) return sightings;
  let kept = sightings.toSorted((a, b) => b.pxPerUnit - a.pxPerUnit);
  while (kept.length > 1 && bytesFor(kept) > utmostBytes) kept = kept.slice(0, Math.floor(0.9 * kept.length));
  return kept;
}

/** The best levels among those that are on the GPU. */
export const drawable = (sightings: readonly Sighting[], splats: number): Choice =>
  chooseLevels(
    sightings,
    new Int32Array(sightings.map((each) => levelsWhere(each, (file) => each.stream.canDraw(file)))),
    (levels) => splatsIn(sightings, levels) <= splats,
  );

/** `baseFiles` are those of all objects that are shown, in view or not. `present` is what `drawable` gave. */
export function planFor(
  sightings: readonly Sighting[],
  present: Choice,
  baseFiles: readonly StreamedFile[],
  budget: Budget,
): Plan {
  const base = bytesOf(baseFiles) <= BASE_SHARE * budget.bytes ? baseFiles : [];
  const usable = new Int32Array(sightings.map((each) => levelsWhere(each, (file) => !file?.failure)));
  const { levels, isLimited } = chooseLevels(
    sightings,
    usable,
    (tried) => splatsIn(sightings, tried) <= budget.splats && bytesOf(filesOf(sightings, tried, base)) <= budget.bytes,
  );

  const gains = new Map<StreamedFile, number>();
  const lacking = new Set<StreamedFile>();
  sightings.forEach(({ stream, chunk, levels: own, weight, pxPerUnit }, at) => {
    const [goal, now] = [levels[at], present.levels[at]];
    // A finer level serves as well, unless it takes splats that another chunk needs.
    if (goal === NO_LEVEL || (now !== NO_LEVEL && now <= goal && !present.isLimited)) return;
    const ask = (level: number, errorPx: number): StreamedFile | undefined => {
      const file = stream.fileOf(chunk, level);
      if (!file || file.unpacked || file.failure) return undefined;
      gains.set(file, (gains.get(file) ?? 0) + weight * Math.max(0, errorPx - own[level].error * pxPerUnit));
      return file;
    };
    const from = now === NO_LEVEL ? own.length - 1 : now;
    if (now === NO_LEVEL) ask(31 - Math.clz32(usable[at]), HOLE_PX);
    const stop = LEVELS_PER_STOP * Math.floor((from - 2) / LEVELS_PER_STOP);
    if (stop >= goal + 2) ask(stop, own[from].error * pxPerUnit);
    const file = ask(goal, own[from].error * pxPerUnit);
    if (file) lacking.add(file);
  });
  for (const file of base) if (!file.unpacked && !file.failure && !gains.has(file)) gains.set(file, 0);
  const worth = (file: StreamedFile): number => gains.get(file)! / file.downloadBytes;
  const wanted = filesOf(sightings, levels, base);
  return {
    queue: [...gains.keys()].sort((a, b) => worth(b) - worth(a)),
    wanted,
    lacking: [...lacking],
    isLimited,
    bytes: Math.max(budget.bytes, bytesOf(wanted)),
  };
}
