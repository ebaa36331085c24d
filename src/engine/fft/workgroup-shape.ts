import { balancedFactors } from './factors.ts';
import { COMPLEX_BYTES } from './problem.ts';

/** Choices that change a plan's speed and never its result. */
export interface FftTuning {
  /** Larger butterflies need fewer exchanges, but more registers and more code. */
  readonly maxRadix: number;
  /** Short transforms share a workgroup until it has about this many invocations. */
  readonly targetInvocations: number;
  readonly maxInvocations: number;
  readonly maxWorkgroupBytes: number;
  /** How many neighbouring columns a workgroup takes: 16 are one cache line. A power of two. */
  readonly columnTile: number;
  /** A column too long for even this tile takes another pass: 4 are one memory sector. A power of two. */
  readonly minColumnTile: number;
}

/** One round of butterflies over the lines of a workgroup. */
export interface Stage {
  readonly radix: number;
  /** The length of the transforms that earlier stages have finished. */
  readonly done: number;
  /** Unused elements after each block that this stage writes to workgroup memory. */
  readonly padding: number;
}

/** How a workgroup transforms its lines. */
export interface WorkgroupShape {
  readonly stages: readonly Stage[];
  /** Lines per workgroup. */
  readonly tile: number;
  readonly invocations: number;
  /** Elements of workgroup memory from one line to the next. */
  readonly pitch: number;
}

/** Workgroup memory serves this many complex numbers at once, if they are in different banks. */
const BANKS = 16;

/** A single butterfly needs no workgroup memory. */
export function longestLine({ maxRadix, maxWorkgroupBytes, minColumnTile }: FftTuning, tiled: boolean): number {
  return Math.max(maxRadix, Math.floor(maxWorkgroupBytes / COMPLEX_BYTES / (tiled ? minColumnTile : 1)));
}

/** Invocations do several small butterflies where that keeps all of them busy in every stage, and otherwise one each. */
function invocationsPerLine(length: number, radices: readonly number[]): number {
  return length / (radices.every((radix) => radices[0] % radix === 0) ? radices[0] : Math.min(...radices));
}

/** For `lineCount` lines of at most `longestLine`. They are `tiled` if memory is read or written across them. */
export function shapeWorkgroup(length: number, lineCount: number, tiled: boolean, tuning: FftTuning): WorkgroupShape {
  const radices = balancedFactors(length, tuning.maxRadix);
  const perLine = invocationsPerLine(length, radices);
  const capacity = radices.length > 1 ? tuning.maxWorkgroupBytes / COMPLEX_BYTES : Infinity;

  // The first stage writes with a stride of its radix, and only an odd stride visits every bank.
  const padding = radices[0] % 2 === 0 ? 1 : 0;
  const paddedPitch = (tile: number): number => {
    const least = length + (padding * length) / radices[0];
    // Each line starts in the bank after those that the invocations on the line before it use.
    const firstBank = tiled ? Math.ceil(BANKS / tile) : perLine;
    return tile === 1 ? least : least + ((((firstBank - least) % BANKS) + BANKS) % BANKS);
  };

  const filling = 2 ** Math.floor(Math.log2(tuning.targetInvocations / perLine));
  let tile = Math.min(Math.max(filling, tiled ? tuning.columnTile : 1), 2 ** Math.ceil(Math.log2(lineCount)));
  while (tile > (tiled ? tuning.minColumnTile : 1) && tile * paddedPitch(tile) > capacity) tile /= 2;
  // Bank conflicts cost less than another pass would.
  const padded = tile * paddedPitch(tile) <= capacity;

  let done = 1;
  const stages = radices.map((radix, index): Stage => {
    const stage = { radix, done, padding: padded && index === 0 ? padding : 0 };
    done *= radix;
    return stage;
  });
  const rounds = Math.ceil((tile * perLine) / tuning.maxInvocations);
  return {
    stages,
    tile,
    invocations: Math.ceil((tile * perLine) / rounds),
    pitch: padded ? paddedPitch(tile) : length,
  };
}
