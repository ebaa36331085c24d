import { afterAll, expect, test, vi } from 'vitest';
import { openAsset } from '../../ops/open.ts';
import { nodeById } from '../../scene/edits.ts';
import { startForSuite } from '../api/test-start.ts';
import { scriptingApi } from '../api/tessera.ts';
import { bakeNode } from '../sharing/bake.ts';
import { splatSheetPly } from '../test-files.ts';
import { Workbench } from '../workbench.ts';

const workbench = new Workbench();
const tessera = scriptingApi(workbench);

startForSuite(workbench);

afterAll(async () => {
  vi.restoreAllMocks();
  workbench.history.reset();
  await tessera.idle();
});

async function contentsOf(entry: string, blob: Blob) {
  const [{ count, bounds }] = (await openAsset({ name: entry, entry, files: [{ path: entry, blob }] })).splats;
  return [count, ...bounds.min, ...bounds.max];
}

const near = (values: number[]) => values.map((value) => expect.closeTo(value, 3));

test('a large object is exported and shared from the GPU as it is edited, and a stretched one from its file', async () => {
  const [id] = await tessera.open([{ path: 'sheet.ply', blob: splatSheetPly(300) }], { keepCoordinates: true });
  await tessera.cropSplats({ shape: 'box', center: [-0.75, 0, 0], size: [2, 2, 2] });
  tessera.transform(id, { position: [1, 2, 3], scale: [2, 2, 2] });
  await tessera.idle();
  const { gpu } = await workbench.runtime.engine();
  // On a software GPU the files are the faster way.
  vi.spyOn(gpu.adapter, 'software', 'get').mockReturnValue(false);
  const submit = vi.spyOn(gpu, 'submit');
  const gathered = () => submit.mock.calls.filter(([label]) => label === 'gather splats').length;

  const exact = await contentsOf('a.ply', await tessera.export(id, 'ply'));
  expect(exact[0]).toBe(225 * 300);
  for (const format of ['sog', 'spz'] as const)
    expect(await contentsOf(`a.${format}`, await tessera.export(id, format))).toEqual(near(exact));
  const context = { signal: new AbortController().signal, onProgress() {} };
  const { files } = await bakeNode(workbench, nodeById(workbench.scene, id), true, (_, make) => make(), context);
  expect(await contentsOf('a.sog', files[0].blob)).toEqual(near([exact[0], -0.5, -0.5, 0, 224 / 299 - 0.5, 0.5, 0]));
  expect(gathered()).toBe(3);

  tessera.transform(id, { scale: [2, 1, 1] });
  const [count, , lowest, , , highest] = await contentsOf('a.spz', await tessera.export(id, 'spz'));
  expect([count, highest - lowest, gathered()]).toEqual(near([exact[0], 1, 3]));
});
