import { afterAll, afterEach, expect } from 'vitest';
import { requestDevice, type DeviceOptions } from './device.ts';
import { Gpu } from './gpu.ts';
import type { BufferHandle } from './handle.ts';
import { optionalFeaturesIn } from './test-portability.ts';

/** Kernels are tested on both: default limits without subgroups, and all that the adapter offers. */
export const DEVICE_KINDS: readonly (DeviceOptions & { kind: string })[] = [
  { kind: 'default limits', portable: true },
  { kind: 'adapter limits', portable: false },
];

/** Where tests fetch real data from. Empty without `TESSERA_CORPUS`. */
export const CORPUS_URL: string = import.meta.env.CORPUS_URL as string;

/** A device for the enclosing suite. A WebGPU error, or a shader that only Chrome would take, fails the test that caused it. */
export async function testGpu(options: DeviceOptions = {}): Promise<Gpu> {
  const errors: string[] = [];
  const shaders: GPUShaderModuleDescriptor[] = [];
  let gpu: Gpu | undefined;
  afterEach(async () => {
    await gpu?.finished();
    for (const { label, code } of shaders.splice(0))
      errors.push(...optionalFeaturesIn(code).map((feature) => `${label} needs ${feature}`));
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(() => gpu?.device.destroy());
  gpu = new Gpu(await requestDevice(options));
  gpu.device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
  const createShaderModule = gpu.device.createShaderModule.bind(gpu.device);
  gpu.device.createShaderModule = (descriptor) => {
    shaders.push(descriptor);
    return createShaderModule(descriptor);
  };
  return gpu;
}

export function testBuffer(gpu: Gpu, data: ArrayBufferView<ArrayBuffer>): BufferHandle {
  return gpu.memory.upload({ label: 'test data', owner: 'test' }, data);
}

export const POISON = 0xdeadbeef;

/** An output buffer in which anything left unwritten shows. */
export function poisonedBuffer(gpu: Gpu, words: number): BufferHandle {
  return testBuffer(gpu, new Uint32Array(words).fill(POISON));
}

export async function readWords(gpu: Gpu, buffer: BufferHandle, words: number = buffer.size / 4): Promise<Uint32Array> {
  return new Uint32Array(await gpu.read(buffer, 4 * words));
}
