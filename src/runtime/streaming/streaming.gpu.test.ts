import { expect, onTestFinished, test, vi } from 'vitest';
import { testGpu } from '../../engine/gpu/test-gpu.ts';
import { encodeMask } from '../../geometry/splats/mask-codec.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { openStreams } from '../../ops/open.ts';
import { DEFAULT_POSE, DOCUMENT_VERSION, EMPTY_SCENE, IDENTITY_TRANSFORM } from '../../scene/document.ts';
import { hashBlob } from '../../storage/hash.ts';
import { toBase64Url } from '../../storage/links/fragment.ts';
import { boxObj } from '../../workbench/test-files.ts';
import { nodeInfo } from '../node-bounds.ts';
import { showDocument } from '../open-document.ts';
import { render } from '../pictures/render.ts';
import { SceneRuntime } from '../scene-runtime.ts';
import { chunkX, LEVEL_COLORS, testLevels } from './test-levels.ts';
import { loadWhole } from './whole.ts';

const SIDE_PX = 32;
const { device } = await testGpu({ portable: true });
const made = testLevels(3);

/** At a distance of 1 the finest level is needed, at 2.5 the second, and at 8 the coarsest. */
const facing = (chunk, distance, x = 0) => ({
  ...DEFAULT_POSE,
  position: [chunkX(chunk) + x, 0, distance],
  target: [chunkX(chunk) + x, 0, 0],
});

function colorAt(pixels, x = SIDE_PX / 2) {
  const rgb = pixels.subarray(4 * ((SIDE_PX / 2) * SIDE_PX + x)).slice(0, 3);
  return Math.max(...rgb) < 40 ? 'none' : LEVEL_COLORS[rgb.indexOf(Math.max(...rgb))];
}

/** `serve` stands between the runtime and each file. */
async function show({ camera, serve = (_, blob) => blob, node, files, manifest = { options: { streamed: true } } }) {
  files ??= await made;
  const runtime = new SceneRuntime();
  await runtime.start({ device: async () => device });
  onTestFinished(() => runtime.release());
  runtime.session.setState({ bvhView: { costMap: false, quality: 'fast', lazy: true } });
  runtime.screen.attach({ present() {} });
  runtime.screen.resize(SIDE_PX, SIDE_PX);
  const [asked, states] = [[], []];
  runtime.session.subscribe(({ detail }) => states.at(-1) !== detail.state && states.push(detail.state));
  const hashes = Object.fromEntries(
    await Promise.all(files.map(async ({ path, blob }) => [path, await hashBlob(blob)])),
  );
  const sizes = Object.fromEntries(files.map(({ path, blob }) => [path, blob.size]));
  const assets = { a: { entry: files[0].path, files: hashes, sizes, ...manifest } };
  const nodes = [
    { id: 'n', name: 'site', asset: 'a', ...IDENTITY_TRANSFORM, visible: true, wireframe: false, ...node },
  ];
  await showDocument(
    runtime,
    { ...EMPTY_SCENE, version: DOCUMENT_VERSION, assets, nodes, camera },
    async ({ path }, control) => {
      asked.push(path);
      return serve(path, files.find((file) => file.path === path).blob, control);
    },
  );
  const pixels = () => runtime.liveEngine.frames.renderer.readPixels();
  const look = async (pose, ...columns) => {
    if (pose) runtime.session.setState({ camera: pose });
    await runtime.jobs.idle();
    const shown = await pixels();
    return columns.length > 0 ? columns.map((x) => colorAt(shown, x)) : colorAt(shown);
  };
  const folders = () => [...new Set(asked.filter((path) => path.endsWith('.webp')).map((path) => path.split('/')[1]))];
  return { runtime, asked, states, look, pixels, folders, detail: () => runtime.session.getState().detail };
}

test('a chunk shows its coarsest level first, and then the one that its distance needs', async () => {
  const gate = Promise.withResolvers();
  const serve = async (path, blob) => (path.startsWith('site/0_') && (await gate.promise), blob);
  const { runtime, states, look, pixels, folders, detail } = await show({ camera: facing(1, 1), serve });
  await expect.poll(() => detail().state, { timeout: 60_000 }).toBe('coarse');
  expect(colorAt(await pixels())).toBe('blue');
  expect(detail().progress).toBeLessThan(0.9);
  gate.resolve();
  expect(await look()).toBe('red');
  expect([states, detail()]).toEqual([
    ['loading', 'coarse', 'sharp'],
    { state: 'sharp', progress: 1, splats: 256, skipped: 0 },
  ]);
  expect(folders().filter((folder) => !folder.startsWith('2_'))).toEqual(['0_1']);
  expect([await look(facing(0, 2.5)), await look(facing(2, 8))]).toEqual(['green', 'blue']);

  // There is room for the coarsest files and for one of the finest.
  const { streamer } = runtime.liveEngine.residency;
  const tight = vi.spyOn(streamer, 'budget', 'get').mockReturnValue({ splats: 1000, bytes: 10_000, utmostBytes: 1e9 });
  for (const chunk of [0, 2])
    expect([await look(facing(chunk, 1)), streamer.loader.heldBytes]).toEqual(['red', 36 * (256 + 3 * 4) + 4 * 16]);
  tight.mockRestore();

  runtime.session.setState({ splatBudget: 100 });
  expect([await look(facing(1, 1)), detail().splats]).toEqual(['green', 64]);
  const still = (detail) => render(runtime, { camera: 'viewport', width: SIDE_PX, height: SIDE_PX, detail });
  expect([colorAt((await still()).pixels), colorAt((await still('view')).pixels)]).toEqual(['red', 'green']);
  expect([await look(), runtime.session.getState().alerts]).toEqual(['green', []]);
});

test('a file that fails is tried again, one that stays damaged is skipped, and one that is no longer needed is cancelled', async () => {
  let [failures, isCancelled] = [0, false];
  const files = (await made).map(({ path, blob }) => ({
    path,
    blob: path === 'site/0_1/means_l.webp' ? blob.slice(0, -8) : blob,
  }));
  const serve = async (path, blob, { signal }) => {
    if (path === 'site/0_0/meta.json' && failures++ === 0) throw new Error('the line broke');
    if (path !== 'site/0_2/meta.json') return blob;
    signal.addEventListener('abort', () => (isCancelled = true));
    return new Promise(() => {});
  };
  const { runtime, asked, look, detail } = await show({ camera: facing(2, 1), serve, files });
  await expect.poll(() => asked, { timeout: 60_000 }).toContain('site/0_2/meta.json');
  expect([await look(facing(0, 1)), failures, isCancelled]).toEqual(['red', 2, true]);
  expect([await look(facing(1, 1)), detail()]).toMatchObject(['green', { state: 'sharp', skipped: 1 }]);
  expect(runtime.session.getState().alerts).toMatchObject([
    {
      severity: 'warning',
      message: expect.stringContaining('site/0_1/meta.json: "means_l.webp" is damaged or cut off'),
    },
  ]);
});

test('crops and deletions hold at every level, and once the object is whole', async () => {
  const files = await made;
  const [{ blocks }] = (
    await openStreams({
      name: 'a',
      entry: 'site/0_1/meta.json',
      files: files.filter(({ path }) => path.includes('0_1')),
    })
  ).streams;
  const { positions } = (await Array.fromAsync(blocks))[0];
  // The left half of the second chunk is deleted, and the third chunk lies outside the crop.
  const left = Array.from({ length: 256 }, (_, i) => i).filter((i) => positions[3 * i] < chunkX(1));
  const deleted = toBase64Url(
    encodeMask(
      masks.of(
        768,
        left.map((i) => 256 + i),
      ),
    ),
  );
  const steps = [{ kind: 'crop', shape: 'box', matrix: [1 / 6, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0] }];
  const { runtime, look, folders, detail } = await show({
    camera: facing(1, 8),
    node: { splatEdits: { deleted, steps } },
  });
  const halves = async (distance) => [await look(facing(1, distance, -0.45)), await look(facing(1, distance, 0.25))];
  await look();
  const coarse = [...runtime.liveEngine.frames.objects[0].model.splats].map(({ pages }) => pages[0].storedCenters);
  const centers = new Float32Array((await Promise.all(coarse.map((each) => runtime.liveEngine.gpu.read(each)))).at(-1));
  expect([0, 4, 8, 12].map((at) => centers[at].toFixed(2)).sort()).toEqual(['0.00', '0.00', '4.25', '4.25']);
  expect([await halves(2.5), await halves(1)]).toEqual([
    ['none', 'green'],
    ['none', 'red'],
  ]);
  expect([await look(facing(2, 1)), detail().state]).toEqual(['none', 'sharp']);
  expect(folders()).not.toContain('0_2');
  expect(nodeInfo(runtime, runtime.scene.nodes[0])).toMatchObject({ splats: 384, isCountRough: true });

  await loadWhole(runtime, runtime.scene.nodes, 'testing');
  expect(await halves(2.5)).toEqual(['none', 'red']);
  expect(nodeInfo(runtime, runtime.scene.nodes[0]).splats).toBe(384);
  expect(runtime.session.getState().alerts).toEqual([]);
});

test('an asset that the first release stored opens whole, and a tool refuses a streamed one that cannot be', async () => {
  const files = (await made).filter(({ path }) => !/\/[12]_/.test(path));
  const stored = await show({ camera: facing(0, 8), files, manifest: {} });
  expect(await stored.look()).toBe('red');

  const { runtime, look } = await show({ camera: facing(0, 8) });
  await look();
  runtime.liveEngine.gpu.memory.budget = 186 * 500;
  await expect(loadWhole(runtime, runtime.scene.nodes, 'shrinking')).rejects.toThrow(
    'site: shrinking needs all of its 768 splats at once, and the limit on this GPU is 500.',
  );
});

test('a mesh shows its stages in turn', async () => {
  const files = [
    ['box.obj', 1],
    ['coarse.obj', 0.5],
  ].map(([path, side]) => ({ path, blob: new Blob([boxObj([side, side, side], [0, 0, 0])]) }));
  const manifest = {
    stages: [{ entry: 'coarse.obj', files: ['coarse.obj'] }],
    sizes: { 'box.obj': 300, 'coarse.obj': 100 },
  };
  const gate = Promise.withResolvers();
  const serve = async (path, blob) => (path === 'box.obj' && (await gate.promise), blob);
  const { runtime, asked, states, detail } = await show({ camera: facing(0, 4), files, manifest, serve });
  const side = () => 2 * runtime.session.getState().assets.a.bounds.max[0];
  await expect.poll(() => detail().state, { timeout: 60_000 }).toBe('coarse');
  expect([side(), detail().progress, runtime.session.getState().missing]).toEqual([0.5, 0.25, {}]);
  gate.resolve();
  await runtime.jobs.idle();
  expect([side(), states, asked]).toEqual([1, ['loading', 'coarse', 'sharp'], ['coarse.obj', 'box.obj']]);
});
