import { FftError } from './errors.ts';
import { bytesOf } from './layout.ts';
import type { FftArray } from './pass.ts';
import type { FftPlan } from './plan.ts';
import type { FftBuffers } from './problem.ts';

export type BufferName = FftArray | 'inputImaginary' | 'outputImaginary';

export const SCRATCH_ARRAYS = ['spectrum', 'workA', 'workB'] as const;

/** The bytes of each buffer that a plan touches. */
export function bufferSizes({ problem, passes }: FftPlan): Map<BufferName, number> {
  const sizes = new Map<BufferName, number>();
  for (const { array, layout, callback } of passes.flatMap(({ source, target }) => [source, target])) {
    if (callback !== undefined) continue;
    const bytes = Math.max(sizes.get(array) ?? 0, bytesOf(layout, problem.precision));
    sizes.set(array, bytes);
    if (layout.kind === 'planar') sizes.set(array === 'input' ? 'inputImaginary' : 'outputImaginary', bytes);
  }
  return sizes;
}

/** Names a run's buffers as the plan does, or throws if they cannot serve. */
export function checkedBuffers<Buffer extends { readonly size: number }>(
  plan: FftPlan,
  { input, inputImaginary, output, outputImaginary }: FftBuffers<Buffer>,
  scratch: readonly Buffer[],
): Map<string, Buffer> {
  const { inPlace } = plan.problem;
  if (inPlace && ((output ?? input) !== input || (outputImaginary ?? inputImaginary) !== inputImaginary)) {
    throw new FftError('buffer', 'An FFT in place writes to its input, and takes no other output');
  }
  const sizes = bufferSizes(plan);
  const given: Partial<Record<BufferName, Buffer>> = {
    ...(inPlace
      ? { output: input, outputImaginary: inputImaginary }
      : { input, inputImaginary, output, outputImaginary }),
    ...Object.fromEntries(
      SCRATCH_ARRAYS.filter((name) => sizes.has(name)).map((name, index) => [name, scratch[index]]),
    ),
  };
  const buffers = new Map<string, Buffer>();
  for (const [name, size] of sizes) {
    const buffer = given[name];
    const role = inPlace ? name.replace('output', 'input') : name;
    if (!buffer || !(buffer.size >= size)) {
      throw new FftError(
        'buffer',
        `The FFT's ${role} needs a buffer of ${size} bytes, and has ${buffer?.size ?? 'none'}`,
      );
    }
    const [other] = [...buffers].find(([, taken]) => taken === buffer) ?? [];
    if (other) throw new FftError('buffer', `The FFT's ${other} and ${name} must be different buffers`);
    buffers.set(name, buffer);
  }
  return buffers;
}
