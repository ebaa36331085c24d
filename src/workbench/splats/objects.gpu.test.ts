import { afterEach, expect, test } from 'vitest';
import spzUrl from '../../formats/fixtures/rdf-extension-v3.spz?url';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { psnr } from '../../geometry/pictures/psnr.ts';
import { openAsset } from '../../ops/open.ts';
import { anchorInWorld } from '../../scene/anchors.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { startForSuite } from '../api/test-start.ts';
import { scriptingApi } from '../api/tessera.ts';
import { openDocument } from '../documents/document.ts';
import { boxObj, splatSheetPly } from '../test-files.ts';
import { Workbench } from '../workbench.ts';

const workbench = new Workbench();
const tessera = scriptingApi(workbench);

const RIGHT = { shape: 'range', property: 'x', min: 0 } as const;
const UPPER = { shape: 'range', property: 'y', min: 0 } as const;
const LEFT_HALF = { shape: 'box', center: [-1, 0, 0], size: [2, 2, 2] } as const;

const counts = () => tessera.nodes().map(({ info }) => info!.splats);
const near = (values) => values.map((value) => expect.closeTo(value, 5));

async function openSheet(perSide = 12) {
  const [id] = await tessera.open([{ path: 'sheet.ply', blob: splatSheetPly(perSide) }], { keepCoordinates: true });
  tessera.setCamera({ position: [0, 0, 3], target: [0, 0, 0], rollDegrees: undefined });
  return id;
}

startForSuite(workbench);

afterEach(async () => {
  workbench.history.reset();
  await tessera.idle();
});

test('whatever reads splats sees the edits that were asked for before it, awaited or not', async () => {
  const id = await openSheet();
  const framed = async () => (await tessera.render({ width: 16, height: 16 })).pixels;
  await tessera.cropSplats(LEFT_HALF);
  expect(counts()).toEqual([72]);
  const cropped = await framed();
  const readers = [
    async () => (await tessera.splatCounts()).splats,
    async () => (await tessera.splatHistogram('x')).counts.reduce((sum, count) => sum + count),
    async () => [...(await tessera.raycast([0.4, 0, 1, 0, 0, -1]))],
    async () => (await tessera.document()).nodes[0].splatEdits?.steps?.length,
    framed,
    async () => {
      const files = [{ path: 'a.ply', blob: await tessera.export(id, 'ply') }];
      return (await openAsset({ name: 'a.ply', entry: 'a.ply', files })).splats[0].count;
    },
    async () => (await tessera.shrink(id, { keep: 0.5, steps: 0 })).splats,
  ];
  const results = [];
  for (const read of readers) {
    tessera.undo();
    void tessera.cropSplats(LEFT_HALF);
    results.push(await read());
  }
  expect(results).toEqual([72, 72, [Infinity], 1, cropped, 72, 36]);
});

test('a node has the right figures straight after an undo or a copy', async () => {
  const id = await openSheet();
  await tessera.cropSplats(LEFT_HALF);
  await tessera.selectSplats(UPPER);
  await tessera.deleteSplats();
  expect(counts()).toEqual([36]);
  tessera.undo();
  tessera.duplicate([id]);
  expect(counts()).toEqual([72, 72]);
});

test('the full bounds hold every splat that is present, and the framing bounds leave out strays', async () => {
  await openSheet(20);
  await tessera.selectSplats({ shape: 'sphere', center: [0.5, 0.5, 0], radius: 0.01 });
  await tessera.transformSplats(mat4.translation([0, 0, 7]));
  const info = () => tessera.nodes()[0].info!;
  expect(info().fullBounds).toEqual({ min: [-0.5, -0.5, 0], max: [0.5, 0.5, 7] });
  expect(info().bounds.max[2]).toBe(0);
  await tessera.cropSplats({ ...LEFT_HALF, size: [2, 2, 20] });
  expect(info().fullBounds!.max).toEqual(near([-0.5 / 19, 0.5, 0]));
});

test('Restore brings back what was deleted or cropped, and nothing that another object has', async () => {
  const id = await openSheet();
  await tessera.cropSplats(LEFT_HALF);
  await tessera.selectSplats(UPPER);
  const [part] = await tessera.separateSplats();
  await tessera.selectSplats({ shape: 'range', property: 'y', min: 0.45 });
  await tessera.deleteSplats();
  await openDocument(workbench, await tessera.document(), async ({ sha256 }) => workbench.files.blobByHash(sha256)!);
  expect(await tessera.splatCounts()).toMatchObject({ splats: 66, deleted: 78 });
  await tessera.restoreSplats();
  expect(counts()).toEqual([108, 36]);

  await tessera.selectSplats(RIGHT);
  const [copy] = await tessera.duplicateSplats();
  await tessera.restoreSplats();
  expect(counts()).toEqual([108, 36, 72]);
  await tessera.mergeSplats();
  await tessera.restoreSplats();
  expect(await tessera.splatCounts()).toMatchObject({ splats: 216, deleted: 0 });

  // Splats whose object was deleted count as deleted, and come back once.
  tessera.undo();
  tessera.delete([part]);
  expect(await tessera.splatCounts()).toMatchObject({ splats: 180, deleted: 36 });
  await tessera.restoreSplats();
  expect(tessera.nodes().map((node) => [node.id, node.info!.splats])).toEqual([
    [id, 144],
    [copy, 72],
  ]);
});

test('a scene of the first release keeps the splats of an SPZ with other axes inside its crop', async () => {
  await tessera.open([{ path: 'a.spz', blob: await (await fetch(spzUrl)).blob() }], { keepCoordinates: true });
  await tessera.cropSplats({ shape: 'sphere', center: [1, -2, -3], radius: 1 });
  expect(counts()).toEqual([0]);
  const document = await tessera.document();
  const { asset } = document.nodes[0];
  const bounds = { min: [1, -2, -3], max: [1, -2, -3] };
  const old = { ...document, assets: { [asset]: { ...document.assets[asset], bounds } } };
  for (const next of [async () => old, () => tessera.document()]) {
    await openDocument(workbench, await next(), async () => (await fetch(spzUrl)).blob());
    expect(await tessera.splatCounts()).toMatchObject({ splats: 1 });
  }
});

const MOVES = {
  'Set scale': () =>
    tessera.setScale(
      [
        [0, 0, 0],
        [1, 0, 0],
      ],
      3,
    ),
  Level: () =>
    tessera.levelGround([
      [0, 0, 0],
      [1, 0, 0.2],
      [0, 1, 0],
    ]),
  calibrate: (measurement) => tessera.calibrate(measurement, 3),
};

test.each(Object.keys(MOVES))('%s takes along all that is placed in the world, as one undo step', async (name) => {
  const [id, hidden] = [await openSheet(), await openSheet()];
  tessera.setVisible(hidden, false);
  tessera.setCamera({ position: [1, 1, 2] });
  const view = tessera.saveView();
  const measurement = tessera.addMeasurement([
    { node: id, point: [0.5, 0, 0] },
    { node: id, point: [-0.5, 0, 0] },
  ]);
  tessera.addMeasurement([{ point: [0, 1, 0] }, { point: [1, 1, 1] }]);
  tessera.addNote({ point: [0.2, 0.3, 0.4] }, 'Here');
  tessera.addLight('point', { position: [1, 2, 3], intensity: 2 });
  tessera.addSection({ point: [0.1, 0, 0], normal: [1, 0, 0] });
  const relations = () => {
    const scene = workbench.scene;
    const modelFromWorld = mat4.invert(worldFromModel(scene.nodes[0]));
    const anchors = [scene.notes[0].at, ...scene.measurements.flatMap(({ points }) => points)];
    const points = [
      ...[tessera.camera(), scene.savedViews[0].camera].flatMap(({ position, target }) => [position, target]),
      ...anchors.map((anchor) => anchorInWorld({ scene }, anchor)),
      mat4.transformPoint(worldFromModel(scene.nodes[1]), [1, 2, 3]),
      scene.lights[0].position,
      scene.sections[0].point,
    ];
    const brightness = scene.lights[0].intensity / scene.nodes[0].scale[0] ** 2;
    return [...points.flatMap((point) => mat4.transformPoint(modelFromWorld, point)), brightness];
  };
  const picture = async () => (await tessera.render({ camera: 'viewport', width: 32, height: 32 })).pixels;
  const [before, seen, scene] = [relations(), await picture(), workbench.scene];

  await MOVES[name](measurement);
  expect(workbench.scene.nodes[0]).not.toEqual(scene.nodes[0]);
  expect(relations()).toEqual(near(before));
  tessera.undo();
  expect(workbench.scene).toBe(scene);
  expect(relations()).toEqual(near(before));
  tessera.redo();
  expect(relations()).toEqual(near(before));
  tessera.goToView(view);
  expect(psnr(await picture(), seen)).toBeGreaterThan(50);
});

test('the true length of a small object in a large scene leaves the views where they are', async () => {
  const id = await openSheet();
  await tessera.open([{ path: 'room.obj', blob: new Blob([boxObj([5, 5, 5])]) }]);
  tessera.saveView();
  const [{ savedViews }, camera] = [workbench.scene, tessera.camera()];
  tessera.calibrate(
    tessera.addMeasurement([
      { node: id, point: [0, 0, 0] },
      { node: id, point: [0.5, 0, 0] },
    ]),
    1,
  );
  expect(tessera.nodes().map(({ scale }) => scale[0])).toEqual([2, 1]);
  expect([workbench.scene.savedViews, tessera.camera()]).toEqual([savedViews, camera]);
});
