import { afterEach, beforeAll, expect, test } from 'vitest';
import { writeSplatPly } from '../../formats/ply/write-splats.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { fromAxisAngle } from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import { cameraOf } from '../../runtime/pictures/render.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { startWorkbench } from '../api/start.ts';
import { scriptingApi } from '../api/tessera.ts';
import { openDocument } from '../documents/document.ts';
import { nodeModel } from '../node-model.ts';
import { splatSheetPly } from '../test-files.ts';
import { Workbench } from '../workbench.ts';

const workbench = new Workbench();
const tessera = scriptingApi(workbench);

const picture = async () => (await tessera.render({ camera: 'viewport', width: 32, height: 32 })).pixels;
const smallCamera = () => cameraOf(workbench.runtime, { camera: 'viewport', width: 32, height: 32 });
const RIGHT = { shape: 'range', property: 'x', min: 0 } as const;
const UPPER = { shape: 'range', property: 'y', min: 0 } as const;
const TURN = mat4.compose([0.1, 0.2, 0], fromAxisAngle([1, 1, 0], 0.8), [1, 1, 1]);

async function open(blob: Blob | Promise<Blob>) {
  const [id] = await tessera.open([{ path: 'splats.ply', blob: await blob }], { keepCoordinates: true });
  tessera.setCamera({ position: [0, 0, 3], target: [0, 0, 0] });
  return id;
}
const plyOf = (block) => writeSplatPly({ count: block.count, shDegree: 1, blocks: [block] });
const cloud = (count: number, seed = 1) => randomSplats({ count, seed, shDegree: 1, scales: [0.02, 0.06] });
const reopen = (document) =>
  openDocument(workbench, document, async ({ sha256 }) => workbench.files.blobByHash(sha256)!);

function takeAlerts() {
  const { alerts } = workbench.session.getState();
  workbench.session.setState({ alerts: [] });
  return alerts.map(({ message }) => message);
}

beforeAll(() => startWorkbench(workbench, { portable: true }));

afterEach(async () => {
  workbench.history.reset();
  await tessera.idle();
  expect(takeAlerts()).toEqual([]);
  expect((await tessera.memory()).owners.filter(({ owner }) => owner.startsWith('splat'))).toEqual([]);
});

test('selections join, invert and grow; locks and hiding guard; undo takes back each step', async () => {
  await open(splatSheetPly());
  expect(await tessera.selectSplats(RIGHT)).toBe(72);
  expect(await tessera.selectSplats(UPPER, { mode: 'add' })).toBe(108);
  expect(await tessera.invertSplatSelection()).toBe(36);
  expect(await tessera.growSplatSelection({ radius: 0.1 })).toBe(48);
  expect(await tessera.selectSplats(RIGHT, { mode: 'subtract' })).toBe(42);
  expect(await tessera.selectSplats(UPPER, { mode: 'intersect' })).toBe(6);
  await tessera.lockSplats();
  // Without waiting: calls take their turns.
  void tessera.selectSplats(RIGHT);
  await tessera.hideSplats();
  await tessera.selectSplats({ shape: 'all' });
  expect(await tessera.deleteSplats()).toBe(66);
  await tessera.cropSplats({ shape: 'sphere', center: [9, 9, 9], radius: 1 });
  expect(await tessera.splatCounts()).toEqual({ splats: 6, selected: 0, deleted: 66, hidden: 72, locked: 6 });
  tessera.undo();
  tessera.undo();
  expect(await tessera.splatCounts()).toMatchObject({ splats: 72, selected: 66, deleted: 0 });
  tessera.undo();
  expect(await tessera.splatCounts()).toMatchObject({ selected: 0 });
  while (tessera.redo());
  await Promise.all([tessera.restoreSplats(), tessera.unhideSplats(), tessera.unlockSplats()]);
  expect(tessera.nodes()[0]).not.toHaveProperty('splatEdits');
  expect(await tessera.splatCounts()).toMatchObject({ splats: 144 });
});

test('the surface is what is in front, and splats of another object count as in front', async () => {
  const [front, back] = [await open(splatSheetPly()), await open(splatSheetPly())];
  tessera.transform(back, { position: [0, 0, -1], scale: [0.5, 0.5, 0.5] });
  expect(await tessera.selectSplats({ shape: 'all' })).toBe(288);
  expect(await tessera.selectSplats({ shape: 'all' }, { surface: true, nodes: [back], camera: smallCamera() })).toBe(0);
  tessera.setVisible(front, false);
  expect(await tessera.selectSplats({ shape: 'all' }, { surface: true, camera: smallCamera() })).toBeGreaterThan(10);
  expect(await tessera.splatColorAt([16, 16], { camera: smallCamera() })).toEqual(
    [1, 0, 0].map((value) => expect.closeTo(value)),
  );
});

test('edits of every kind survive a lost device and the document, which holds masks and no splats', async () => {
  await open(plyOf(cloud(2000)));
  const untouched = await picture();
  await tessera.selectSplats({ shape: 'range', property: 'opacity', min: 0.4 });
  await tessera.deleteSplats();
  await tessera.selectSplats({ shape: 'sphere', center: [0, 0, 1], radius: 0.6 });
  const steps = workbench.history.getState().past.length;
  for (let frame = 0; frame < 3; frame++) await tessera.transformSplats(TURN, { gesture: 'drag' });
  workbench.history.endGesture();
  expect(workbench.history.getState().past.length).toBe(steps + 1);
  await tessera.adjustSplatColor({ brightness: 1 });
  await tessera.adjustSplatColor({ saturation: 0 });
  await tessera.cropSplats({ shape: 'box', center: [0, 0, 0], size: [1.5, 3, 3] });
  const [edited, document, counts] = [await picture(), await tessera.document(), await tessera.splatCounts()];
  expect(psnr(edited, untouched)).toBeLessThan(25);
  expect(document.nodes[0].splatEdits).toMatchObject({
    deleted: { asset: expect.any(String) },
    steps: [
      { kind: 'transform', mask: expect.any(String) },
      { adjustment: { brightness: 1, saturation: 0 } },
      { kind: 'crop' },
    ],
  });
  expect(Object.values(document.assets).map(({ entry }) => entry)).toEqual(['splats.ply', 'splats.mask']);

  await reopen(document);
  expect(await picture()).toEqual(edited);
  await tessera.selectSplats(RIGHT);
  const selected = (await tessera.splatCounts()).selected;
  const { device } = (await workbench.runtime.engine()).gpu;
  device.destroy();
  await device.lost;
  await tessera.idle();
  expect(await picture()).toEqual(edited);
  expect(await tessera.splatCounts()).toEqual({ ...counts, selected });
});

test('a turn of the hue makes red splats green, in the picture and in an export', async () => {
  const id = await open(splatSheetPly());
  const middle = async () => Array.from((await picture()).subarray(4 * (16 * 32 + 16))).slice(0, 3);
  const [red, green, blue] = await middle();
  expect(red).toBeGreaterThan(green + 200);
  await tessera.adjustSplatColor({ hue: 120 });
  const turned = [blue, red, green].map((level) => expect.closeTo(level, -0.5));
  expect(await middle()).toEqual(turned);
  const exported = await tessera.export(id, 'ply', { keepCoordinates: true });
  workbench.history.reset();
  await open(exported);
  expect(await middle()).toEqual(turned);
});

test('separating and merging keep the picture, and a duplicate is edited apart from its original', async () => {
  const [first, second] = [await open(plyOf(cloud(101))), await open(plyOf(cloud(70, 2)))];
  tessera.transform(second, { position: [0.3, 0, 0], rotation: fromAxisAngle([0, 1, 1], 2), scale: [0.7, 0.7, 0.7] });
  await tessera.adjustSplatColor({ temperature: 1 }, { nodes: [second] });
  const before = await picture();
  const count = await tessera.selectSplats(UPPER, { nodes: [first] });
  const [part] = await tessera.separateSplats();
  await tessera.idle();
  expect(tessera.nodes().map(({ info }) => info!.splats)).toEqual([101 - count, 70, count]);
  expect(tessera.nodes()[2].bounds.min[1]).toBeGreaterThanOrEqual(0);
  expect(await picture()).toEqual(before);

  const [copy] = await tessera.duplicateSplats({ nodes: [part] });
  await tessera.transformSplats(mat4.translation([0, 0, 9]), { nodes: [copy] });
  expect(await picture()).toEqual(before);
  expect(await tessera.mergeSplats()).toBe(first);
  expect(await tessera.splatCounts()).toMatchObject({ splats: 171 + count, selected: count });
  await reopen(await tessera.document());
  expect(tessera.nodes()).toHaveLength(1);
  expect(psnr(await picture(), before)).toBeGreaterThan(50);

  // What leaves for other programs, or for a reconstruction, is what is shown.
  const { splats } = await nodeModel(workbench, tessera.nodes()[0]);
  expect(splats.map((set) => set.count)).toEqual([101 - count, 70, count, count]);
  const exported = await tessera.export(first, 'ply', { keepCoordinates: true });
  tessera.delete([first]);
  await open(exported);
  expect(psnr(await picture(), before)).toBeGreaterThan(50);
});

test('floaters are previewed without a change, then removed, and the surface stays', async () => {
  const block = cloud(403);
  for (let i = 0; i < 400; i++) block.positions.set([(i % 20) / 20, Math.floor(i / 20) / 20, 0], 3 * i);
  block.logScales.fill(Math.log(0.02));
  block.opacities.fill(0.5);
  block.positions.set([0, 0, 1.5, -1, 0.5, -1, 0.5, 0.5, 0.05], 1200);
  block.opacities[402] = 0.008;
  await open(plyOf(block));
  expect(await tessera.previewFloaters()).toEqual({ floaters: 3, isolated: 2, faint: 1 });
  expect(tessera.nodes()[0].splatEdits).toBeUndefined();
  expect(await tessera.removeFloaters()).toBe(3);
  const { edges } = await tessera.splatHistogram('z');
  expect([edges[0], edges.at(-1)]).toEqual([0, 0]);
});

test('three points level the ground with the camera above it, and two set the scale', async () => {
  const id = await open(splatSheetPly());
  tessera.transform(id, { position: [1, 2, -3], rotation: fromAxisAngle([1, 0.3, 0.2], 0.5) });
  const corners = () =>
    (
      [
        [0, 0, 0],
        [0, 1, 0],
        [1, 0, 0],
      ] as const
    ).map((point) => mat4.transformPoint(worldFromModel(tessera.nodes()[0]), point));
  await tessera.levelGround(corners());
  expect(corners().map(([, y]) => y)).toEqual([0, 0, 0].map((y) => expect.closeTo(y, 9)));
  expect(tessera.camera().position[1]).toBeGreaterThan(1);
  expect(await tessera.setScale(corners().slice(0, 2), 2.5)).toBeCloseTo(2.5, 9);
  expect(vec3.distance(corners()[0], corners()[2])).toBeCloseTo(2.5, 9);
});

test('what makes no sense is refused, and changes nothing', async () => {
  await expect(tessera.deleteSplats()).rejects.toThrow('no splats to edit');
  await open(splatSheetPly());
  await tessera.selectSplats(RIGHT);
  const { scene } = workbench.history.getState();
  await expect(tessera.selectSplats({ shape: 'sphere', center: [0, NaN, 0], radius: 1 })).rejects.toThrow('center.1');
  await expect(tessera.transformSplats(mat4.IDENTITY.map(() => 0))).rejects.toThrow('flatten');
  await expect(
    tessera.levelGround([
      [0, 0, 0],
      [1, 1, 1],
      [2, 2, 2],
    ]),
  ).rejects.toThrow('on a line');
  await expect(tessera.mergeSplats()).rejects.toThrow('splats.ply: merging needs a second object');
  expect(workbench.history.getState().scene).toBe(scene);

  // The mask of a file with ten splats.
  const document = await tessera.document();
  await reopen({ ...document, nodes: [{ ...document.nodes[0], splatEdits: { deleted: 'VE0BAAoBAg' } }] });
  await expect(picture()).rejects.toThrow('splats.ply');
  expect(takeAlerts()).toEqual([expect.stringContaining('splats.ply: its edits are for 10 splats, and it has 144')]);
});
