import { product } from '../../geometry/maths/arrays.ts';
import type { ArrayLayout } from './layout.ts';
import { shapeWorkgroup, type FftTuning, type LineWork, type WorkgroupShape } from './workgroup-shape.ts';

/** With a callback, "input" or "output" stands for the callback. In place, both are "output". */
export type FftArray = 'input' | 'output' | 'spectrum' | 'workA' | 'workB';

/** Something done to the elements along an axis as they are read or written. `element-source.ts` describes each. */
export interface ElementMap {
  readonly kind: 'half' | 'pairs' | 'tangle' | 'chirp' | 'filter';
  /** Of the transform that was asked for. */
  readonly length: number;
  readonly sign: number;
}

/** An array as a pass sees it. */
export interface ArrayView {
  readonly array: FftArray;
  readonly layout: ArrayLayout;
  /** The nearest to the buffer first. */
  readonly maps: readonly ElementMap[];
  readonly callback?: string;
}

/** One of the nested loops that count a pass's lines. */
export interface LineAxis {
  readonly count: number;
  /** Whether its steps are positions along the transformed axis, and not offsets in the array. */
  readonly along: boolean;
  readonly source: number;
  readonly target: number;
  /** Whether it counts the frequencies that earlier passes over this axis have produced, which the twiddles depend on. */
  readonly isFrequency?: boolean;
}

/** What a pass is to do, before it has a shape. */
export interface PassRequest {
  readonly work: LineWork;
  /** One for each of the work's lengths. */
  readonly axes: readonly number[];
  readonly source: ArrayView;
  readonly target: ArrayView;
  readonly scale: number;
  /** The product of the lengths of earlier passes over the same axis. */
  readonly done: number;
  /** The product of the lengths of later ones, if this is the first. A line's elements are read that far apart. */
  readonly left: number;
  /** The loops over the rest of the transformed axis. */
  readonly lineAxes: readonly LineAxis[];
}

/** One kernel: many transforms, called lines, each short enough for a workgroup. */
export interface FftPass extends PassRequest {
  readonly length: number;
  /** All of the loops, fastest first. */
  readonly lineAxes: readonly LineAxis[];
  readonly lineCount: number;
  /** Whether neighbouring lines are closer in memory than neighbouring elements, as columns are. */
  readonly across: { readonly source: boolean; readonly target: boolean };
  readonly shape: WorkgroupShape;
}

export function shapePass(request: PassRequest, tuning: FftTuning): FftPass {
  const { work, axes, source, target, done, left } = request;
  const unit = (side: 'source' | 'target'): number => request[side].layout.strides[axes[axes.length - 1]];
  const strideOf = (line: LineAxis, side: 'source' | 'target'): number => line[side] * (line.along ? unit(side) : 1);
  const others = source.layout.lengths.flatMap((count, axis): LineAxis[] =>
    axes.includes(axis)
      ? []
      : [{ count, along: false, source: source.layout.strides[axis], target: target.layout.strides[axis] }],
  );
  const lineAxes = [...request.lineAxes, ...others]
    .filter(({ count }) => count > 1)
    .sort((a, b) => strideOf(a, 'source') - strideOf(b, 'source'));
  const isAcross = (side: 'source' | 'target', step: number): boolean =>
    lineAxes.length > 0 && strideOf(lineAxes[0], side) < step * unit(side);
  const across = { source: isAcross('source', done * left), target: isAcross('target', done) };
  const lineCount = product(lineAxes.map(({ count }) => count));
  const shape = shapeWorkgroup(work, lineCount, across.source || across.target, tuning);
  return { ...request, length: product(work.lengths), lineAxes, lineCount, across, shape };
}
