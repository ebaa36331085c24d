import { expect, test } from 'vitest';
import { chunkX, testLevels } from '../../runtime/streaming/test-levels.ts';
import { startForSuite } from '../api/test-start.ts';
import { scriptingApi } from '../api/tessera.ts';
import { Workbench } from '../workbench.ts';
import { beginSplatEditing } from './summary.ts';

/** Two chunks, and far behind the camera 16 million splats in files that nobody may ask for. */
async function hugeScene() {
  const [entry, ...files] = await testLevels(2);
  const list = JSON.parse(await entry.blob.text());
  for (let far = 0; far < 4; far++) {
    const file = list.filenames.push(`0_0/meta.json`) - 1;
    const bound = { min: [0, 0, 1000], max: [1, 1, 1001] };
    list.tree.children.push({ bound, lods: { 0: { file, offset: 0, count: 4_000_000 } } });
  }
  return [{ ...entry, blob: new Blob([JSON.stringify(list)]) }, ...files];
}

const workbench = new Workbench();
const tessera = scriptingApi(workbench);
startForSuite(workbench);

test('a dropped scene that is too large for the GPU is selected in, deleted from and cropped, and other tools name the limit', async () => {
  const { runtime } = workbench;
  runtime.session.setState({ bvhView: { costMap: false, quality: 'fast', lazy: true } });
  const [id] = await tessera.open(await hugeScene(), { keepCoordinates: true });
  const lookAt = async (x) => {
    tessera.setCamera({ position: [x, 0, 2.5], target: [x, 0, 0] });
    await tessera.idle();
    const pixels = await runtime.liveEngine.frames.renderer.readPixels();
    return [0, 1, 2].map((channel) => Number(pixels[4 * (16 * 32 + 16) + channel] > 100)).join('');
  };
  runtime.screen.attach({ present() {} });
  runtime.screen.resize(32, 32);
  expect([await lookAt(-0.3), tessera.nodes()[0].info.splats]).toEqual(['010', 16_000_512]);

  const endEditing = beginSplatEditing(workbench);
  expect(await tessera.selectSplats({ shape: 'box', center: [-1, 0, 0], size: [2, 2, 2] })).toBe(128);
  expect([await lookAt(-0.3), await lookAt(0.3)]).toEqual(['110', '010']);
  expect(await tessera.deleteSplats()).toBe(128);
  endEditing();
  expect([await lookAt(-0.4), await lookAt(0.3), tessera.nodes()[0].info.splats]).toEqual(['000', '010', 16_000_384]);
  const { pixels } = await tessera.render({ camera: 'viewport', width: 32, height: 32 });
  expect(pixels[4 * (16 * 32 + 16)]).toBeGreaterThan(200);
  expect(await tessera.selectSplats({ shape: 'rectangle', from: [0, 0], to: [32, 32] })).toBe(128);

  await tessera.cropSplats({ shape: 'sphere', center: [0, 0, 0], radius: 2 });
  expect([await lookAt(chunkX(1)), tessera.nodes()[0].info.splats]).toEqual(['000', 128]);
  await tessera.restoreSplats();
  expect([await lookAt(chunkX(1)), await lookAt(-0.3)]).toEqual(['010', '010']);

  const limit = /^site: .* needs all of its 16,000,512 splats at once, and the limit on this GPU is 11,545,611\./;
  await expect(tessera.selectSplats({ shape: 'all' })).rejects.toThrow(limit);
  await expect(tessera.shrink(id, { keep: 0.5 })).rejects.toThrow(limit);
  await expect(tessera.raycast([0, 0, 1, 0, 0, -1])).rejects.toThrow(limit);
  expect(workbench.session.getState().alerts).toEqual([]);
  workbench.history.edit('Trace', (scene) => ({ ...scene, view: { ...scene.view, traced: true } }));
  expect([await lookAt(0), workbench.session.getState().alerts]).toMatchObject([
    '010',
    [{ message: expect.stringMatching(limit) }],
  ]);
});
