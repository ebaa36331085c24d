import { expect, test } from 'vitest';
import { CORPUS_URL, testGpu } from '../../engine/gpu/test-gpu.ts';
import { fromHalf } from '../../geometry/maths/half.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { openAsset } from '../../ops/open.ts';
import { fetchSog } from './side-files.ts';
import { unpackFile } from './streamed-asset.ts';
import { unbundledSog } from './test-levels.ts';

const gpu = await testGpu({ portable: true });
const CONTEXT = { signal: new AbortController().signal, onProgress() {} };

const farthest = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);
const every = (values, stride, places) => Array.from(values).filter((_, at) => places.includes(at % stride));

/** The CPU's reader decodes with libwebp, and shares no arithmetic with the kernel. */
async function expectAsOnCpu(content) {
  const sog = await fetchSog(content, content.entry, CONTEXT);
  const [cpu] = (await openAsset({ name: 'a', entry: content.entry, files: sog.files })).splats;
  const file = { path: content.entry, count: cpu.count, asset: { levels: cpu } };
  const { splats, release } = await unpackFile(gpu, file, sog);
  const [[page], [wanted]] = [splats.pages, cpu.pages];
  const [centers, shapes, sh] = await Promise.all(
    [page.storedCenters, page.storedShapes, page.storedSh].map((each) => gpu.read(each)),
  );
  release();
  expect([splats.shDegree, splats.hasPalette, splats.hasCores]).toEqual([cpu.shDegree, cpu.hasPalette, cpu.hasCores]);
  const gap = (Type, made, own, stride, places) =>
    farthest(every(new Type(made), stride, places), every(new Type(own.buffer), stride, places));
  const reach = Math.max(...cpu.bounds.max.map(Math.abs), ...cpu.bounds.min.map(Math.abs));
  expect(gap(Float32Array, centers, wanted.centers, 4, [0, 1, 2])).toBeLessThan(4e-6 * reach);
  expect(gap(Int16Array, centers, wanted.centers, 8, [6])).toBeLessThanOrEqual(1);
  expect(gap(Uint16Array, centers, wanted.centers, 8, [7])).toBeLessThanOrEqual(2);
  // The sines of a software GPU are good to about one part in 5,000.
  expect(gap(Int16Array, shapes, wanted.shapes, 10, [0, 1, 2, 3])).toBeLessThanOrEqual(12);
  expect(gap(Int16Array, shapes, wanted.shapes, 10, [4, 5, 6, 7, 8])).toBeLessThanOrEqual(1);
  expect(gap(Uint16Array, shapes, wanted.shapes, 10, [9])).toBe(0);
  expect(farthest(Array.from(wanted.sh, fromHalf), Array.from(new Uint16Array(sh), fromHalf))).toBeLessThan(2e-3);
}

test.each([
  ['without SH', 0, 1],
  ['with a palette', 3, 1],
  ['of version 3', 1, 1.4],
])('a SOG %s is unpacked as the CPU reads it, transparent texels too', async (_, shDegree, opacity) => {
  const block = randomSplats({ count: 700, seed: 5, shDegree });
  block.opacities.set([opacity, 0, 0.004]);
  await expectAsOnCpu({ entry: 'a/meta.json', files: await unbundledSog('a', block, shDegree) });
});

test.runIf(CORPUS_URL).each(gpu.adapter.software ? ['playbot/5_0'] : ['playbot/0_0', 'logo-sog-v1'])(
  '%s is unpacked as the CPU reads it',
  async (folder) => {
    const url = new URL(`${CORPUS_URL}/data/splats/${folder}/meta.json`, location.href).href;
    await expectAsOnCpu({
      entry: 'a/meta.json',
      url,
      files: [{ path: 'a/meta.json', blob: await (await fetch(url)).blob() }],
    });
  },
);
