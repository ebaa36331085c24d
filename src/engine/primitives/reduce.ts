import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { countBindings, limitOf, type Count, type Word } from './count.ts';

export interface ReduceKind {
  readonly operation: 'sum' | 'min' | 'max';
  readonly type: 'u32' | 'f32';
}

export interface ReduceArguments {
  readonly input: BufferHandle;
  readonly count: Count;
  /** Element i is word `firstWord + i * stride`, which picks one member from an array of structs. */
  readonly firstWord?: number;
  readonly stride?: number;
  /** Of no elements: zero for a sum, and the type's far end for the others. */
  readonly result: Word;
}

export type Reduce = (recorder: Recorder, reduce: ReduceArguments) => void;

const WORKGROUP_SIZE = 256;
const MAX_WORKGROUPS = 1024;
const IDENTITIES = {
  u32: { sum: '0u', min: '0xffffffffu', max: '0u' },
  f32: { sum: '0f', min: '3.4028234e38f', max: '-3.4028234e38f' },
} as const;

export async function prepareReduce(gpu: Gpu, { operation, type }: ReduceKind): Promise<Reduce> {
  const kernel = await gpu.kernels.compute({
    name: 'primitives/reduce',
    conditions: { FLOAT: type === 'f32', [operation.toUpperCase()]: true },
    constants: { WORKGROUP_SIZE: `${WORKGROUP_SIZE}u`, IDENTITY: IDENTITIES[type][operation] },
  });
  return (recorder, { input, count, firstWord = 0, stride = 1, result }) => {
    const workgroups = Math.max(1, Math.min(MAX_WORKGROUPS, Math.ceil(limitOf(count) / (8 * WORKGROUP_SIZE))));
    const partials = recorder.scratch('reduce partials', 4 * workgroups);
    const first = { workgroups, firstWord, stride, outputWord: 0 };
    recorder.dispatch(
      kernel,
      { ...countBindings(count, input), input, output: partials, reduction: first },
      workgroups,
    );
    const second = { workgroups: 1, firstWord: 0, stride: 1, outputWord: result.index };
    recorder.dispatch(
      kernel,
      { ...countBindings(workgroups, partials), input: partials, output: result.buffer, reduction: second },
      1,
    );
    recorder.free(partials);
  };
}
