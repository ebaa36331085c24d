import { expect, test, vi } from 'vitest';
import { FileLoader } from './file-loader.ts';

vi.mock('./side-files.ts', () => ({ fetchSog: async () => ({}) }));
vi.mock('./streamed-asset.ts', () => ({ unpackFile: async (gpu, { bytes }) => ({ gpu, bytes, release() {} }) }));

/** Asks for `wanted` as a view at rest does, with `stops` ahead of them, and draws whatever has come. */
async function evictionsUntilLoaded(stops, wanted, bytes) {
  const [work, evicted]: [Promise<unknown>[], unknown[]] = [[], []];
  const runtime = { jobs: { track: (job) => work.push(job) }, files: { content() {} } };
  const loader = new FileLoader(
    { runtime, unlessLost: (job) => job },
    { onEvict: (file) => evicted.push(file), onProgress() {} },
  );
  for (let frame = 0; frame < 20; frame++) {
    const queue = wanted.every(({ unpacked }) => unpacked)
      ? []
      : [...stops, ...wanted].filter(({ unpacked }) => !unpacked);
    loader.ask({ queue, wanted: new Set(wanted), bytes });
    await Promise.all(work.splice(0));
    loader.drawn = new Set([...stops, ...wanted].filter(({ unpacked }) => unpacked));
    expect(loader.heldBytes).toBeLessThanOrEqual(bytes);
  }
  expect(wanted.every(({ unpacked }) => unpacked)).toBe(true);
  return evicted.length;
}

const files = (count) => Array.from({ length: count }, () => ({ bytes: 10, downloadBytes: 1, asset: {} }));

test('a coarser level is fetched on the way only where it takes no room from the files that are wanted', async () => {
  const [crowded, roomy] = [files(4), files(4)];
  expect(await evictionsUntilLoaded(crowded, files(4), 40)).toBe(0);
  expect(await evictionsUntilLoaded(roomy, files(4), 60)).toBe(0);
  expect([crowded, roomy].map((stops) => stops.filter(({ unpacked }) => unpacked).length)).toEqual([0, 2]);
});
