import type { Bindings } from '../gpu/bind-groups.ts';
import { KernelCompileError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { bufferSizes, checkedBuffers, SCRATCH_ARRAYS } from './buffers.ts';
import { FftError } from './errors.ts';
import { SCALAR_BYTES } from './layout.ts';
import { generatePass, type PassSource } from './pass-source.ts';
import type { FftPass } from './pass.ts';
import { planFft, type FftPlan } from './plan.ts';
import type { FftBuffers, FftProblem } from './problem.ts';
import { referenceDft, relativeL2Error } from './reference-dft.ts';
import { fftTunable } from './tuning.ts';
import { twiddleCount, twiddleValues } from './twiddles.ts';
import type { FftTuning } from './workgroup-shape.ts';

export interface FftOptions {
  /** The line of the memory report that its twiddles count under. */
  readonly owner?: string;
  /** Overrides the defaults, and what `tuneFft` found. */
  readonly tuning?: Partial<FftTuning>;
  /** Stands in for the generator, as a cache does. */
  readonly sourceOf?: (pass: FftPass) => PassSource;
}

export interface FftArguments extends FftBuffers<BufferHandle> {
  /** Those that the callbacks declare. */
  readonly bindings?: Bindings;
  /** Stands in for pooled scratch, so that the caller decides how long it lives. Each of `Fft.scratchSizes`, in order. */
  readonly scratch?: readonly BufferHandle[];
}

export interface FftDispatch<Buffer> {
  readonly kernel: Kernel;
  /** Those of group 0. */
  readonly bindings: Readonly<Record<string, Buffer | BufferHandle | undefined>>;
  readonly workgroups: number;
}

/** Which callback a compiler's message is about. They come first in the source, load before store. */
function callbackAtFault({ source, target }: FftPass, message: string): string | undefined {
  if (source.callback === undefined) return target.callback === undefined ? undefined : 'store';
  if (target.callback === undefined) return 'load';
  const line = Number(/:(\d+):\d+/.exec(message)?.[1]);
  const loadLines = source.callback.split('\n').length;
  if (line <= loadLines) return 'load';
  return line <= loadLines + target.callback.split('\n').length ? 'store' : 'load or store';
}

async function compilePass(gpu: Gpu, pass: FftPass, code: string): Promise<Kernel> {
  try {
    return await gpu.kernels.compute({ name: `fft/${pass.length}`, entry: 'fft_main', code });
  } catch (error) {
    const callback = error instanceof KernelCompileError && callbackAtFault(pass, error.message);
    if (!callback) throw error;
    throw new FftError('callback', `The FFT's ${callback} callback is at fault: ${error.message}`, { cause: error });
  }
}

function checkFits({ memory }: Gpu, { lengths }: FftProblem, sizes: Iterable<number>): void {
  const bytes = Math.max(...sizes);
  if (bytes <= memory.maxBindingSize) return;
  throw new FftError(
    'too-large',
    `An FFT of ${lengths.join(' × ')} needs ${bytes} bytes in one binding, and this GPU's maxStorageBufferBindingSize is ${memory.maxBindingSize}`,
  );
}

const SELF_TEST = { lengths: [15], batch: 16, precision: 'double', inPlace: true } as const;
/** Working emulation gives about 1e-14, and one that the compiler has simplified 1e-7. */
const SELF_TEST_BOUND = 1e-13;

/** A compiled transform of one shape. */
export class Fft {
  static readonly #selfTests = new WeakMap<Gpu, Promise<number>>();

  readonly plan: FftPlan;
  /** One for each pass. Their `code` is the generated source. */
  readonly kernels: readonly Kernel[];
  /** Planning, writing the source and computing the twiddles; and waiting for the driver. */
  readonly times: { readonly generateMs: number; readonly compileMs: number };
  /** In bytes. */
  readonly scratchSizes: readonly number[];
  readonly #twiddles: readonly BufferHandle[];

  private constructor(
    plan: FftPlan,
    kernels: readonly Kernel[],
    twiddles: readonly BufferHandle[],
    times: Fft['times'],
  ) {
    this.plan = plan;
    this.kernels = kernels;
    this.times = times;
    this.#twiddles = twiddles;
    const sizes = bufferSizes(plan);
    this.scratchSizes = SCRATCH_ARRAYS.flatMap((array) => sizes.get(array) ?? []);
  }

  /** Plans, generates and compiles. A problem that cannot be solved on this device gets an `FftError`. */
  static async prepare(gpu: Gpu, problem: FftProblem, options: FftOptions = {}): Promise<Fft> {
    if (problem.precision === 'double') {
      if (!Fft.#selfTests.has(gpu)) Fft.#selfTests.set(gpu, Fft.#doubleError(gpu));
      const error = await Fft.#selfTests.get(gpu)!;
      if (!(error < SELF_TEST_BOUND)) {
        throw new FftError(
          'precision',
          `This GPU (${gpu.adapter.name}) fails the self-test of emulated double precision, with an error of ${error.toExponential(1)}; use single precision`,
        );
      }
    }
    return Fft.#build(gpu, problem, options);
  }

  static async #build(
    gpu: Gpu,
    problem: FftProblem,
    { owner = 'fft', tuning, sourceOf = generatePass }: FftOptions,
  ): Promise<Fft> {
    const start = performance.now();
    const plan = planFft(problem, { ...gpu.tuner.choice(fftTunable(gpu, problem)), ...tuning });
    const { precision } = plan.problem;
    checkFits(gpu, problem, bufferSizes(plan).values());
    const sources = plan.passes.map((pass) => sourceOf(pass));
    checkFits(
      gpu,
      problem,
      sources.map(({ twiddles }) => 2 * SCALAR_BYTES[precision] * twiddleCount(twiddles)),
    );
    const held = new HandleGroup();
    try {
      const twiddles = sources.map((source) =>
        held.add(gpu.memory.upload({ label: 'FFT twiddles', owner }, twiddleValues(source.twiddles, precision))),
      );
      const generated = performance.now();
      const kernels = await Promise.all(plan.passes.map((pass, index) => compilePass(gpu, pass, sources[index].code)));
      return new Fft(plan, kernels, twiddles, {
        generateMs: generated - start,
        compileMs: performance.now() - generated,
      });
    } catch (error) {
      held.release();
      throw error;
    }
  }

  /** Some shader compilers optimise two-float arithmetic away, and nothing but running it tells. */
  static async #doubleError(gpu: Gpu): Promise<number> {
    const values = Float64Array.from({ length: 2 * SELF_TEST.lengths[0] * SELF_TEST.batch }, (_, index) =>
      Math.sin(index * index),
    );
    const held = new HandleGroup();
    try {
      const fft = held.add(await Fft.#build(gpu, SELF_TEST, {}));
      const input = held.add(gpu.memory.upload({ label: 'FFT self-test', owner: 'fft' }, values));
      gpu.submit('FFT self-test', (recorder) => fft.record(recorder, { input }));
      return relativeL2Error(new Float64Array(await gpu.read(input)), referenceDft(values, SELF_TEST.lengths));
    } finally {
      held.release();
    }
  }

  /** One run, in order, for a caller with buffers and an encoder of its own. */
  dispatches<Buffer extends { readonly size: number }>(
    given: FftBuffers<Buffer>,
    scratch: readonly Buffer[],
  ): FftDispatch<Buffer>[] {
    const buffers = checkedBuffers(this.plan, given, scratch);
    return this.plan.passes.map(({ source, target, lineCount, shape }, index) => ({
      kernel: this.kernels[index],
      bindings: {
        fft_source: buffers.get(source.array),
        fft_sourceImaginary: buffers.get(`${source.array}Imaginary`),
        fft_target: buffers.get(target.array),
        fft_targetImaginary: buffers.get(`${target.array}Imaginary`),
        fft_twiddles: this.#twiddles[index],
      },
      workgroups: Math.ceil(lineCount / shape.tile),
    }));
  }

  record(recorder: Recorder, given: FftArguments): void {
    const pooled = given.scratch ? [] : this.scratchSizes.map((size) => recorder.scratch('FFT scratch', size));
    for (const { kernel, bindings, workgroups } of this.dispatches(given, given.scratch ?? pooled)) {
      recorder.dispatch(kernel, { ...given.bindings, ...bindings }, workgroups);
    }
    recorder.free(...pooled);
  }

  release(): void {
    for (const buffer of this.#twiddles) buffer.release();
  }
}
