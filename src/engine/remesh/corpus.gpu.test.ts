import loadManifold from 'manifold-3d';
import manifoldUrl from 'manifold-3d/manifold.wasm?url';
import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { mergeTriangles, withTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { completeRemeshRequest, inVoxels } from '../../geometry/meshes/remesh-request.ts';
import { completeRemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { exportMesh } from '../../ops/export-mesh.ts';
import { describeMesh } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { cleanMesh } from '../../ops/remesh/clean.ts';
import { estimateRemesh, measureSurface } from '../../ops/remesh/estimate.ts';
import { prepareSource } from '../../ops/remesh/prepare.ts';
import { crossingPairs } from '../../ops/remesh/test-crossings.ts';
import { judge, merged, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { pointsByArea, visiblePoints } from '../../ops/remesh/test-samples.ts';
import { meshOf, patch, soup } from '../../ops/remesh/test-shapes.ts';
import { TriangleTree } from '../../ops/remesh/triangle-tree.ts';
import { CORPUS_URL, testGpu } from '../gpu/test-gpu.ts';
import { releaseMesh } from '../mesh/gpu-mesh.ts';
import { simplifySolid } from '../simplify/simplify.ts';
import { BRICK_CORNERS, cornerOf } from './grid.ts';
import { remesh } from './remesh.ts';
import { uploadSource } from './source.ts';
import { survey } from './survey.ts';
import { onCpu, remeshOnCpu } from './test-solid.ts';
import { Workspace } from './workspace.ts';

const gpu = await testGpu({ portable: true });
// A hollow bust at 1024 does not fit WebGPU's default limits.
const largeGpu = await testGpu();
const resolution = Number(import.meta.env.VITE_REMESH_RESOLUTION ?? (gpu.adapter.software ? 64 : 256));
const manifold = await loadManifold({ locateFile: () => manifoldUrl });
manifold.setup();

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
/** They are made to stand on a floor, and what shows only from under it is inside them. */
const WITHOUT_UNDERSIDE = [BATHTUB];

const read = async (name, blob) =>
  mergeTriangles(await openAsset({ name, entry: name, files: [{ path: name, blob }] })).mesh;

const load = async (path) => read(path.split('/')[1], await (await fetch(`${CORPUS_URL}/data/mesh/${path}`)).blob());

function toManifold(mesh) {
  const { positions, indices } = merged(mesh);
  return new manifold.Manifold(new manifold.Mesh({ numProp: 3, vertProperties: positions, triVerts: indices }));
}

/** Of a closed mesh: what its parts enclose together, cavities included. */
function outerVolume(mesh) {
  const bodies = (solid) => solid.decompose().filter((part) => part.volume() > 0);
  return manifold.Manifold.union(bodies(manifold.Manifold.union(bodies(toManifold(mesh))))).volume();
}

function furtherThan(distance, mesh, points) {
  const tree = new TriangleTree(mesh);
  return points.filter((point) => tree.distance(...point, distance) >= distance);
}

/** Makes a test of whether a point is in a cell where the remesher chose to thicken the source. */
async function thickenedPlaces(prepared) {
  const work = new Workspace(gpu);
  const settings = completeRemeshSettings({ resolution });
  const { grid, band, signs } = await survey(work, uploadSource(work, prepared), settings);
  const keys = new Uint32Array(await gpu.read(band.brickKeys));
  const bits = new Uint8Array(await gpu.read(signs.thickZone));
  work.release();
  const corners = new Set();
  for (let slot = 0; slot < 8 * bits.length; slot++) {
    if (bits[slot >> 3] & (1 << (slot & 7)))
      corners.add(cornerOf(grid, keys[Math.floor(slot / BRICK_CORNERS)], slot % BRICK_CORNERS).join());
  }
  return (point) => {
    const min = point.map((value, axis) => Math.floor((value - grid.origin[axis]) / grid.voxelSize));
    return bounds.corners({ min, max: vec3.add(min, [1, 1, 1]) }).some((corner) => corners.has(corner.join()));
  };
}

/** Judged as exported to STL, which shares no vertices. */
async function run(source, mode, faces, atResolution = resolution) {
  const prepared = prepareSource(source, mode);
  const full = await remesh(gpu, prepared, { resolution: atResolution, mode });
  const remeshed = await onCpu(gpu, {
    ...full,
    mesh: await simplifySolid(gpu, full.mesh, { faces: faces ?? Infinity }),
  });
  releaseMesh(full.mesh);
  const mesh = await read('result.stl', await exportMesh(remeshed.mesh, 'stl'));
  const verdict = judge(mesh);
  expect([verdict.faults, remeshed.warnings, crossingPairs(remeshed.mesh)]).toEqual([NO_FAULTS, [], []]);
  const solid = toManifold(mesh);
  expect(solid.status()).toBe('NoError');
  expect(solid.volume() / verdict.volume).toBeCloseTo(1, 3);
  solid.delete();
  expect(verdict.volume).toBeGreaterThan(0);
  if (mode === 'solid' && !faces) expect(verdict.parts.at(-1), 'a cavity').toBeGreaterThan(0);
  return { ...verdict, source, prepared, remeshed, mesh, voxelSize: remeshed.voxelSize };
}

async function expectSameInSlabs({ prepared, remeshed: { mesh } }) {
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

function visibleAboveFloor(source) {
  const { min, max } = bounds.ofPositions(source.positions);
  const floor = patch(1, 1, (u, v) => [min[0] + u * (max[0] - min[0]), min[1], min[2] + v * (max[2] - min[2])]);
  return visiblePoints(withTriangles(source, floor.flat()), 64).filter(
    ([, y]) => y > min[1] + 1e-4 * (max[1] - min[1]),
  );
}

/** Both bounds on distance, and for a closed source the volume. It returns the figures. */
async function measure({ source, prepared, mesh, voxelSize, volume }, exact, standsOnFloor) {
  const points = pointsByArea(mesh, 10_000);
  const off = furtherThan(voxelSize / 2, source, points);
  let unexplained = off;
  if (!exact && off.length > 0) {
    // The prepared source has the caps, and cracks are closed beside its open edges.
    const isThickened = await thickenedPlaces(prepared);
    unexplained = furtherThan(voxelSize / 2, prepared, off).filter((point) => !isThickened(point));
    const { positions, openEdges } = prepared;
    const indices = new Uint32Array(1.5 * openEdges.length).map(
      (_, i) => openEdges[2 * Math.floor(i / 3) + Math.min(i % 3, 1)],
    );
    if (indices.length > 0) unexplained = furtherThan(2 * voxelSize, { positions, indices }, unexplained);
  }
  const visible = standsOnFloor ? visibleAboveFloor(source) : visiblePoints(source, 64);
  expect(visible.length).toBeGreaterThan(2000);
  const { watertight, components, volume: enclosed } = describeMesh(source).mesh;
  return {
    outputNearSource: 1 - unexplained.length / points.length,
    closedOrThickened: (off.length - unexplained.length) / points.length,
    visibleNearOutput: 1 - furtherThan(voxelSize, mesh, visible).length / visible.length,
    volumeError: watertight ? volume / (exact && components === 1 ? enclosed : outerVolume(source)) - 1 : undefined,
  };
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
  test.each([...EXACT, BUNNY, ...OTHERS])('%s becomes a solid of its shape', async (path) => {
    const exact = EXACT.includes(path);
    const result = await run(await load(path), 'solid');
    const { source, parts, genus, volume } = result;
    const figures = await measure(result, exact, WITHOUT_UNDERSIDE.includes(path));
    console.info(path, JSON.stringify({ parts: parts.length, genus, ...figures }));
    expect(figures.outputNearSource).toBeGreaterThanOrEqual(0.99);
    expect(figures.visibleNearOutput).toBeGreaterThanOrEqual(0.99);
    // A software GPU takes seconds over each of the larger ones.
    if (!gpu.adapter.software || source.indices.length < 30_000) await expectSameInSlabs(result);
    if (exact) expect(Math.abs(figures.volumeError)).toBeLessThan(0.005);
    if (exact && resolution >= 256) expect([parts.length, genus]).toEqual([1, judge(cleanMesh(source).mesh).genus]);
    if (path !== BUNNY) return;
    expect([parts.length, genus]).toEqual([1, 0]);
    // The holes are small, so even the open mesh's signed volume is near the truth. A hollow skin has a fifth of it.
    expect(Math.abs(volume / describeMesh(source).mesh.volume - 1)).toBeLessThan(0.1);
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
    const { source, mesh, voxelSize } = await run(await load('cad/fandisk.obj'), 'solid');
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
