import { expect, test } from 'vitest';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { CAMERA, testFrames } from '../frame/test-frames.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { prepareCensus } from './census.ts';
import { prepareProject } from './project.ts';

const gpu = await testGpu({ portable: true });

test("the census counts each tile's spans, over several pages of footprints", async () => {
  const { model, worldFromModel } = await testFrames(gpu).splatObject(randomSplats({ count: 700, seed: 1 }));
  const view = {
    objects: [{ splats: model.splats[0], worldFromModel }],
    camera: CAMERA,
    splatScale: 1,
    maxShDegree: 0,
  };
  const [project, census] = await Promise.all([prepareProject(gpu), prepareCensus(gpu)]);
  const region = { first: [1, 1], size: [5, 3] };
  const [counts, keys, ...pages] = await gpu.submit('census', (recorder) => {
    const projected = project.record(recorder, view, region, 32 * 256);
    const footprints = projected.footprintPages.map(({ buffer, count }) => recorder.read(buffer, 32 * count));
    return Promise.all([census(recorder, projected, region), recorder.read(projected.depthKeys), ...footprints]);
  });

  const expected = new Int32Array(15);
  const bytes = pages.flatMap((page) => [...new Uint8Array(page)]);
  for (let slot = 0; slot < 700; slot++) {
    if (new Int32Array(keys)[slot] === -1) continue;
    const [left, top, right, bottom] = bytes.slice(32 * slot + 28);
    for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) expected[5 * y + x]++;
  }
  expect([pages.length, Math.min(...expected) > 0]).toEqual([3, true]);
  expect(counts).toEqual(expected);
});
