import type { Bindings } from '../gpu/bind-groups.ts';
import { KernelCompileError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { generatePass } from './pass-source.ts';
import { planFft, type FftArray, type FftPass, type FftPlan } from './plan.ts';
import { COMPLEX_BYTES, denseLayout, extentOf, FftError, type FftProblem } from './problem.ts';
import type { FftTuning } from './workgroup-shape.ts';

export interface FftOptions {
  /** The line of the memory report that its twiddles count under. */
  readonly owner?: string;
  readonly tuning?: Partial<FftTuning>;
}

export interface FftArguments {
  /** Unless there is a load callback. It is left as it was. */
  readonly input?: BufferHandle;
  /** Unless there is a store callback. */
  readonly output?: BufferHandle;
  /** Those that the callbacks declare. */
  readonly bindings?: Bindings;
  /** Stands in for pooled scratch, so that the caller decides how long it lives. Each of `Fft.scratchSizes`, in order. */
  readonly scratch?: readonly BufferHandle[];
}

const SCRATCH_ARRAYS = ['scratchA', 'scratchB'] as const;

function tuningFor({ device: { limits }, adapter }: Gpu): FftTuning {
  return {
    maxRadix: 16,
    targetInvocations: 128,
    maxInvocations: Math.min(512, limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
    // SwiftShader compiles and runs a kernel with barriers over twenty times slower, so there each stage is a pass.
    maxWorkgroupBytes: adapter.software ? 0 : limits.maxComputeWorkgroupStorageSize,
    columnTile: 16,
    minColumnTile: 4,
  };
}

/** The bytes of each buffer that a plan touches. */
function bufferSizes({ problem, passes }: FftPlan): Map<FftArray, number> {
  const buffers = passes
    .flatMap(({ source, target }) => [source, target])
    .filter(({ callback }) => callback === undefined);
  return new Map(
    buffers.map(({ array }) => {
      const layout = array === 'input' || array === 'output' ? problem[array] : denseLayout(problem.lengths);
      return [array, COMPLEX_BYTES * extentOf(problem, layout)];
    }),
  );
}

async function compilePass(gpu: Gpu, { length, source, target }: FftPass, code: string): Promise<Kernel> {
  try {
    return await gpu.kernels.compute({ name: `fft/${length}`, entry: 'fft_main', code });
  } catch (error) {
    const callbacks = [source.callback !== undefined && 'load', target.callback !== undefined && 'store'].filter(
      Boolean,
    );
    if (!(error instanceof KernelCompileError) || callbacks.length === 0) throw error;
    throw new FftError('callback', `The FFT's ${callbacks.join(' or ')} callback is at fault: ${error.message}`, {
      cause: error,
    });
  }
}

/** A compiled transform of one shape. */
export class Fft {
  readonly plan: FftPlan;
  /** One for each pass. Their `code` is the generated source. */
  readonly kernels: readonly Kernel[];
  readonly #twiddles: readonly BufferHandle[];
  readonly #sizes: ReadonlyMap<FftArray, number>;

  private constructor(plan: FftPlan, kernels: readonly Kernel[], twiddles: readonly BufferHandle[]) {
    this.plan = plan;
    this.kernels = kernels;
    this.#twiddles = twiddles;
    this.#sizes = bufferSizes(plan);
  }

  /** Plans, generates and compiles. A problem that cannot be solved on this device gets an `FftError`. */
  static async prepare(gpu: Gpu, problem: FftProblem, { owner = 'fft', tuning }: FftOptions = {}): Promise<Fft> {
    const plan = planFft(problem, { ...tuningFor(gpu), ...tuning });
    const bytes = Math.max(...bufferSizes(plan).values());
    if (bytes > gpu.memory.maxBindingSize) {
      throw new FftError(
        'too-large',
        `An FFT of ${problem.lengths.join(' × ')} needs ${bytes} bytes in one binding, and this GPU's maxStorageBufferBindingSize is ${gpu.memory.maxBindingSize}`,
      );
    }
    const sources = plan.passes.map(generatePass);
    const kernels = await Promise.all(plan.passes.map((pass, index) => compilePass(gpu, pass, sources[index].code)));
    const twiddles: BufferHandle[] = [];
    try {
      for (const source of sources) twiddles.push(gpu.memory.upload({ label: 'FFT twiddles', owner }, source.twiddles));
    } catch (error) {
      for (const buffer of twiddles) buffer.release();
      throw error;
    }
    return new Fft(plan, kernels, twiddles);
  }

  /** In bytes: none, one or two arrays the size of the data. */
  get scratchSizes(): number[] {
    return SCRATCH_ARRAYS.flatMap((array) => this.#sizes.get(array) ?? []);
  }

  record(recorder: Recorder, { input, output, bindings, scratch }: FftArguments): void {
    if (input && input === output) throw new FftError('buffer', "The FFT's input and output must be different buffers");
    const pooled = scratch ? [] : this.scratchSizes.map((size) => recorder.scratch('FFT scratch', size));
    const [scratchA, scratchB] = scratch ?? pooled;
    const buffers: Record<FftArray, BufferHandle | undefined> = { input, output, scratchA, scratchB };
    for (const [array, size] of this.#sizes) {
      const given = buffers[array]?.size ?? 0;
      if (given < size)
        throw new FftError('buffer', `The FFT's ${array} needs a buffer of ${size} bytes, and has ${given}`);
    }
    this.plan.passes.forEach(({ source, target, lineCount, shape }, index) => {
      recorder.dispatch(
        this.kernels[index],
        {
          ...bindings,
          fft_source: buffers[source.array],
          fft_target: buffers[target.array],
          fft_twiddles: this.#twiddles[index],
        },
        Math.ceil(lineCount / shape.tile),
      );
    });
    recorder.free(...pooled);
  }

  release(): void {
    for (const buffer of this.#twiddles) buffer.release();
  }
}
