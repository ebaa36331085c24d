import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { Handle, type BufferHandle } from '../gpu/handle.ts';
import { workgroupRows } from '../gpu/recorder.ts';
import { FftError } from './errors.ts';
import type { Fft } from './fft.ts';
import { bytesOf } from './layout.ts';
import type { FftPlan, FftRunArguments } from './library-types.ts';

function resourceOf(
  name: string,
  given: BufferHandle | GPUBindingResource | undefined,
  isUniform: boolean,
): GPUBindingResource {
  if (given === undefined) throw new FftError('callback', `The FFT's callback needs the binding "${name}"`);
  if (given instanceof Handle) return { buffer: given.raw };
  if (!(given instanceof GPUBuffer)) return given;
  const usage = isUniform ? 'UNIFORM' : 'STORAGE';
  if (given.usage & GPUBufferUsage[usage]) return { buffer: given };
  throw new FftError(
    'buffer',
    `The FFT's buffer "${given.label || name.replace('fft_', '')}" lacks the usage ${usage}`,
  );
}

/** An `Fft` with scratch of its own, for a caller's buffers and encoders. Destroying it releases `fft`. */
export async function libraryPlan(gpu: Gpu, fft: Fft, cached: boolean): Promise<FftPlan> {
  const { device, memory } = gpu;
  const { input, output, precision } = fft.plan.problem;
  const held = new HandleGroup();
  held.add(fft);
  let scratch: BufferHandle[] | undefined;
  try {
    scratch = fft.scratchSizes.map((size) =>
      held.add(memory.createBuffer({ label: 'FFT scratch', owner: 'fft', size })),
    );
    await memory.settled();
  } catch (error) {
    held.release();
    throw error;
  }

  const encode = (encoder: GPUCommandEncoder, given: FftRunArguments): void => {
    if (!scratch) throw new FftError('buffer', 'This FFT plan has been destroyed');
    // All that can throw comes before the pass opens, so that a refusal leaves the caller's encoder usable.
    const steps = fft.dispatches<GPUBuffer | BufferHandle>(given, scratch).map(({ kernel, bindings, workgroups }) => {
      const resources = { ...given.bindings, ...bindings };
      const groups = kernel.groups.map(({ layout, bindings: declared }, group) => {
        const entries = declared.map(({ name, binding, uniform }) => {
          const resource = resourceOf(name, resources[name], uniform !== undefined);
          if (group > 0) return { binding, resource };
          // The data may be the start of a buffer that is too large to bind whole.
          const { buffer } = resource as GPUBufferBinding;
          return {
            binding,
            resource: { buffer, size: 4 * Math.floor(Math.min(buffer.size, memory.maxBindingSize) / 4) },
          };
        });
        return device.createBindGroup({ label: kernel.name, layout, entries });
      });
      return { pipeline: kernel.pipeline, groups, workgroups };
    });
    const pass = encoder.beginComputePass({ label: 'FFT' });
    for (const { pipeline, groups, workgroups } of steps) {
      pass.setPipeline(pipeline);
      groups.forEach((group, index) => pass.setBindGroup(index, group));
      pass.dispatchWorkgroups(...workgroupRows(workgroups));
    }
    pass.end();
  };

  const [inputBytes, outputBytes] = [input, output].map((layout) => bytesOf(layout, precision));
  const sharedBytes = fft.plan.problem.inPlace ? Math.max(inputBytes, outputBytes) : undefined;
  return {
    ...fft.times,
    cached,
    sources: fft.kernels.map(({ code }) => code),
    inputBytes: sharedBytes ?? inputBytes,
    outputBytes: sharedBytes ?? outputBytes,
    scratchBytes: fft.scratchSizes.reduce((sum, size) => sum + size, 0),
    encode,
    run(given) {
      const encoder = device.createCommandEncoder({ label: 'FFT' });
      encode(encoder, given);
      device.queue.submit([encoder.finish()]);
    },
    destroy() {
      scratch = undefined;
      held.release();
    },
  };
}
