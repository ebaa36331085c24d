import { describe, expect, test, vi } from 'vitest';
import { InvalidSizeError, OutOfMemoryError, UseAfterReleaseError } from './errors.ts';
import { Gpu } from './gpu.ts';
import { allocatePages } from './paged-array.ts';
import { testGpu } from './test-gpu.ts';

const MIB = 2 ** 20;

describe('GPU memory at default limits', async () => {
  const { device } = await testGpu({ portable: true });
  const named = { label: 'thing', owner: 'test' };

  test('counts references, and refuses every use after the last release', () => {
    const { memory } = new Gpu(device);
    const handle = memory.createBuffer({ ...named, size: 10, usage: GPUBufferUsage.VERTEX });
    expect(handle.retain().info()).toEqual({
      ...named,
      device,
      size: 12,
      properties: { kind: 'buffer', usage: GPUBufferUsage.VERTEX },
      referenceCount: 2,
    });
    handle.release();
    expect(memory.report().owners).toEqual([{ owner: 'test', bytes: 12, count: 1 }]);
    handle.release();
    expect(memory.report().used).toBe(0);
    for (const use of [() => handle.raw, () => handle.retain(), () => handle.release(), () => handle.info()]) {
      expect(use).toThrow(UseAfterReleaseError);
    }
  });

  test('counts a texture with its mip levels, layers and samples', () => {
    const { memory } = new Gpu(device);
    const usage = GPUTextureUsage.RENDER_ATTACHMENT;
    const sizeOf = (shape) => memory.createTexture({ ...named, width: 8, height: 2, usage, ...shape }).size;
    expect(sizeOf({ format: 'rgba16float', mipLevelCount: 4, layers: 3 })).toBe((16 + 4 + 2 + 1) * 3 * 8);
    expect(sizeOf({ format: 'depth32float', sampleCount: 4 })).toBe(16 * 4 * 4);
  });

  test('refuses sizes that are impossible, naming the limit', () => {
    const { memory } = new Gpu(device);
    for (const size of [0, -4, 1.5, NaN, Infinity])
      expect(() => memory.createBuffer({ ...named, size })).toThrow(InvalidSizeError);
    expect(() => memory.createBuffer({ ...named, size: 257 * MIB })).toThrow(/maxBufferSize/);
    const texture = { ...named, height: 1, format: 'r8unorm', usage: GPUTextureUsage.COPY_DST };
    expect(() => memory.createTexture({ ...texture, width: 0 })).toThrow(InvalidSizeError);
    expect(() => memory.createTexture({ ...texture, width: 8193 })).toThrow(/maxTextureDimension2D/);
  });

  test('keeps to its budget, giving up idle scratch first', () => {
    const gpu = new Gpu(device, { budget: 3 * MIB });
    gpu.submit('fill the pool', (recorder) => recorder.scratch('scratch', 2 * MIB));
    expect(gpu.memory.report()).toMatchObject({ used: 0, pooled: 2 * MIB, owners: [] });
    gpu.memory.createBuffer({ ...named, size: 2 * MIB });
    expect(() => gpu.memory.createBuffer({ ...named, size: 2 * MIB })).toThrow(OutOfMemoryError);
    expect(gpu.memory.report()).toMatchObject({ used: 2 * MIB, pooled: 0, peak: 2 * MIB });
  });

  test('destroys a buffer only after the work that uses it', async () => {
    const gpu = new Gpu(device);
    const handle = gpu.memory.upload(named, Uint8Array.of(1, 2, 3, 4, 5));
    const destroy = vi.spyOn(handle.raw, 'destroy');
    const bytes = gpu.submit('read', (recorder) => {
      const reading = recorder.read(handle);
      handle.release();
      expect(gpu.memory.report().retiring).toBe(0);
      return reading;
    });
    expect(gpu.memory.report().retiring).toBe(8);
    expect(destroy).not.toHaveBeenCalled();
    expect([...new Uint8Array(await bytes)]).toEqual([1, 2, 3, 4, 5, 0, 0, 0]);
    await gpu.memory.settled();
    expect(destroy).toHaveBeenCalledOnce();
    expect(gpu.memory.report().retiring).toBe(0);
  });

  test('reuses scratch, but never lends one buffer twice', () => {
    const gpu = new Gpu(device);
    const take = () => gpu.submit('take', (recorder) => [recorder.scratch('a', 5000), recorder.scratch('b', 4900)]);
    const [a, b] = take();
    expect(a).not.toBe(b);
    expect(take().map(({ id }) => id)).toEqual([a.id, b.id]);
  });

  test('holds nothing after a recording that throws', () => {
    const gpu = new Gpu(device);
    const handle = gpu.memory.createBuffer({ ...named, size: 16 });
    const record = (recorder) => {
      void recorder.read(handle);
      recorder.scratch('scratch', 100);
      throw new Error('halfway');
    };
    expect(() => gpu.submit('fail', record)).toThrow('halfway');
    handle.release();
    gpu.memory.trim();
    expect(gpu.memory.report()).toMatchObject({ used: 0, pooled: 0 });
  });

  test('pages an array past one binding', () => {
    const { memory } = new Gpu(device);
    const shape = { length: 3_000_000, stride: 48, pageBytes: memory.maxBindingSize };
    const allocate = (size) => memory.createBuffer({ ...named, size });
    const perPage = Math.floor((128 * MIB) / 48);
    expect(allocatePages(shape, allocate).map(({ first, count, buffer }) => [first, count, buffer.size])).toEqual([
      [0, perPage, 48 * perPage],
      [perPage, 3_000_000 - perPage, 48 * (3_000_000 - perPage)],
    ]);
    expect(() => allocatePages({ ...shape, stride: 129 * MIB }, allocate)).toThrow(InvalidSizeError);
  });
});
