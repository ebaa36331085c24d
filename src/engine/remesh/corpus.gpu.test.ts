import { wrap, type Remote } from 'comlink';
import pLimit from 'p-limit';
import { afterAll, describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { completeRemeshRequest, inVoxels } from '../../geometry/meshes/remesh-request.ts';
import { completeRemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { describeMesh } from '../../ops/info.ts';
import { cleanMesh } from '../../ops/remesh/clean.ts';
import { estimateRemesh, measureSurface } from '../../ops/remesh/estimate.ts';
import { prepareSource } from '../../ops/remesh/prepare.ts';
import type { Examiner } from '../../ops/remesh/test-examine.ts';
import { judge, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { pointsByArea } from '../../ops/remesh/test-samples.ts';
import { meshOf, soup } from '../../ops/remesh/test-shapes.ts';
import { TriangleTree } from '../../ops/remesh/triangle-tree.ts';
import { CORPUS_URL, testGpu } from '../gpu/test-gpu.ts';
import { releaseMesh } from '../mesh/gpu-mesh.ts';
import { simplifySolid } from '../simplify/simplify.ts';
import { remesh } from './remesh.ts';
import { onCpu, remeshOnCpu } from './test-solid.ts';

const gpu = await testGpu({ portable: true });
// A hollow bust at 1024 does not fit WebGPU's default limits.
const largeGpu = await testGpu();
const resolution = Number(import.meta.env.VITE_REMESH_RESOLUTION ?? (gpu.adapter.software ? 64 : 256));

const workers = Array.from(
  { length: gpu.adapter.software ? 1 : 5 },
  () => new Worker(new URL('../../ops/remesh/test-examine.ts', import.meta.url), { type: 'module' }),
);
const idle = workers.map((worker) => wrap<Examiner>(worker));
const [onGpu, inWorker] = [pLimit(1), pLimit(workers.length)];
afterAll(() => workers.forEach((worker) => worker.terminate()));

const examine = <Result>(task: (examiner: Remote<Examiner>) => Promise<Result>): Promise<Result> =>
  inWorker(() => {
    const examiner = idle.pop()!;
    return task(examiner).finally(() => idle.push(examiner));
  });

/** Closed, with no part thinner than a voxel at 256. */
const EXACT = ['scans/nefertiti.obj', 'scans/igea.ply', 'cad/fandisk.obj', 'cad/rocker-arm.obj', 'cad/plate_holes.STL'];
const BUNNY = 'scans/stanford-bunny.obj';
const BATHTUB = 'soup/bathtub.obj';
const OTHERS = [
  'cad/ADIS16480.STL',
  'cad/featuretype.STL',
  ...['bathtub', 'bed', 'beetle', 'cow', 'suzanne', 'teapot'].map((name) => `soup/${name}.obj`),
  'ai/hunyuan3d-2.glb',
  'ai/hunyuan3d-2.1-case1.glb',
];
const ALL = [...EXACT, BUNNY, ...OTHERS];
/** The others take a software GPU a minute together. */
const QUICK = [BATHTUB, 'soup/beetle.obj', 'soup/suzanne.obj', 'soup/cow.obj', 'cad/fandisk.obj'];
const isLeftOut = (path) => !import.meta.env.RUNS_ALL && !QUICK.includes(path);
/** They are made to stand on a floor, and what shows only from under it is inside them. */
const WITHOUT_UNDERSIDE = [BATHTUB, 'soup/beetle.obj'];

/** The share of every result that must lie within half a voxel of its source, or on a cap or a thin part of it. */
const COMMON_SHARE = 0.99;

/**
 * These sources have holes or sheets. Rays through the source alone say which samples lie on a cap or on a thickened part,
 * and all others are held to the common share. The numbers only keep those places from growing: they are the least shares
 * within 0.5 and 1.25 voxels of the source, with no sample excused, and lie a little under what the engine gives.
 */
const LEAST_SHARES = {
  [BUNNY]: [0.97, 0.98],
  [BATHTUB]: [0.97, 0.99],
  'cad/featuretype.STL': [0.93, 0.99],
  'soup/teapot.obj': [0.98, 0.99],
  'soup/bed.obj': [0.85, 0.99],
  'soup/beetle.obj': [0.6, 0.65],
};

async function load(path) {
  const blob = await (await fetch(`${CORPUS_URL}/data/mesh/${path}`)).blob();
  return examine((examiner) => examiner.read(path.split('/')[1], blob));
}

async function run(source, mode, faces, atResolution = resolution) {
  const prepared = prepareSource(source, mode);
  const remeshed = await onGpu(async () => {
    const full = await remesh(gpu, prepared, { resolution: atResolution, mode });
    const mesh = await simplifySolid(gpu, full.mesh, { faces: faces ?? Infinity });
    releaseMesh(full.mesh);
    return onCpu(gpu, { ...full, mesh });
  });
  const verdict = await examine((examiner) => examiner.judge(remeshed.mesh));
  expect([verdict.faults, remeshed.warnings, verdict.crossings]).toEqual([NO_FAULTS, [], []]);
  expect(verdict.byManifold.status).toBe('NoError');
  expect(verdict.byManifold.volume / verdict.volume).toBeCloseTo(1, 3);
  expect(verdict.volume).toBeGreaterThan(0);
  if (mode === 'solid' && !faces) expect(verdict.parts.at(-1), 'a cavity').toBeGreaterThan(0);
  return { ...remeshed, ...verdict, source, prepared };
}

const solids = new Map<string, ReturnType<typeof run>>();
afterAll(() => solids.clear());

function solidOf(path) {
  if (!solids.has(path))
    solids.set(
      path,
      load(path).then((source) => run(source, 'solid')),
    );
  return solids.get(path);
}

async function expectSameInSlabs({ prepared, mesh }) {
  const { maxBindingSize } = gpu.memory;
  gpu.memory.maxBindingSize = Math.max(
    prepared.indices.byteLength + 4,
    prepared.positions.byteLength,
    4 * mesh.indices.length,
  );
  const again = await remeshOnCpu(gpu, prepared, { resolution }).finally(
    () => (gpu.memory.maxBindingSize = maxBindingSize),
  );
  const same = (a, b) => a.length === b.length && a.every((value, i) => Object.is(value, b[i]));
  for (const name of ['positions', 'indices']) expect(same(again.mesh[name], mesh[name]), name).toBe(true);
}

/** Points along the edges at which a closed mesh folds by more than 45 degrees. */
function creasePoints({ positions, indices }) {
  const normals = new Map();
  const points = [];
  for (let i = 0; i < indices.length; i++) {
    const [a, b, c] = [0, 1, 2].map((by) => indices[i - (i % 3) + ((i + by) % 3)]);
    const [start, end, apex] = [a, b, c].map((vertex) => vec3.at(positions, vertex));
    const edge = vec3.subtract(end, start);
    const normal = vec3.normalize(vec3.cross(edge, vec3.subtract(apex, start)));
    const other = normals.set(`${a} ${b}`, normal).get(`${b} ${a}`);
    if (other && vec3.dot(normal, other) < Math.SQRT1_2)
      points.push(...[0, 0.25, 0.5, 0.75].map((along) => vec3.add(start, vec3.scale(edge, along))));
  }
  return points;
}

test.each([1, 2])('manifold-3d accepts the solid of soup %d', (seed) =>
  run(meshOf(soup(seed, 25 * seed)), 'solid', undefined, gpu.adapter.software ? 24 : resolution),
);

describe.skipIf(!CORPUS_URL)(`real meshes at ${resolution}`, () => {
  test.concurrent.for(ALL)('%s becomes a solid of its shape', async (path, { skip }) => {
    skip(isLeftOut(path), 'it needs TESSERA_ALL=1');
    const { source, mesh, voxelSize, parts, genus, volume, thickened } = await solidOf(path);
    const exact = EXACT.includes(path);
    const [shares, enclosed] = await Promise.all([
      examine((examiner) => examiner.measure(source, mesh, voxelSize, WITHOUT_UNDERSIDE.includes(path))),
      examine((examiner) => examiner.volumeOf(source, exact)),
    ]);
    const volumeError = enclosed && volume / enclosed - 1;
    const accountedFor =
      path in LEAST_SHARES
        ? await examine((examiner) => examiner.accountedFor(source, mesh, voxelSize))
        : shares.onSource;
    console.info(path, JSON.stringify({ parts: parts.length, genus, thickened, volumeError, accountedFor, ...shares }));
    expect(accountedFor).toBeGreaterThanOrEqual(COMMON_SHARE);
    const [on, near] = LEAST_SHARES[path] ?? [COMMON_SHARE, COMMON_SHARE];
    expect(shares.onSource).toBeGreaterThanOrEqual(on);
    expect(shares.nearSource).toBeGreaterThanOrEqual(near);
    expect(shares.visiblePoints).toBeGreaterThan(2000);
    expect(shares.visibleNearResult).toBeGreaterThanOrEqual(0.99);
    if (exact) expect(Math.abs(volumeError)).toBeLessThan(0.005);
    if (path !== BUNNY) return;
    expect([parts.length, genus]).toEqual([1, 0]);
    // The holes are small, so even the open mesh's signed volume is near the truth. A hollow skin has a fifth of it.
    expect(Math.abs(volume / describeMesh(source).mesh.volume - 1)).toBeLessThan(0.1);
  });

  test.skipIf(resolution < 256).each(EXACT)('%s keeps its genus', async (path) => {
    const { source, parts, genus } = await solidOf(path);
    expect([parts.length, genus]).toEqual([1, judge(cleanMesh(source).mesh).genus]);
  });

  test.for(ALL)('%s gives the same bytes in slabs', async (path, { skip }) => {
    skip(isLeftOut(path), 'it needs TESSERA_ALL=1');
    const solid = await solidOf(path);
    skip(!import.meta.env.RUNS_ALL && solid.source.indices.length >= 30_000, 'it needs TESSERA_ALL=1');
    await expectSameInSlabs(solid);
  });

  test.skipIf(gpu.adapter.software)('resolution 2048 fits the default limits in slabs', async () => {
    const source = await load('scans/nefertiti.obj');
    const { mesh, slabs } = await remeshOnCpu(gpu, source, { resolution: 2048 });
    expect(slabs).toBeGreaterThan(1);
    const { watertight, volume } = describeMesh(mesh).mesh;
    expect([watertight, mesh.positions.length / 3 - mesh.indices.length / 6]).toEqual([true, 2]);
    expect(Math.abs(volume / describeMesh(source).mesh.volume - 1)).toBeLessThan(1e-4);
    console.info(`2048: ${mesh.indices.length / 6} quads in ${slabs} slabs`);
  });

  test.each([{}, { mode: 'shell' }, ...(gpu.adapter.software ? [] : [{ hollow: 8 }])])(
    'estimates a run with %j',
    async (given) => {
      const source = await load(gpu.adapter.software ? 'cad/fandisk.obj' : 'scans/igea.ply');
      const settings = completeRemeshSettings({ ...given, resolution: gpu.adapter.software ? 48 : 384 });
      const estimate = estimateRemesh(measureSurface(source), settings);
      gpu.memory.resetPeak();
      const { mesh } = await remesh(gpu, source, settings);
      const ratios = [estimate.triangles / mesh.triangleCount, estimate.bytes / gpu.memory.report().peak];
      releaseMesh(mesh);
      console.info('estimate over actual, triangles and bytes:', JSON.stringify([given, ratios]));
      for (const ratio of ratios) expect(Math.abs(Math.log(ratio))).toBeLessThan(Math.log(1.5));
    },
  );

  test("fandisk's creases stay within a quarter of a voxel", async () => {
    const { source, mesh, voxelSize } = await solidOf('cad/fandisk.obj');
    const tree = new TriangleTree(mesh);
    const distances = creasePoints(source).map((point) => tree.distance(...point) / voxelSize);
    console.info(`fandisk: the furthest point of a crease is ${Math.max(...distances).toFixed(3)} voxels away`);
    expect(distances.length).toBeGreaterThan(2000);
    expect(distances.filter((distance) => distance > 0.25)).toEqual([]);
  });

  test("the bathtub's body is filled, alike at two resolutions", async () => {
    const source = await load(BATHTUB);
    const volumeAt = async (given) => {
      const { mesh } = await remeshOnCpu(gpu, prepareSource(source, 'solid', given), given);
      return describeMesh(mesh).mesh.volume;
    };
    const [coarse, fine] = [await volumeAt({ resolution: resolution / 2 }), await volumeAt({ resolution })];
    const open = await volumeAt({ resolution, gap: 2 });
    console.info('bathtub: coarse, fine and left open:', JSON.stringify([coarse, fine, open]));
    expect(Math.abs(coarse / fine - 1)).toBeLessThan(resolution >= 256 ? 0.03 : 0.1);
    expect(fine).toBeGreaterThan(1.5 * open);
  });

  test.skipIf(gpu.adapter.software).each([128, 1024])('a wall of 2 mm is that thick at %d', async (fineness) => {
    const source = await load('scans/nefertiti.obj');
    const millimetre = bounds.longestSide(bounds.ofPositions(source.positions)) / 100;
    const request = completeRemeshRequest({ resolution: fineness, hollow: '2mm', drain: 0 });
    const { mesh } = await remeshOnCpu(largeGpu, source, inVoxels(request, { longestSide: 100, height: 100 }));
    const tree = new TriangleTree(source);
    const depths = pointsByArea(mesh, 4000).map((point) => tree.distance(...point) / millimetre);
    const walls = depths.filter((depth) => depth > 1).sort((a, b) => a - b);
    console.info(
      `wall at ${fineness}:`,
      JSON.stringify([0, 0.005, 0.5, 0.995, 0.9999].map((at) => walls[Math.floor(at * walls.length)])),
    );
    expect(walls.length).toBeGreaterThan(1500);
    expect(walls.filter((wall) => Math.abs(wall / 2 - 1) > 0.05).length).toBeLessThan(0.01 * walls.length);
  });

  test.each(['cad/featuretype.STL', 'soup/bathtub.obj', 'soup/beetle.obj'])('%s becomes a shell', async (path) =>
    run(await load(path), 'shell'),
  );

  test.each([
    ['soup/bed.obj', 'solid'],
    ['soup/teapot.obj', 'shell'],
  ])('%s as a %s stays whole at 2,000 triangles', async (path, mode) => {
    const { mesh } = await run(await load(path), mode, 2000);
    expect(mesh.indices.length / 3).toBeLessThanOrEqual(2000);
    expect(mesh.indices.length / 3).toBeGreaterThan(1800);
  });
});
