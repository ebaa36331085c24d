import { describe, expect, test } from 'vitest';
import { PacedUploads } from './paced-uploads.ts';
import { readWords, testGpu } from './test-gpu.ts';

describe('paced uploads', async () => {
  const gpu = await testGpu({ portable: true });

  test('fill large and small buffers exactly, from views into a larger array', async () => {
    const words = new Uint32Array(5_000_000).map((_, i) => i * 2654435761);
    const views = [words.subarray(7, 12), words.subarray(3), words.subarray(100, 2_000_100)];
    const uploads = new PacedUploads(gpu);
    const buffers = views.map((view) => uploads.add({ label: 'words', owner: 'test' }, view));
    const { used } = gpu.memory.report();
    await uploads.finish();
    expect(gpu.memory.report().used).toBe(used);
    for (const [i, buffer] of buffers.entries()) {
      expect((await readWords(gpu, buffer)).every((word, at) => word === views[i][at])).toBe(true);
      expect(buffer.size).toBe(views[i].byteLength);
      buffer.release();
    }
  });
});
