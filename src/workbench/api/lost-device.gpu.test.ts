import { expect, test } from 'vitest';
import { requestDevice } from '../../engine/gpu/device.ts';
import { testDevice } from '../../engine/gpu/test-gpu.ts';
import { boxObj, splatSheetPly } from '../test-files.ts';
import { Workbench } from '../workbench.ts';
import { scriptingApi } from './tessera.ts';
import { startForSuite } from './test-start.ts';

const [WIDTH, HEIGHT] = [64, 48];
const workbench = new Workbench();
const tessera = scriptingApi(workbench);
const devices = [requestDevice({ portable: true }), testDevice({ portable: true })];
startForSuite(workbench, { device: () => devices.shift() });

test('a lost device is replaced, with the same picture, picks and history', async () => {
  const picture = () => tessera.render({ camera: 'viewport', width: WIDTH, height: HEIGHT });
  workbench.runtime.screen.attach({ present() {} });
  workbench.runtime.screen.resize(WIDTH, HEIGHT);
  const [cube] = await tessera.open([
    { path: 'a.obj', blob: new Blob([boxObj([0.3, 0.3, 1])]) },
    { path: 'sheet.ply', blob: splatSheetPly() },
  ]);
  tessera.setCamera({ position: [0, 0, 4], target: [0, 0, 0] });
  const [before, { gpu }] = [await picture(), await workbench.runtime.engine()];
  workbench.runtime.screen.present();
  gpu.device.destroy();
  await gpu.device.lost;
  await tessera.idle();
  expect((await workbench.runtime.engine()).gpu).not.toBe(gpu);
  expect(workbench.session.getState()).toMatchObject({ gpu: { state: 'ready' }, alerts: [] });
  expect(await picture()).toEqual(before);
  expect((await tessera.pick(WIDTH / 2, HEIGHT / 2)).node).toBe(cube);
  expect(tessera.undo()).toBe(true);
});
