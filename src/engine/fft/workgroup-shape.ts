import { product } from '../../geometry/maths/arrays.ts';
import { balancedFactors } from './factors.ts';
import { SCALAR_BYTES, type FftPrecision } from './layout.ts';

/** Choices that change a plan's speed, and its result only by rounding. */
export interface FftTuning {
  /** Larger butterflies need fewer exchanges, but more registers and more code. */
  readonly maxRadix: number;
  /** Short transforms share a workgroup until it has about this many invocations. */
  readonly targetInvocations: number;
  readonly maxInvocations: number;
  readonly maxWorkgroupBytes: number;
  /** Real parts cross workgroup memory first and imaginary parts after them: half the memory for twice the barriers. */
  readonly splitExchange: boolean;
  /** How many neighbouring columns a workgroup takes: 16 are one cache line. A power of two. */
  readonly columnTile: number;
  /** A column too long for even this tile takes another pass: 4 are one memory sector. A power of two. */
  readonly minColumnTile: number;
}

/** One round of butterflies over the lines of a workgroup. */
export interface Stage {
  readonly radix: number;
  readonly sign: number;
  /** The length of the transforms that earlier stages have finished. */
  readonly done: number;
  /** The part of `done` that belongs to another axis, and so needs no twiddles. */
  readonly settled: number;
  /** The middle of a convolution: the last forward butterfly, the filter, and the first butterfly of the way back. */
  readonly turns: boolean;
  /** From one output of a butterfly to the next. */
  readonly outputStep: number;
  /** Unused elements after each block that this stage writes to workgroup memory. */
  readonly padding: number;
}

/** What a workgroup does to each of its lines. */
export interface LineWork {
  /** One; or for a small 2D transform, whose line is a whole plane, two. */
  readonly lengths: readonly number[];
  readonly sign: number;
  /** Whether it goes there and back again, with a filter between. */
  readonly convolves: boolean;
  readonly precision: FftPrecision;
}

/** How a workgroup transforms its lines. */
export interface WorkgroupShape {
  readonly stages: readonly Stage[];
  /** Lines per workgroup. */
  readonly tile: number;
  readonly invocations: number;
  /** Elements of workgroup memory from one line to the next. */
  readonly pitch: number;
  readonly splitExchange: boolean;
}

/** Workgroup memory serves this many bytes at once, if they are in different banks. */
const BANK_BYTES = 128;

const exchangedBytes = (tuning: FftTuning, precision: FftPrecision): number =>
  SCALAR_BYTES[precision] * (tuning.splitExchange ? 1 : 2);

/** How many complex numbers a workgroup can exchange. */
export function capacityOf(tuning: FftTuning, precision: FftPrecision): number {
  return Math.floor(tuning.maxWorkgroupBytes / exchangedBytes(tuning, precision));
}

function stagesOf({ lengths, sign, convolves }: LineWork, maxRadix: number, banks: number): Stage[] {
  const stages: Stage[] = [];
  let done = 1;
  const add = (radix: number, sign: number, settled: number, turns = false): void => {
    const outputStep = turns ? 1 : done;
    // Neighbouring invocations write short runs a whole block apart, and an even radix would put those in the same banks.
    const padding = radix % 2 === 0 && outputStep < banks ? outputStep : 0;
    stages.push({ radix, sign, done, settled, turns, outputStep, padding });
    done = outputStep * radix;
  };
  if (convolves) {
    const [middle, ...others] = balancedFactors(lengths[0], maxRadix).reverse();
    for (const radix of others.toReversed()) add(radix, -1, 1);
    add(middle, -1, 1, true);
    for (const radix of others) add(radix, 1, 1);
  } else {
    for (const length of lengths) {
      const settled = done;
      for (const radix of balancedFactors(length, maxRadix)) add(radix, sign, settled);
    }
  }
  return stages;
}

/** Invocations do several small butterflies where that keeps all of them busy in every stage, and otherwise one each. */
function invocationsPerLine(length: number, radices: readonly number[]): number {
  const largest = Math.max(...radices);
  return length / (radices.every((radix) => largest % radix === 0) ? largest : Math.min(...radices));
}

/** For `lineCount` lines that each fit a workgroup. They are `tiled` if memory is read or written across them. */
export function shapeWorkgroup(work: LineWork, lineCount: number, tiled: boolean, tuning: FftTuning): WorkgroupShape {
  const length = product(work.lengths);
  const banks = BANK_BYTES / exchangedBytes(tuning, work.precision);
  const stages = stagesOf(work, tuning.maxRadix, banks);
  const perLine = invocationsPerLine(
    length,
    stages.map(({ radix }) => radix),
  );
  const capacity = stages.length > 1 ? capacityOf(tuning, work.precision) : Infinity;

  const least = Math.max(
    length,
    ...stages.slice(0, -1).map(({ radix, padding }) => length + (padding && length / radix)),
  );
  const paddedPitch = (tile: number): number => {
    // Each line starts in the bank after those that the invocations on the line before it use.
    const firstBank = tiled ? Math.ceil(banks / tile) : perLine;
    return tile === 1 ? least : least + ((((firstBank - least) % banks) + banks) % banks);
  };

  const filling = 2 ** Math.floor(Math.log2(tuning.targetInvocations / perLine));
  let tile = Math.min(Math.max(filling, tiled ? tuning.columnTile : 1), 2 ** Math.ceil(Math.log2(lineCount)));
  while (tile > (tiled ? tuning.minColumnTile : 1) && tile * paddedPitch(tile) > capacity) tile /= 2;
  while (tile > 1 && tile * length > capacity) tile /= 2;
  // Bank conflicts cost less than another pass would.
  const padded = tile * paddedPitch(tile) <= capacity;

  const rounds = Math.ceil((tile * perLine) / tuning.maxInvocations);
  return {
    stages: padded ? stages : stages.map((stage) => ({ ...stage, padding: 0 })),
    tile,
    invocations: Math.ceil((tile * perLine) / rounds),
    pitch: padded ? paddedPitch(tile) : length,
    splitExchange: tuning.splitExchange,
  };
}
