import { balancedFactors } from './factors.ts';
import { checkProblem, denseLayout, product, type CheckedProblem, type FftLayout, type FftProblem } from './problem.ts';
import { longestLine, shapeWorkgroup, type FftTuning, type WorkgroupShape } from './workgroup-shape.ts';

/** With a callback, "input" or "output" stands for the callback. */
export type FftArray = 'input' | 'output' | 'scratchA' | 'scratchB';

/** One of the nested loops that count a pass's lines. */
export interface LineAxis {
  readonly count: number;
  readonly sourceStride: number;
  readonly targetStride: number;
  /** Whether it counts the frequencies that earlier passes over this axis have produced, which the twiddles depend on. */
  readonly isFrequency?: boolean;
}

/** The side of a pass that it reads, or that it writes. */
export interface PassAccess {
  readonly array: FftArray;
  readonly offset: number;
  /** From one element of a line to the next. */
  readonly stride: number;
  /** Whether neighbouring lines are closer in memory than neighbouring elements, as columns are. */
  readonly across: boolean;
  readonly callback?: string;
}

/** One kernel: many transforms, called lines, each short enough for a workgroup. */
export interface FftPass {
  readonly length: number;
  readonly sign: -1 | 1;
  readonly scale: number;
  /** The product of the lengths of earlier passes over the same axis. */
  readonly done: number;
  /** Fastest first. */
  readonly lineAxes: readonly LineAxis[];
  readonly lineCount: number;
  readonly source: PassAccess;
  readonly target: PassAccess;
  readonly shape: WorkgroupShape;
}

export interface FftPlan {
  readonly problem: CheckedProblem;
  readonly passes: readonly FftPass[];
}

/** A factor of one axis: a Stockham stage whose butterfly is a whole workgroup's transform. */
interface Step {
  readonly axis: number;
  readonly length: number;
  readonly done: number;
  /** The product of the factors that come after it. */
  readonly left: number;
}

function stepsOf({ lengths, batch, input, output }: CheckedProblem, tuning: FftTuning): Step[] {
  const isInnermost = (axis: number, { strides, batchStride }: FftLayout): boolean =>
    (batch === 1 || batchStride >= strides[axis]) &&
    strides.every((stride, other) => lengths[other] === 1 || stride >= strides[axis]);
  const steps: Step[] = [];
  for (let axis = lengths.length - 1; axis >= 0; axis--) {
    const whole = lengths[axis];
    if (whole === 1) continue;
    const isRow = [input, output, denseLayout(lengths)].every((layout) => isInnermost(axis, layout));
    const fitsAsRow = isRow && whole <= longestLine(tuning, false);
    let done = 1;
    for (const length of fitsAsRow ? [whole] : balancedFactors(whole, longestLine(tuning, true))) {
      steps.push({ axis, length, done, left: whole / done / length });
      done *= length;
    }
  }
  // A single point is still loaded, scaled and stored.
  return steps.length > 0 ? steps : [{ axis: 0, length: 1, done: 1, left: 1 }];
}

/**
 * Step i reads array i and writes array i + 1. The last factor of an axis writes each line where it read it, so it works
 * in place; the others move to another array. The output buffer serves as one where there is one.
 */
function arraysOf(steps: readonly Step[], hasOutputBuffer: boolean): FftArray[] {
  const arrays: FftArray[] = ['output'];
  for (const step of steps.slice(1).reverse()) {
    const [target] = arrays;
    if (step.left === 1 && (target !== 'output' || hasOutputBuffer)) arrays.unshift(target);
    else if (target !== 'scratchA') arrays.unshift('scratchA');
    else arrays.unshift(hasOutputBuffer ? 'output' : 'scratchB');
  }
  return ['input', ...arrays];
}

function passOf(
  problem: CheckedProblem,
  step: Step,
  [from, to]: FftArray[],
  scale: number,
  tuning: FftTuning,
): FftPass {
  const { lengths, batch, sign, load, store } = problem;
  const { axis, length, done, left } = step;
  const [read, written] = [from, to].map((array) =>
    array === 'input' || array === 'output' ? problem[array] : denseLayout(lengths),
  );
  const [readUnit, writtenUnit] = [read.strides[axis], written.strides[axis]];
  const lineAxes: LineAxis[] = [
    { count: done, sourceStride: readUnit, targetStride: writtenUnit, isFrequency: true },
    { count: left, sourceStride: done * readUnit, targetStride: done * length * writtenUnit },
    ...lengths.flatMap((count, other) =>
      other === axis ? [] : { count, sourceStride: read.strides[other], targetStride: written.strides[other] },
    ),
    { count: batch, sourceStride: read.batchStride, targetStride: written.batchStride },
  ]
    .filter(({ count }) => count > 1)
    .sort((a, b) => a.sourceStride - b.sourceStride);

  const access = (array: FftArray, { offset }: FftLayout, stride: number, lineStride = Infinity): PassAccess => ({
    array,
    offset,
    stride,
    across: lineStride < stride,
    callback: array === 'input' ? load : array === 'output' ? store : undefined,
  });
  const source = access(from, read, done * left * readUnit, lineAxes.at(0)?.sourceStride);
  const target = access(to, written, done * writtenUnit, lineAxes.at(0)?.targetStride);
  const lineCount = product(lineAxes.map(({ count }) => count));
  const shape = shapeWorkgroup(length, lineCount, source.across || target.across, tuning);
  return { length, sign, scale, done, lineAxes, lineCount, source, target, shape };
}

/** Cuts a problem into passes, or throws an `FftError`. It needs no GPU. */
export function planFft(request: FftProblem, tuning: FftTuning): FftPlan {
  const problem = checkProblem(request);
  const steps = stepsOf(problem, tuning);
  const arrays = arraysOf(steps, problem.store === undefined);
  const passes = steps.map((step, index) =>
    passOf(problem, step, arrays.slice(index, index + 2), index === steps.length - 1 ? problem.scale : 1, tuning),
  );
  return { problem, passes };
}
