import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { forgetDeviceErrors } from '../../engine/gpu/test-gpu.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { exportMesh } from '../../ops/export-mesh.ts';
import { cloudFile, room } from '../../ops/upright/test-shapes.ts';
import { delay } from '../../runtime/delay.ts';
import { DEFAULT_POSE } from '../../scene/document.ts';
import { addDerived } from '../derive.ts';
import { openDocument } from '../documents/document.ts';
import { openDropped } from '../files/open-dropped.ts';
import { openFiles } from '../files/open-files.ts';
import { focusAt } from '../rays/pick.ts';
import { boxObj, splatSheetPly } from '../test-files.ts';
import { keepInView } from '../view/keep-in-view.ts';
import { Workbench } from '../workbench.ts';
import { startForSuite } from './test-start.ts';
import { scriptingApi } from './tessera.ts';

const workbench = new Workbench();
const tessera = scriptingApi(workbench);

const [WIDTH, HEIGHT] = [64, 48];
const FRONT = { position: [0, 0, 4], target: [0, 0, 0] };

const session = () => workbench.session.getState();
const names = () => tessera.nodes().map(({ name }) => name);
const box = (path, sides, center) => ({ path, blob: new Blob([boxObj(sides, center)]) });
const sheet = () => ({ path: 'sheet.ply', blob: splatSheetPly() });
const picture = () => tessera.render({ camera: 'viewport', width: WIDTH, height: HEIGHT });
const middlePixel = ({ pixels, width, height }) => Array.from(pixels.subarray(2 * width * (height + 1))).slice(0, 3);
const pickMiddle = () => tessera.pick(WIDTH / 2, HEIGHT / 2);
const settledMemory = () => tessera.idle().then(() => tessera.memory());

function takeAlerts() {
  const messages = session().alerts.map(({ message }) => message);
  workbench.session.setState({ alerts: [] });
  return messages;
}

let presented = 0;

startForSuite(workbench);
beforeAll(async () => {
  workbench.runtime.screen.attach({ present: () => presented++ });
  workbench.runtime.screen.resize(WIDTH, HEIGHT);
  await tessera.idle();
});

// WebGPU errors become alerts, so this also fails any test that causes one.
afterEach(async () => {
  await tessera.idle();
  workbench.history.reset();
  workbench.session.setState({ camera: DEFAULT_POSE, bvhLevel: undefined });
  await tessera.idle();
  expect(takeAlerts()).toEqual([]);
});

describe('opening', () => {
  test('a drop is one undo step, turned to its format’s up axis unless asked not to', async () => {
    await tessera.open([box('a.obj'), sheet()]);
    expect(tessera.nodes()).toMatchObject([
      { name: 'a.obj', rotation: [0, 0, 0, 1], info: { triangles: 12 } },
      { name: 'sheet.ply', rotation: [0, 0, 1, 0], info: { splats: 144 } },
    ]);
    await tessera.open([sheet()], { keepCoordinates: true });
    expect(tessera.nodes()[2].rotation).toEqual([0, 0, 0, 1]);
    expect(workbench.history.getState().past.map(({ label }) => label)).toEqual(['Open 2 files', 'Open sheet.ply']);
  });

  test('a dropped room is selected, stood up and seen from inside, and one click turns it back', async () => {
    const scan = cloudFile('room.xyz', room());
    const [id] = await tessera.open([scan]);
    const usual = tessera.nodes()[0].rotation;
    expect([usual[0], tessera.selection()]).toEqual([-Math.SQRT1_2, []]);
    tessera.delete([id]);

    await openDropped(workbench, [scan]);
    const [node] = tessera.nodes();
    expect([node.rotation, tessera.selection()]).toEqual([[0, 0, 0, 1], [node.id]]);
    const { position } = tessera.camera();
    expect(bounds.nearestWithin(node.bounds, position)).toEqual(position);
    session().offers[0].accept();
    expect([tessera.nodes()[0].rotation, session().offers]).toEqual([usual, []]);

    // A second scan in the same coordinates is not parted from the first unasked.
    await tessera.open([scan], { upright: true });
    expect([tessera.nodes()[1].rotation, session().offers[0].action]).toEqual([usual, 'Stand it up']);
    session().offers[0].accept();
    expect(tessera.nodes()[1].rotation).toEqual([0, 0, 0, 1]);
    tessera.undo();
    expect(tessera.nodes().map(({ rotation }) => rotation)).toEqual([usual, usual]);
  });

  test('a bad file is named and changes nothing, and the rest of its drop opens', async () => {
    await tessera.open([box('first.obj')]);
    const [before, memory] = [await tessera.document(), await settledMemory()];
    const cut = { path: 'cut.ply', blob: splatSheetPly().slice(0, 100) };
    await expect(tessera.open([cut])).rejects.toThrow(/^cut\.ply: ./);
    expect(await tessera.document()).toEqual(before);
    expect((await settledMemory()).used).toBe(memory.used);

    await openFiles(workbench, [cut, box('good.obj'), { path: 'notes.docx', blob: new Blob(['text']) }]);
    expect(names()).toEqual(['first.obj', 'good.obj']);
    expect(takeAlerts().sort()).toEqual([
      expect.stringMatching(/^cut\.ply: /),
      expect.stringMatching(/^notes\.docx: /),
    ]);
  });

  test.each([0, 0.5, 0.99])('cancelling at %f leaves nothing behind', async (progress) => {
    const before = await settledMemory();
    const stop = workbench.session.subscribe(
      ({ jobs }) => jobs[0] && (jobs[0].progress ?? 0) >= progress && jobs[0].cancel(),
    );
    const opened = await openFiles(workbench, [sheet()]).finally(stop);
    expect(opened).toEqual({ nodes: [], errors: [], cancelled: true });
    expect(await settledMemory()).toEqual(before);
  });

  test('running out of GPU memory fails that file only', async () => {
    await tessera.open([box('a.obj')]);
    const { budget, used } = await settledMemory();
    const { memory } = (await workbench.runtime.engine()).gpu;
    memory.budget = used + 1000;
    await openFiles(workbench, [sheet()]);
    memory.budget = budget;
    expect(takeAlerts()).toEqual([expect.stringMatching(/^sheet\.ply: Not enough GPU memory/)]);
    expect([names(), (await settledMemory()).used]).toEqual([['a.obj'], used]);
  });

  test("the driver's refusal fails that one action, with advice, and never gives a wrong picture", async () => {
    await tessera.open([sheet()]);
    tessera.setCamera(FRONT);
    const before = await picture();
    const { gpu } = await workbench.runtime.engine();
    const { device } = gpu;
    const [create, pop] = [device.createBuffer.bind(device), device.popErrorScope.bind(device)];
    /** As a driver without room answers: with an invalid buffer at once, and with the error a moment later. */
    async function whileFull(action) {
      await tessera.idle();
      gpu.memory.trim();
      const creating = vi.spyOn(device, 'createBuffer').mockImplementation((descriptor) => {
        if (descriptor.usage & GPUBufferUsage.MAP_READ) return create(descriptor);
        device.pushErrorScope('validation');
        const buffer = create({
          ...descriptor,
          usage: descriptor.usage | GPUBufferUsage.MAP_READ | GPUBufferUsage.MAP_WRITE,
        });
        void pop();
        vi.spyOn(device, 'popErrorScope').mockImplementationOnce(() =>
          pop().then(() => new GPUOutOfMemoryError('full')),
        );
        return buffer;
      });
      await action();
      await tessera.idle();
      creating.mockRestore();
    }
    const advice = /The GPU has no .* left .* Delete objects/;

    await whileFull(() => expect(picture()).rejects.toThrow(advice));
    await whileFull(() => expect(tessera.open([box('a.obj')])).rejects.toThrow(advice));
    await whileFull(() => workbench.runtime.screen.resize(2 * WIDTH, HEIGHT));
    expect(new Set(takeAlerts().map((alert) => advice.test(alert)))).toEqual(new Set([true]));
    workbench.runtime.screen.resize(WIDTH, HEIGHT);
    await tessera.idle();
    expect([names(), await picture(), await pickMiddle()]).toEqual([['sheet.ply'], before, expect.anything()]);
    vi.restoreAllMocks();
    await forgetDeviceErrors();
  });

  test('a giant in a drop is offered a fit, which frames the scene again and can be undone', async () => {
    const [, bust] = await tessera.open([
      box('skull.obj', [5, 5, 5]),
      box('bust.obj', [200, 300, 500]),
      box('hall.obj', [30, 12, 18]),
    ]);
    expect(session().offers).toMatchObject([
      { node: bust, message: expect.stringMatching(/bust\.obj is about 17 times larger/) },
    ]);
    const distance = () => Math.hypot(...tessera.camera().position);
    expect(distance()).toBeGreaterThan(500);
    tessera.setUpAxis(bust, '+z');
    session().offers[0].accept();
    expect(bounds.size(tessera.nodes()[1].bounds)).toEqual([4.8, 12, 7.2].map((side) => expect.closeTo(side)));
    expect(distance()).toBeLessThan(70);
    expect(session().offers).toEqual([]);
    tessera.undo();
    expect(bounds.size(tessera.nodes()[1].bounds)[1]).toBeCloseTo(500);
  });
});

describe('sizes', () => {
  test.each([
    ['before it', [['bolt.3mf'], ['toy.obj']]],
    ['after it', [['toy.obj'], ['bolt.3mf']]],
    ['with it', [['toy.obj', 'bolt.3mf']]],
  ])('the offer is about the file without a unit, when one with a unit comes %s', async (_when, drops) => {
    const mesh = { positions: new Float32Array([0, 0, 0, 2, 0, 0, 0, 2, 0]), indices: new Uint32Array([0, 1, 2]) };
    const bolt = { path: 'bolt.3mf', blob: await exportMesh(mesh, '3mf', { millimetresPerUnit: 1 }) };
    for (const drop of drops)
      await tessera.open(drop.map((path) => (path === bolt.path ? bolt : box(path, [80, 80, 80]))));
    expect(session().offers.map(({ message }) => message)).toEqual([
      'toy.obj is about 40 times larger than bolt.3mf, which declares its unit.',
    ]);
  });

  test('a leap in scale is framed, as is an object that has grown around the camera, and a small change is not', async () => {
    const [id] = await tessera.open([box('a.obj')]);
    tessera.select([id]);
    const distanceAfter = (factor: number) => {
      tessera.setCamera(FRONT);
      keepInView(workbench, () => tessera.transform(id, { scale: [factor, factor, factor] }));
      return Math.hypot(...tessera.camera().position);
    };
    expect(distanceAfter(1.5)).toBe(4);
    expect(distanceAfter(0.01)).toBeLessThan(0.04);
    // Beside this wall the scene's size hardly changes.
    await tessera.open([box('wall.obj', [100, 1, 1], [0, 0, -20])]);
    tessera.select([id]);
    expect(distanceAfter(3)).toBe(4);
    expect(distanceAfter(20)).toBeGreaterThan(20);
  });
});

describe('the engine follows the scene', () => {
  test('opening and deleting a scene 20 times returns GPU memory to where it began', async () => {
    const before = await settledMemory();
    for (let cycle = 0; cycle < 20; cycle++) {
      const ids = await tessera.open([box('a.obj'), sheet()]);
      // Odd cycles delete while the first frame and the BVH are still on their way.
      if (cycle % 2 === 0) expect((await settledMemory()).used).toBeGreaterThan(before.used);
      tessera.delete(ids);
      expect(await settledMemory()).toEqual(before);
    }
  });

  test('undoing a deletion brings the picture back', async () => {
    const ids = await tessera.open([box('a.obj', [1, 1, 1], [0.8, 0, 0]), sheet()]);
    const before = await picture();
    tessera.select(ids);
    tessera.delete(ids);
    await tessera.idle();
    expect(tessera.selection()).toEqual([]);
    expect(await picture()).not.toEqual(before);
    tessera.undo();
    expect(await picture()).toEqual(before);
  });

  test('an object that could not come back says so, and loads when it is shown again', async () => {
    const [id] = await tessera.open([sheet()]);
    const before = await picture();
    tessera.delete([id]);
    await tessera.idle();
    const stop = workbench.session.subscribe(({ jobs }) => jobs[0]?.cancel());
    tessera.undo();
    await tessera.idle().finally(stop);
    expect(takeAlerts()).toEqual([expect.stringMatching(/^sheet\.ply: loading was cancelled/)]);
    await expect(picture()).rejects.toThrow(/^sheet\.ply: /);
    tessera.setVisible(id, false);
    await tessera.idle();
    tessera.setVisible(id, true);
    expect(await picture()).toEqual(before);
  });

  test('an idle scene draws nothing, a burst of changes draws once, and overlays reuse the frame', async () => {
    await tessera.open([sheet()]);
    await tessera.idle();
    const [drawn, shown] = [tessera.stats().count, presented];
    await delay(600);
    expect([tessera.stats().count, presented]).toEqual([drawn, shown]);
    workbench.runtime.screen.present();
    await tessera.idle();
    expect([tessera.stats().count, presented]).toEqual([drawn, shown + 1]);
    for (let z = 50; z > 3; z--) tessera.setCamera({ position: [0, 0, z] });
    await tessera.idle();
    expect(tessera.stats()).toMatchObject({ count: drawn + 1, visibleSplats: 144 });
  });

  test('the nearest of splats and meshes is picked, as they move and hide', async () => {
    const [cube, splats] = await tessera.open([box('a.obj', [1, 1, 1], [0, 0, -1]), sheet()]);
    tessera.setCamera(FRONT);
    const hitAt = (node, z) => ({ node, part: 0, point: [expect.closeTo(0), expect.closeTo(0), expect.closeTo(z, 1)] });
    expect(await pickMiddle()).toEqual(hitAt(splats, 0));
    expect(middlePixel(await picture())).toEqual([
      expect.closeTo(255, -1),
      expect.closeTo(0, -1),
      expect.closeTo(0, -1),
    ]);
    tessera.transform(cube, { position: [0, 0, 2] });
    expect(await pickMiddle()).toEqual(hitAt(cube, 1.5));
    expect(await tessera.pick(1, 1)).toBeUndefined();
    await focusAt(workbench, WIDTH / 2, HEIGHT / 2);
    expect(tessera.camera().target[2]).toBeCloseTo(1.5);
    tessera.setVisible(cube, false);
    expect(await pickMiddle()).toEqual(hitAt(splats, 0));
  });

  test('the shown BVH level follows the selected object', async () => {
    const [cube] = await tessera.open([box('a.obj'), box('b.obj', [1, 1, 1], [-3, 0, 0])]);
    workbench.session.setState({ bvhLevel: 0 });
    tessera.select([cube]);
    tessera.transform(cube, { position: [10, 0, 0] });
    await tessera.idle();
    const { lines, origin } = session().bvhLines;
    const { min, max } = bounds.ofPositions(lines);
    expect([min[0] + origin[0], max[0] + origin[0]]).toEqual([expect.closeTo(9.5, 1), expect.closeTo(10.5, 1)]);
  });
});

describe('results and documents', () => {
  test('an export is where the object stands, and a derived result takes its source’s place', async () => {
    const [source] = await tessera.open([box('a.obj', [1, 2, 3])]);
    tessera.transform(source, { position: [5, 0, 0], scale: [2, 2, 2] });
    const expected = { min: [4, -2, -3], max: [6, 2, 3] };
    await tessera.open([await tessera.export(source, 'obj')]);
    expect(tessera.nodes()[1]).toMatchObject({ name: 'a.obj', bounds: expected });
    tessera.undo();

    const file = { path: 'copy.ply', blob: await tessera.export(source, 'ply', { keepCoordinates: true }) };
    await addDerived(workbench, {
      source,
      name: 'copy',
      file,
      recipe: { operation: 'copy', parameters: {} },
      label: 'Copy',
    });
    expect(tessera.nodes()).toMatchObject([{ visible: false }, { bounds: expected, recipe: { source } }]);
    tessera.undo();
    expect(tessera.nodes()).toMatchObject([{ visible: true }]);
  });

  test('prints are in millimetres with Z up, and one that is opened and exported comes back the same', async () => {
    const [source] = await tessera.open([box('a.obj', [1, 2, 3], [0.5, 1, 0])]);
    for (const format of ['stl', '3mf']) {
      const file = await tessera.export(source, format, { millimetresPerUnit: 10 });
      const [print] = await tessera.open([file]);
      expect(tessera.nodes().at(-1).info.bounds).toEqual({ min: [0, -15, 0], max: [10, 15, 20] });
      expect(await (await tessera.export(print, format)).bytes()).toEqual(await file.bytes());
    }
    await expect(tessera.export(source, 'stl', { millimetresPerUnit: 0 })).rejects.toThrow('millimetresPerUnit');
  });

  test('a 3MF in inches is scaled to millimetres, and keeps its unit with its coordinates', async () => {
    const mesh = { positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]), indices: new Uint32Array([0, 1, 2]) };
    const blob = await exportMesh(mesh, '3mf', { millimetresPerUnit: 25.4 });
    const [id] = await tessera.open([{ path: 'a.3mf', blob }]);
    expect(tessera.nodes()[0].scale).toEqual([25.4, 25.4, 25.4]);
    expect(await (await tessera.export(id, '3mf', { keepCoordinates: true })).bytes()).toEqual(await blob.bytes());
    expect(takeAlerts()).toEqual([expect.stringMatching(/open/)]);
  });

  test('a document opens through a resolver, without a file whose hash differs', async () => {
    await tessera.open([box('a.obj'), sheet()]);
    tessera.setSettings({ splatScale: 2 });
    const [document, before] = [await tessera.document(), await picture()];
    const hashes = Object.values(document.assets).flatMap(({ files }) => Object.values(files));
    const blobs = new Map(hashes.map((hash) => [hash, workbench.files.blobByHash(hash)]));
    const digest = await crypto.subtle.digest('SHA-256', await splatSheetPly().arrayBuffer());
    expect(hashes).toContain([...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, '0')).join(''));
    workbench.history.reset();
    await tessera.open([box('mine.obj', [2, 2, 2])]);
    const memory = await settledMemory();

    const swapping = async ({ sha256, path }) => (path === 'sheet.ply' ? splatSheetPly(5) : blobs.get(sha256));
    await openDocument(workbench, document, swapping);
    expect(takeAlerts()).toEqual([expect.stringMatching(/^sheet\.ply: .*SHA-256/)]);
    await expect(picture()).rejects.toThrow('sheet.ply');
    tessera.undo();
    expect([names(), (await settledMemory()).used]).toEqual([['mine.obj'], memory.used]);

    await openDocument(workbench, document, async ({ sha256 }) => blobs.get(sha256));
    expect(await picture()).toEqual(before);
    expect(Object.values((await tessera.document()).assets)).toEqual(Object.values(document.assets));
    tessera.undo();
    expect(names()).toEqual(['mine.obj']);
  });

  test('a missing panorama refuses a render and is named when packing, until it is dropped', async () => {
    const header = '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n';
    const sky = { path: 'sky.hdr', blob: new Blob([header, Uint8Array.of(200, 9, 9, 128, 9, 9, 200, 128)]) };
    await tessera.open([sheet(), sky]);
    const [document, before] = [await tessera.document(), await picture()];
    workbench.history.reset();
    await tessera.idle();
    await openDocument(workbench, document, async ({ path }) => (path === 'sky.hdr' ? new Blob([]) : splatSheetPly()));
    await expect(picture()).rejects.toThrow('sky.hdr');
    await tessera.saveProject();
    expect(takeAlerts().at(-1)).toMatch(/project file lacks .*sky\.hdr/);
    await tessera.open([sky]);
    expect(await picture()).toEqual(before);
  });

  test('a file opens anew if its placeholder was deleted, and undo finds that healed', async () => {
    await tessera.open([sheet()]);
    const document = await tessera.document();
    workbench.history.reset();
    await tessera.idle();
    await openDocument(workbench, document, () => Promise.reject(new Error('gone')));
    tessera.delete([document.nodes[0].id]);
    await tessera.open([sheet()]);
    expect(names()).toEqual(['sheet.ply']);
    tessera.undo();
    tessera.undo();
    await tessera.idle();
    expect(tessera.nodes()).toMatchObject([{ id: document.nodes[0].id, info: { splats: 144 } }]);
  });

  test('a render frames the scene, and refuses a size that cannot be drawn', async () => {
    await tessera.open([sheet()]);
    tessera.setCamera({ position: [0, 0, 100], target: [0, 0, 99] });
    // Framing goes by the splats' centres, so only a wide picture has corners that their tails do not reach.
    const framed = await tessera.render({ width: 2 * WIDTH, height: HEIGHT, background: [0, 0, 1], tileCounts: true });
    expect(Array.from(framed.pixels.subarray(0, 4))).toEqual([0, 0, 255, 255]);
    expect(middlePixel(framed)[0]).toBeGreaterThan(250);
    expect(framed.tileCounts).toHaveLength(3 * 3 * 8);
    await expect(tessera.render({ width: 100_000, height: 1 })).rejects.toThrow(/100000 x 1 pixels/);
  });
});

test('a slow GPU draws a moving view smaller, picks in it rightly, and is at full size by idle', async () => {
  await tessera.open([sheet()]);
  tessera.setCamera(FRONT);
  await tessera.idle();
  const { renderer } = (await workbench.runtime.engine()).frames;
  const draw = renderer.draw.bind(renderer);
  const widths = [];
  const slow = vi.spyOn(renderer, 'draw').mockImplementation((request) => {
    const frame = draw(request);
    // Half the size fits the budget with its margin, from whichever size the real frames before have led to.
    const passTimes = [{ name: 'blend', ms: 36 * (request.camera.width / WIDTH) ** 2 }];
    widths.push(request.camera.width);
    return { ...frame, report: frame.report.then((report) => ({ ...report, passTimes })) };
  });
  const move = async () => {
    for (const x of [0.03, 0.02, 0.01, 0]) {
      tessera.setCamera({ position: [x, 0, 4] });
      await workbench.runtime.liveEngine.frames.caughtUp();
    }
  };
  await move();
  const whileMoving = await pickMiddle();
  await tessera.idle();
  expect(widths.slice(-2)).toEqual([WIDTH / 2, WIDTH]);
  expect(whileMoving.point).toEqual((await pickMiddle()).point.map((value) => expect.closeTo(value, 1)));

  tessera.setSteadyFrameRate(false);
  widths.length = 0;
  await move();
  expect(new Set(widths)).toEqual(new Set([WIDTH]));
  tessera.setSteadyFrameRate(true);
  slow.mockRestore();
});
