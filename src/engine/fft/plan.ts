import { product } from '../../geometry/maths/arrays.ts';
import { balancedFactors, convolutionLength, hasButterflies } from './factors.ts';
import { denseLayout, isInnermost, type ArrayLayout } from './layout.ts';
import {
  shapePass,
  type ArrayView,
  type ElementMap,
  type FftArray,
  type FftPass,
  type LineAxis,
  type PassRequest,
} from './pass.ts';
import { checkProblem, type CheckedProblem, type FftProblem } from './problem.ts';
import { capacityOf, type FftTuning } from './workgroup-shape.ts';

export interface FftPlan {
  readonly problem: CheckedProblem;
  readonly passes: readonly FftPass[];
}

/** The transform of one axis. */
interface Job {
  readonly axis: number;
  readonly length: number;
  readonly sign: number;
  readonly source: ArrayView;
  readonly target: ArrayView;
}

/** The problem's precision with the GPU's tuning. */
type Setting = FftTuning & Pick<CheckedProblem, 'precision'>;

const scratch = (array: FftArray, lengths: readonly number[]): ArrayView => ({
  array,
  layout: denseLayout(lengths),
  maps: [],
});

/** Scratch in the shape of a job's data, with its axis `length` long. */
const scratchFor = ({ source, axis }: Job, array: FftArray, length: number): ArrayView =>
  scratch(array, source.layout.lengths.with(axis, length));

const mapped = (view: ArrayView, kind: ElementMap['kind'], { length, sign }: Job): ArrayView => ({
  ...view,
  maps: [...view.maps, { kind, length, sign }],
});

/** Whether unfinished results can wait there. */
const holdsComplex = ({ layout, callback }: ArrayView): boolean => layout.kind !== 'real' && callback === undefined;

const isRow = ({ source, target, axis }: Job): boolean =>
  isInnermost(source.layout, axis) && isInnermost(target.layout, axis);

function onePass({ axis, length, sign, source, target }: Job, { precision }: Setting): PassRequest {
  const work = { lengths: [length], sign, convolves: false, precision };
  return { work, axes: [axis], source, target, scale: 1, done: 1, left: 1, lineAxes: [] };
}

/** One for each pass. A single butterfly needs no workgroup memory. */
function factorsOf(job: Job, setting: Setting): number[] {
  const capacity = capacityOf(setting, setting.precision);
  if (isRow(job) && job.length <= capacity) return [job.length];
  return balancedFactors(job.length, Math.max(setting.maxRadix, Math.floor(capacity / setting.minColumnTile)));
}

/**
 * Decimation in time, with a workgroup's transform as the butterfly. The first pass puts its lines in digit-reversed
 * order, so every later one writes where it read, and one array besides the source is enough.
 */
function butterflyPasses(job: Job, setting: Setting): PassRequest[] {
  const { source, target } = job;
  const factors = factorsOf(job, setting);
  const worksInTarget =
    holdsComplex(target) && target.array !== source.array && target.maps.every(({ kind }) => kind === 'filter');
  const between = worksInTarget
    ? { ...target, maps: [] }
    : scratchFor(job, source.array === 'workA' ? 'workB' : 'workA', job.length);
  const before = (index: number): number => product(factors.slice(0, index));
  const after = (index: number): number => product(factors.slice(index + 1));
  return factors.map((length, index) => {
    const [done, left] = [before(index), after(index)];
    const pass = onePass(
      { ...job, length, source: index === 0 ? source : between, target: left === 1 ? target : between },
      setting,
    );
    if (index === 0) {
      const digits = factors.map((count, digit): LineAxis => ({
        count,
        along: true,
        source: after(digit),
        target: before(digit),
      }));
      return { ...pass, left, lineAxes: digits.slice(1) };
    }
    const lineAxes: LineAxis[] = [
      { count: done, along: true, source: 1, target: 1, isFrequency: true },
      { count: left, along: true, source: done * length, target: done * length },
    ];
    return { ...pass, done, lineAxes };
  });
}

/** Bluestein's method: between two multiplications by a chirp, a DFT is a convolution, which may have any greater length. */
function convolutionPasses(job: Job, setting: Setting): PassRequest[] {
  const length = convolutionLength(job.length);
  const padded = { ...job, length, source: mapped(job.source, 'chirp', job), target: mapped(job.target, 'chirp', job) };
  if (length <= capacityOf(setting, setting.precision)) {
    const pass = onePass(padded, setting);
    return [{ ...pass, work: { ...pass.work, convolves: true } }];
  }
  const spectrum = scratchFor(job, 'workA', length);
  return [
    ...butterflyPasses({ ...padded, sign: -1, target: mapped(spectrum, 'filter', job) }, setting),
    ...butterflyPasses({ ...padded, sign: 1, source: spectrum }, setting),
  ];
}

function complexPasses(job: Job, setting: Setting): PassRequest[] {
  return hasButterflies(job.length) ? butterflyPasses(job, setting) : convolutionPasses(job, setting);
}

/** Even and odd samples make one complex line of half the length. Parting their spectra takes a pass, so one kernel does without. */
function fromRealPasses(job: Job, setting: Setting): PassRequest[] {
  const { length } = job;
  if (length % 2 === 1 || !hasButterflies(length) || factorsOf(job, setting).length === 1) {
    return complexPasses({ ...job, target: mapped(job.target, 'half', job) }, setting);
  }
  const halves = scratchFor(job, 'workA', length / 2);
  const parting = onePass({ ...job, length: 1, source: mapped(halves, 'tangle', job) }, setting);
  return [
    ...butterflyPasses(
      { ...job, length: length / 2, source: mapped(job.source, 'pairs', job), target: halves },
      setting,
    ),
    { ...parting, scale: 0.5, lineAxes: [{ count: length / 2 + 1, along: true, source: 1, target: 1 }] },
  ];
}

function toRealPasses(job: Job, setting: Setting): PassRequest[] {
  if (job.length % 2 === 1) return complexPasses({ ...job, source: mapped(job.source, 'half', job) }, setting);
  const [source, target] = [mapped(job.source, 'tangle', job), mapped(job.target, 'pairs', job)];
  return complexPasses({ ...job, length: job.length / 2, source, target }, setting);
}

function passesOf(job: Job, setting: Setting): PassRequest[] {
  if (job.source.layout.kind === 'real') return fromRealPasses(job, setting);
  return job.target.layout.kind === 'real' ? toRealPasses(job, setting) : complexPasses(job, setting);
}

/** One kernel for two axes, if a whole plane fits a workgroup. */
function planePass(rows: Job, columns: Job | undefined, setting: Setting): PassRequest | undefined {
  if (!columns || columns.axis === rows.axis || columns.target.layout.kind === 'real') return undefined;
  const lengths = [columns.length, rows.length];
  const points = product(lengths);
  const target = rows.source.layout.kind === 'real' ? mapped(columns.target, 'half', rows) : columns.target;
  const both = { ...rows, target };
  if (!isRow(both) || !hasButterflies(points) || points > capacityOf(setting, setting.precision)) return undefined;
  const pass = onePass(both, setting);
  return { ...pass, work: { ...pass.work, lengths }, axes: [columns.axis, rows.axis] };
}

/** One for each axis. Between them the data waits in the output if that can hold it. */
function jobsOf({ lengths, axes, sign, inPlace, load, store, ...layouts }: CheckedProblem): Job[] {
  const view = (array: FftArray, layout: ArrayLayout, callback?: string): ArrayView => ({
    array,
    layout,
    maps: [],
    callback,
  });
  const input = view(inPlace ? 'output' : 'input', layouts.input, load);
  const output = view('output', layouts.output, store);
  const [isFromReal, isToReal] = [input.layout.kind === 'real', output.layout.kind === 'real'];
  const between = holdsComplex(output)
    ? output
    : inPlace
      ? input
      : scratch('spectrum', (isToReal ? input : output).layout.lengths);

  // The real axis comes first, or last on the way back. With nothing to transform, points are still loaded, scaled and stored.
  const last = axes[axes.length - 1];
  const others = axes
    .slice(0, -1)
    .filter((axis) => lengths[axis] > 1)
    .sort((a, b) => b - a);
  const needsLast = isFromReal || isToReal || lengths[last] > 1 || others.length === 0;
  const order = !needsLast ? others : isToReal ? [...others, last] : [last, ...others];
  return order.map((axis, index) => ({
    axis,
    length: lengths[axis],
    sign,
    source: index === 0 ? input : between,
    target: index === order.length - 1 ? output : between,
  }));
}

/** Cuts a problem into passes, or throws an `FftError`. It needs no GPU. */
export function planFft(request: FftProblem, tuning: FftTuning): FftPlan {
  const problem = checkProblem(request);
  const setting = { ...tuning, precision: problem.precision };
  const jobs = jobsOf(problem);
  const plane = planePass(jobs[0], jobs.at(1), setting);
  const requests = [...(plane ? [plane] : []), ...jobs.slice(plane ? 2 : 0).flatMap((job) => passesOf(job, setting))];
  const passes = requests.map((pass, index) =>
    shapePass(index === requests.length - 1 ? { ...pass, scale: pass.scale * problem.scale } : pass, tuning),
  );
  return { problem, passes };
}
