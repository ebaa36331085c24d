import { ALL_FORMATS, BlobSource, Input, VideoSampleSink } from 'mediabunny';
import { afterEach, expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import { DEFAULT_POSE } from '../../scene/document.ts';
import { DocumentError, parseDocument } from '../../scene/parse.ts';
import { worldFromPose } from '../../scene/view-camera.ts';
import { startForSuite } from '../api/test-start.ts';
import { scriptingApi } from '../api/tessera.ts';
import { boxObj, splatSheetPly } from '../test-files.ts';
import { Workbench } from '../workbench.ts';

const workbench = new Workbench();
const tessera = scriptingApi(workbench);

const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));
const file = (path, ...parts) => ({ path, blob: new Blob(parts) });
const box = (sides?, center?) => file('box.obj', boxObj(sides, center));
const sheet = () => file('sheet.ply', splatSheetPly(6));
const sky = () => file('sky.hdr', '#?RADIANCE\n\n-Y 1 +X 2\n', Uint8Array.of(128, 64, 32, 129, 32, 64, 128, 129));
// prettier-ignore
const CAMERA = { img_name: 'IMG_1', width: 64, height: 48, fx: 24, fy: 24, position: [0, 1, -3], rotation: [[0, -1, 0], [1, 0, 0], [0, 0, 1]] };
const cameras = () => file('cameras.json', JSON.stringify([CAMERA]));

startForSuite(workbench);

afterEach(async () => {
  await tessera.idle();
  workbench.history.reset();
  workbench.session.setState({ camera: DEFAULT_POSE });
  await tessera.idle();
  expect(workbench.session.getState().alerts).toEqual([]);
});

/** Each kind of edit, on whatever the scene holds. `any` gives nothing where a list is empty, and the edit is refused. */
function editsBy(random: () => number) {
  const oneOf = (choices) => choices[Math.floor(random() * choices.length)];
  const any = (...lists) => oneOf(lists.flatMap((list) => workbench.scene[list]))?.id;
  const some = (...lists) => [any(...lists), any(...lists)];
  const vector = () => [random() + 0.5, random() + 0.5, random() + 0.5];
  const turn = () => quat.fromAxisAngle(vector(), 6 * random());
  const anchor = () => ({ node: any('nodes'), point: vector() });
  const onSplats = (action) => async () => {
    const usable = tessera.nodes().filter(({ info, visible, locked }) => info?.splats > 1 && visible && !locked);
    if (usable.length === 0) return;
    await tessera.selectSplats({ shape: 'all' }, { nodes: [oneOf(usable).id] });
    await action(usable.map(({ id }) => id));
  };
  const named = ['nodes', 'groups', 'lights', 'sections', 'savedViews'];
  return {
    open: () => tessera.open([sheet(), ...oneOf([[box(vector())], [cameras()], [sky()]])]),
    transform: () =>
      tessera.transform(any('nodes', 'lights', 'sections'), { position: vector(), rotation: turn(), scale: vector() }),
    move: () => tessera.move(some('nodes', 'groups', 'lights'), { shift: vector(), turn: turn(), factor: vector()[0] }),
    upAxis: () => tessera.setUpAxis(any('nodes'), oneOf(['+x', '-z'])),
    fit: () => tessera.fitToScene(any('nodes')),
    drop: () => tessera.dropToGround([any('nodes', 'groups')]),
    stand: () => tessera.standOn(some('nodes', 'groups'), vector()),
    rename: () => tessera.rename(any(...named), String(random())),
    hide: () => tessera.setVisible(some('nodes', 'groups', 'lights', 'sections'), random() < 0.7),
    isolate: () => tessera.isolate([...some('nodes'), ...some('nodes', 'groups')]),
    lock: () => tessera.setLocked(some('nodes', 'groups'), random() < 0.3),
    wireframe: () => tessera.setWireframe(any('nodes'), random() < 0.7),
    delete: () => tessera.delete(some(...named, 'notes', 'measurements')),
    duplicate: () => tessera.duplicate([any('nodes', 'groups', 'lights')]),
    group: () => tessera.group(some('nodes', 'groups')),
    ungroup: () => tessera.ungroup([any('groups')]),
    reparent: () => tessera.reparent(some('nodes', 'groups'), { group: any('groups') }),
    unit: () => tessera.setUnit(oneOf(['mm', 'cm', 'in', undefined])),
    fileUnit: () => tessera.setFileUnit(any('nodes'), 'cm'),
    material: () =>
      tessera.setMaterial(some('nodes', 'groups'), { [oneOf(['metallic', 'subsurface', 'fogDensity'])]: random() }),
    rays: () => tessera.setRays(any('nodes'), { shadow: random() < 0.5 }),
    addLight: () => tessera.addLight(oneOf(['sun', 'point', 'spot'])),
    setLight: () => tessera.setLight(any('lights'), { intensity: random() }),
    addSection: () => tessera.addSection(),
    setSection: () => tessera.setSection(any('sections'), { normal: vector() }),
    addNote: () => tessera.addNote(anchor(), 'A note'),
    setNote: () => tessera.setNote(any('notes'), String(random())),
    measure: () => tessera.addMeasurement([anchor(), anchor(), anchor()].slice(oneOf([0, 1, 1]))),
    calibrate: () => tessera.calibrate(any('measurements'), vector()[0]),
    saveView: () => tessera.saveView(),
    moveView: () => tessera.moveView(any('savedViews'), 0),
    settings: () =>
      tessera.setSettings({ exposure: random(), splatView: oneOf(['rings', 'depth']), trace: { aperture: random() } }),
    environment: () => workbench.scene.environment && tessera.setEnvironment({ intensity: random() }),
    clip: () => tessera.setClip(any('nodes'), 'none'),
    flagSplats: onSplats(() => tessera[oneOf(['deleteSplats', 'hideSplats', 'lockSplats'])]()),
    unflagSplats: onSplats(() => tessera[oneOf(['restoreSplats', 'unhideSplats', 'unlockSplats'])]()),
    cropSplats: onSplats(() => tessera.cropSplats({ shape: 'sphere', center: vector(), radius: 1e4 })),
    copySplats: onSplats(() => tessera[oneOf(['duplicateSplats', 'separateSplats'])]()),
    mergeSplats: onSplats((ids) => ids.length > 1 && tessera.mergeSplats({ nodes: ids.slice(0, 2) })),
    levelGround: onSplats(() =>
      tessera.levelGround([
        [0, 0, 0],
        [1, random(), 0],
        [0, 0, 1],
      ]),
    ),
    derive: () => {
      const mesh = tessera.nodes().find(({ info }) => info?.triangles === 12);
      return mesh && tessera.simplify(mesh.id, { faces: 8 });
    },
    moveSplats: onSplats(() => tessera.transformSplats(mat4.translation(vector()))),
    recolorSplats: onSplats(() => tessera.adjustSplatColor({ saturation: random() })),
  };
}

test('500 random edits of every kind undo to the first document and redo to the last', async () => {
  const random = seededRandom(7);
  const edits = Object.entries(editsBy(random));
  const read = async () => JSON.stringify({ ...(await tessera.document()), camera: DEFAULT_POSE });
  await tessera.open([box(), sheet(), sky()]);
  workbench.history.reset(workbench.scene);
  const documents = [await read()];
  const used = new Set();
  while (tessera.history().done < 500) {
    const [name, edit] = edits[Math.floor(random() * edits.length)];
    try {
      await edit();
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
    }
    const [now, { done }] = [await read(), tessera.history()];
    // Selecting splats is a step too, and leaves the document as it was.
    while (documents.length < done) documents.push(documents.at(-1));
    if (now !== documents.at(-1)) used.add(name);
    documents[done] ??= now;
    expect(now, name).toEqual(documents[done]);
  }
  expect(edits.map(([name]) => name).filter((name) => !used.has(name))).toEqual([]);
  expect(parseDocument(JSON.parse(documents.at(-1)))).toEqual(JSON.parse(documents.at(-1)));

  for (const document of documents.toReversed().slice(1)) {
    expect(tessera.undo()).toBe(true);
    expect(await read()).toEqual(document);
  }
  expect(tessera.undo()).toBe(false);
  for (const document of documents.slice(1)) {
    expect(tessera.redo()).toBe(true);
    expect(await read()).toEqual(document);
  }
  expect(tessera.redo()).toBe(false);
});

test('a turned mesh lands on its lowest corner, and splats on what is left of them', async () => {
  const [cube, splats] = await tessera.open([box(), sheet()]);
  tessera.transform(cube, { position: [0, 5, 0], rotation: quat.fromAxisAngle([0, 0, 1], Math.PI / 4) });
  await tessera.cropSplats({ shape: 'box', center: [0, 1, 0], size: [2, 2, 2] });
  await tessera.dropToGround([cube, splats]);
  expect(tessera.nodes().map(({ position }) => position[1])).toEqual(near([Math.SQRT1_2, -0.1]));
});

test('things stand on a point as one, with their middle above it', async () => {
  const ids = await tessera.open([box([1, 2, 1]), box([1, 1, 1], [4, 3, 0])]);
  await tessera.standOn(ids, [10, 5, -3]);
  expect(tessera.nodes().map(({ position }) => position)).toEqual([near([8, 6, -3]), near([8, 6, -3])]);
  await expect(tessera.standOn(ids, [0, NaN, 0])).rejects.toThrow('Cannot stand there');
});

test('a cameras.json gives views that follow its splats, in the same step', async () => {
  const [splats] = await tessera.open([cameras(), sheet()]);
  expect([tessera.history().done, workbench.scene.savedViews[0].name]).toEqual([1, 'IMG_1']);
  expect(tessera.camera()).toMatchObject({ position: near([0, -1, -3]), fieldOfViewDegrees: expect.closeTo(90) });
  tessera.setUpAxis(splats, '+y');
  tessera.goToView(workbench.scene.savedViews[0].id);
  expect(worldFromPose(tessera.camera())).toEqual(near([0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 1, -3, 1]));
});

test('a turntable decodes to the frames that it went through, and can be cancelled', async () => {
  await tessera.open([box([0.5, 2, 0.5], [1, 0, 0])]);
  tessera.setCamera({ position: [0, 0, 5], target: [0, 0, 0] });
  const options = { width: 64, height: 48, seconds: 1, framesPerSecond: 4, background: [0, 0, 0] };
  const input = new Input({ source: new BlobSource(await tessera.recordVideo(options)), formats: ALL_FORMATS });
  const context = new OffscreenCanvas(64, 48).getContext('2d', { willReadFrequently: true });
  const frames = [];
  for await (const sample of new VideoSampleSink(await input.getPrimaryVideoTrack()).samples()) {
    sample.draw(context, 0, 0);
    const isLit = (x) => context.getImageData(x, 24, 1, 1).data[1] > 60;
    frames.push([sample.timestamp, ['left', 'middle', 'right'].filter((_, i) => isLit(22 + 10 * i)).join()]);
    sample.close();
  }
  expect(frames).toEqual([
    [0, 'right'],
    [0.25, 'middle'],
    [0.5, 'left'],
    [0.75, 'middle'],
  ]);

  await expect(tessera.recordVideo({ ...options, path: 'views' })).rejects.toThrow('two saved views');
  const recording = tessera.recordVideo({ ...options, seconds: 300 });
  await expect.poll(() => workbench.session.getState().jobs.length).toBe(1);
  workbench.session.getState().jobs[0].cancel();
  await expect(recording).rejects.toMatchObject({ name: 'AbortError' });
});
