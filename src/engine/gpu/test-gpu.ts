import { afterAll, afterEach, expect } from 'vitest';
import { requestDevice, type DeviceOptions } from './device.ts';
import { Gpu } from './gpu.ts';
import type { BufferHandle, TextureHandle } from './handle.ts';
import { disputedStructs, optionalFeaturesIn } from './test-portability.ts';

/** Kernels are tested on both: default limits without subgroups, and all that the adapter offers. */
export const DEVICE_KINDS: readonly (DeviceOptions & { kind: string })[] = [
  { kind: 'default limits', portable: true },
  { kind: 'adapter limits', portable: false },
];

/** Where tests fetch real data from. Empty without `TESSERA_CORPUS`. */
export const CORPUS_URL: string = import.meta.env.CORPUS_URL as string;

interface SharedDevice {
  readonly device: GPUDevice;
  /** Since the last test ended. */
  readonly errors: string[];
}

/** By whether they are portable. All suites share them, since compiling is much of a test's time on a software GPU. */
const sharedDevices = new Map<boolean, Promise<SharedDevice>>();

async function shareDevice(portable: boolean): Promise<SharedDevice> {
  const device = await requestDevice({ portable });
  const errors: string[] = [];
  device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
  const createShaderModule = device.createShaderModule.bind(device);
  device.createShaderModule = (descriptor) => {
    errors.push(...optionalFeaturesIn(descriptor.code).map((feature) => `${descriptor.label} needs ${feature}`));
    errors.push(
      ...disputedStructs(descriptor.code).map((name) => `the layout of ${name} in ${descriptor.label} is in doubt`),
    );
    return createShaderModule(descriptor);
  };
  return { device, errors };
}

/** The device for the enclosing suite. A WebGPU error, or a shader that only Chrome would take, fails the test that caused it. */
export async function testDevice({ portable = false }: DeviceOptions = {}): Promise<GPUDevice> {
  const sharing = sharedDevices.get(portable) ?? shareDevice(portable);
  sharedDevices.set(portable, sharing);
  afterEach(async () => expect((await sharing).errors.splice(0)).toEqual([]));
  return (await sharing).device;
}

/** For a test that causes WebGPU errors on purpose. */
export async function forgetDeviceErrors(): Promise<void> {
  for (const sharing of sharedDevices.values()) (await sharing).errors.length = 0;
}

/** A GPU for the enclosing suite, on `testDevice`. */
export async function testGpu(options?: DeviceOptions): Promise<Gpu> {
  const device = testDevice(options);
  let gpu: Gpu | undefined;
  // Hooks run in reverse, so this comes before the device's errors are looked at.
  afterEach(() => gpu?.finished());
  const resources: { destroy(): void }[] = [];
  afterAll(() => resources.forEach((resource) => resource.destroy()));
  const { memory } = (gpu = new Gpu(await device));
  const [createBuffer, createTexture] = [memory.createBuffer.bind(memory), memory.createTexture.bind(memory)];
  const noted = <Made extends BufferHandle | TextureHandle>(made: Made): Made => (resources.push(made.raw), made);
  memory.createBuffer = (request) => noted(createBuffer(request));
  memory.createTexture = (request) => noted(createTexture(request));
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
