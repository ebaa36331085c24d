import { describe, expect, test } from 'vitest';
import { CORPUS_URL, testGpu } from '../../engine/gpu/test-gpu.ts';
import { inspectBodies } from '../../engine/health/inspect.ts';
import { describeGpuMesh } from '../../engine/mesh/describe.ts';
import { releaseMesh, uploadMesh } from '../../engine/mesh/gpu-mesh.ts';
import { facesIntersect } from '../../geometry/health/crossing.ts';
import { measureFaces } from '../../geometry/health/faces.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { FAULT_KINDS } from '../../geometry/meshes/faults.ts';
import { topologyOf } from '../../geometry/meshes/topology.ts';
import { EMPTY_MODEL } from '../../geometry/models/model.ts';
import { NO_PART } from '../../geometry/models/parts.ts';
import { mergeBodies } from '../../ops/health/bodies.ts';
import { describeMesh } from '../../ops/info.ts';
import { openAsset } from '../../ops/open.ts';
import { findRims } from '../../ops/remesh/rims.ts';
import { merged } from '../../ops/remesh/test-judge.ts';
import {
  box,
  meshOf,
  moved,
  patch,
  soup,
  sphere,
  torus,
  turning,
  type Triangle,
} from '../../ops/remesh/test-shapes.ts';
import { checkModel } from './check-model.ts';

const gpu = await testGpu({ portable: true });

/** Each mesh is a body. */
const modelOf = (...meshes) => ({
  ...EMPTY_MODEL,
  parts: meshes.map((_, id) => ({ name: '', parent: NO_PART, end: id + 1, modelFromPart: IDENTITY, isBody: true })),
  primitives: meshes.map((mesh) => ({
    ...mesh,
    kind: 'triangles',
    material: 0,
    bounds: bounds.ofPositions(mesh.positions),
  })),
  placements: meshes.map((_, id) => ({ primitive: id, part: id, modelFromPrimitive: IDENTITY })),
});
const check = (triangles: Triangle[], thickness = 0.01) => checkModel(gpu, modelOf(meshOf(triangles)), thickness);
const reportOn = async (triangles: Triangle[], thickness?: number) => (await check(triangles, thickness)).report;
const reversed = (triangles: Triangle[]) => triangles.map((triangle) => triangle.toReversed());
/** A body this large takes nearly all the rays of the check for thin walls, and answers them quickly. */
const VAST = meshOf([
  [
    [0, 0, 9e4],
    [9e4, 0, 9e4],
    [0, 9e4, 9e4],
  ],
]);
const intersecting = async (mesh, pageBytes?: number) =>
  (await inspectBodies(gpu, mergeBodies(modelOf(mesh, VAST)), { thickness: 1e-9, pageBytes })).faces.intersecting;
/** The counts that are not zero. */
async function faultsOf(triangles: Triangle[]) {
  const report = await reportOn(triangles);
  return Object.fromEntries(FAULT_KINDS.filter((kind) => report[kind] > 0).map((kind) => [kind, report[kind]]));
}
/** From nine numbers. */
const triangle = (...values: number[]): Triangle => [0, 1, 2].map((i) => vec3.at(values, i));
const inner = box([0.25, 0.25, 0.25], [0.75, 0.75, 0.75]);

describe.each([
  ['along the axes', (point: Vec3) => point],
  ['turned', turning(5)],
])('known faults, %s', (_, move) => {
  test.each<[string, Triangle[], object]>([
    ['a box', box(), {}],
    ['a torus', torus(), {}],
    ['a cavity', [...box(), ...reversed(inner)], {}],
    ['a tube', box().slice(4), { holes: 2 }],
    ['a flat sheet', patch(9, 9, (u, v) => [u, v, 0]), { holes: 1 }],
    ['boxes on one edge', [...box(), ...box([1, 1, 0], [2, 2, 1])], { nonManifoldEdges: 1 }],
    ['boxes on one corner', [...box(), ...box([1, 1, 1], [2, 2, 2])], { nonManifoldVertices: 1 }],
    ['three faces flipped', [...reversed(box().slice(0, 3)), ...box().slice(3)], { flippedFaces: 3 }],
    ['nine faces flipped', [...box().slice(0, 3), ...reversed(box().slice(3))], { flippedFaces: 9 }],
    ['a box inside out beside another', [...box([2, 0, 0], [4, 2, 2]), ...reversed(box())], { flippedFaces: 12 }],
    ['an open box, one face flipped', [...reversed([box()[2]]), ...box().slice(3)], { holes: 1, flippedFaces: 1 }],
    ['a collapsed face', [...box(), triangle(0, 0, 0, 0, 0, 0, 0, 0, 0)], { degenerateFaces: 1 }],
    // Three sides of each box pass through the other. Their diagonals run through the other's edges.
    ['boxes through each other', [...box(), ...box([0.5, 0.5, 0.5], [1.5, 1.5, 1.5])], { intersectingFaces: 12 }],
  ])('%s', async (_name, triangles, faults) => expect(await faultsOf(moved(triangles, move))).toEqual(faults));

  test.each<[string, Triangle, boolean]>([
    ['piercing', triangle(1, 1, -1, 1, 1, 1, 2, 1, 1), true],
    ['piercing from a shared corner', triangle(0, 0, 0, 1, 1, -1, 1, 1, 1), true],
    ['standing on it', triangle(1, 1, 0, 2, 1, 0, 1, 1, 1), true],
    ['folded flat over a shared edge', triangle(0, 0, 0, 4, 0, 0, 1, 1, 0), true],
    ['the same', triangle(0, 0, 0, 4, 0, 0, 0, 4, 0), true],
    ['overlapping in its plane, no corner inside', triangle(3, 3, 0, -1, 3, 0, 3, -1, 0), true],
    ['flat beyond a shared edge', triangle(0, 0, 0, 4, 0, 0, 1, -1, 0), false],
    ['folded sharply', triangle(0, 0, 0, 4, 0, 0, 1, 1, 0.001), false],
    ['through its plane from a shared corner', triangle(0, 0, 0, -1, -1, -1, -1, -1, 1), false],
    ['a T-junction', triangle(1, 0, 0, 3, 0, 0, 2, -1, 1), false],
    ['just above', triangle(0, 0, 1e-4, 4, 0, 1e-4, 0, 4, 1e-4), false],
  ])('a face and one that is %s', async (_name, other, expected) => {
    const mesh = meshOf(moved([triangle(0, 0, 0, 4, 0, 0, 0, 4, 0), other], move));
    expect(await intersecting(mesh)).toEqual(expected ? [0, 1] : []);
  });

  test('a plate is thin on its two sides, below its thickness only', async () => {
    const plate = moved(box([0, 0, 0], [2, 1, 0.05]), move);
    const { report } = await check(plate, 0.06);
    expect(report).toMatchObject({ verdict: 'flawed', thinFaces: 4 });
    expect(report.thinArea).toBeCloseTo(4, 4);
    expect(report.thinnestWall).toBeCloseTo(0.05, 6);
    expect(await reportOn(plate, 0.05)).toMatchObject({ verdict: 'sound', thinArea: 0, thinnestWall: undefined });
  });
});

test('a narrow gap is no thin wall, and only the thin part of a large face counts', async () => {
  expect(await faultsOf([...box(), ...box([1.001, 0, 0], [2, 1, 1])])).toEqual({});
  const { report } = await check([...box(), ...reversed(box([0.25, 0.25, 0.005], [0.75, 0.75, 0.5]))]);
  expect(report.thinArea).toBeCloseTo(2 * 0.25, 1);
  expect(report.thinnestWall).toBeCloseTo(0.005, 6);
});

test('measures a solid as if its flipped faces were put right, and an open mesh not at all', async () => {
  const { report } = await check([...reversed(box().slice(0, 3)), ...box().slice(3), ...reversed(inner)]);
  expect(report).toMatchObject({ verdict: 'broken', triangles: 24, parts: 2, area: 7.5 });
  expect(report.volume).toBeCloseTo(0.875, 12);
  expect(await reportOn(sphere(16, 0.75))).toMatchObject({ holes: 1, boundaryEdges: 16, volume: undefined });
});

test('a Möbius strip has a seam, and faces without area are no solid', async () => {
  const strip = patch(24, 1, (u, v) => {
    const [turn, across] = [2 * Math.PI * u, 0.4 * (v - 0.5)];
    const radius = 1 + across * Math.cos(turn / 2);
    return [radius * Math.cos(turn), radius * Math.sin(turn), across * Math.sin(turn / 2)];
  });
  expect((await reportOn(strip)).flippedFaces).toBeGreaterThan(0);
  expect(await reportOn([triangle(1, 1, 1, 1, 1, 1, 1, 1, 1)])).toMatchObject({
    verdict: 'broken',
    degenerateFaces: 1,
  });
  expect((await reportOn([triangle(0, 0, 0, 1, 1, 1, 3, 3, 3)])).degenerateFaces).toBe(1);
});

test('marks lie on the faults', async () => {
  const { marks } = await check([...reversed([box()[2]]), ...box().slice(3), ...box([1, 1, 1], [2, 2, 2])]);
  expect(marks.holes.segments.filter((_, i) => i % 3 === 2)).toEqual(new Float32Array(8));
  expect([...marks.nonManifoldVertices.segments]).toEqual([1, 1, 1, 1, 1, 1]);
  expect([...marks.flippedFaces.triangles]).toEqual(box()[2].toReversed().flat());
  expect(marks.flippedFaces.segments).toHaveLength(18);
});

test('intersections are those where an edge passes through a face, by exact arithmetic', async () => {
  const random = seededRandom(3);
  const near = (centre: Vec3, size: number) =>
    vec3.at(
      centre.map((at) => at + Math.floor(size * random())),
      0,
    );
  // Whole numbers this small keep every determinant exact in a double.
  const triangles = Array.from({ length: 300 }, () => {
    const centre = near([0, 0, 0], 20_000);
    return [0, 1, 2].map(() => near(centre, 6000));
  });
  const side = (a, b, c, d) =>
    Math.sign(vec3.dot(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)), vec3.subtract(d, a)));
  const pierces = (edges, [a, b, c]: Triangle) =>
    edges.some((p, i) => {
      const q = edges[(i + 1) % 3];
      const around = side(p, q, a, b) + side(p, q, b, c) + side(p, q, c, a);
      return side(a, b, c, p) * side(a, b, c, q) < 0 && Math.abs(around) === 3;
    });
  const expected = triangles.map((a) => Number(triangles.some((b) => pierces(a, b) || pierces(b, a))));
  expect(expected.filter(Boolean).length).toBeGreaterThan(50);
  expect(expected.filter(Boolean).length).toBeLessThan(250);
  expect(await intersecting(meshOf(triangles))).toEqual([...expected.keys()].filter((face) => expected[face]));
});

async function byAllPairs(mesh) {
  const { areas } = await measureFaces(mesh);
  const faces = [...areas.keys()].filter((face) => areas[face] > 0);
  return faces.filter((a) => faces.some((b) => a !== b && facesIntersect(mesh, a, b)));
}

test.each([1, 2, 3])('several trees find what all pairs do, in soup %i', async (seed) => {
  const mesh = meshOf(soup(seed, 200));
  expect(await intersecting(mesh, 40 * 70)).toEqual(await byAllPairs(mesh));
});

test.each([0, 1, 2, 3])(
  'pairs that touch or nearly share a plane are decided as in double precision, %i',
  async (seed) => {
    const random = seededRandom(seed);
    const turn = seed % 2 ? turning(seed) : (point: Vec3) => point;
    // On a lattice this coarse most pairs touch somehow. Half of them lie within a few roundings of one plane.
    const triangles = Array.from({ length: 2000 }, (_, face) => {
      const pair = face >> 1;
      const height = pair % 2 ? 1 : 2 ** (-21 + (pair % 14) / 2);
      const step = () => Math.floor(3 * random());
      return [0, 1, 2].map(() => turn([4 * (pair % 32) + step(), 4 * (pair >> 5) + step(), height * step()]));
    });
    const mesh = meshOf(triangles);
    const { areas } = await measureFaces(mesh);
    const expected = [...areas.keys()].filter(
      (a) => areas[a] > 0 && areas[a ^ 1] > 0 && facesIntersect(mesh, a, a ^ 1),
    );
    expect(expected.length).toBeGreaterThan(300);
    expect(await intersecting(mesh)).toEqual(expected);
  },
);

test('more doubtful pairs than one list holds are all decided', async () => {
  const random = seededRandom(1);
  const pile = Array.from({ length: 400 }, () => triangle(-1, -1, 0, 1 + random(), -1, 0, -1, 1 + random(), 0));
  expect(await intersecting(meshOf([...pile, triangle(0, 0, 1, 1, 0, 1, 0, 1, 1)]))).toEqual([...pile.keys()]);
});

test.each([1, 2, 3])('edges, parts and holes are counted as on the CPU, in tangle %i', async (seed) => {
  const random = seededRandom(seed);
  const positions = new Float32Array(3 * 30).map(() => Math.floor(3 * random()));
  const mesh = { positions, indices: new Uint32Array(3 * 80).map(() => 30 * random()) };
  const { components, ...edges } = topologyOf(mesh);
  const { indices } = merged(mesh);
  const proper = indices.filter((_, at) => new Set(indices.subarray(at - (at % 3), at - (at % 3) + 3)).size === 3);
  const holes = findRims({ positions, indices: proper }).filter(({ openEdges }) => openEdges.length > 0).length;
  expect((await checkModel(gpu, modelOf(mesh), 0.1)).report).toMatchObject({ ...edges, parts: components, holes });
});

test('bodies that touch or overlap are each sound, and the marks of all are given', async () => {
  const bodies = [box(), box([1, 0, 0], [2, 1, 1]), box([0.5, 0.5, 0.005], [1.5, 1.5, 1.5])].map(meshOf);
  expect((await checkModel(gpu, modelOf(...bodies), 0.01)).report).toMatchObject({ verdict: 'sound', parts: 3 });
  const { report, marks } = await checkModel(
    gpu,
    modelOf(meshOf(box().slice(1)), bodies[1], meshOf(box().slice(2))),
    0.01,
  );
  expect(report).toMatchObject({ verdict: 'broken', holes: 2, boundaryEdges: 7, volume: undefined });
  expect(marks.holes.segments).toHaveLength(6 * 7);
});

test('a mesh on the GPU is described as `info` describes it', async () => {
  const mesh = meshOf(moved([...torus(), ...box().slice(1)], (point) => vec3.add(point, [50, -20, 3])));
  const uploaded = await uploadMesh(gpu, mesh);
  const { area, volume, bounds: box3, ...topology } = await describeGpuMesh(gpu, uploaded);
  releaseMesh(uploaded);
  const expected = describeMesh(mesh);
  expect(expected).toMatchObject({ bounds: box3, mesh: topology });
  expect(area / expected.mesh.area).toBeCloseTo(1, 6);
  expect(volume / expected.mesh.volume).toBeCloseTo(1, 5);
});

test('a cancelled check leaves nothing allocated', async () => {
  const stop = new AbortController();
  const checking = checkModel(gpu, modelOf(meshOf(torus())), 0.1, {
    signal: stop.signal,
    onProgress: () => stop.abort(),
  });
  await expect(checking).rejects.toThrow(/abort/i);
  await expect.poll(() => gpu.memory.report().used).toBe(0);
});

const closed = { holes: 0, nonManifoldEdges: 0, nonManifoldVertices: 0, flippedFaces: 0 };

test.skipIf(!CORPUS_URL).each([
  ['scans/stanford-bunny.obj', { boundaryEdges: 223, holes: 5, nonManifoldEdges: 0, flippedFaces: 0 }],
  ['cad/fandisk.obj', { ...closed, verdict: 'sound' }],
  ['cad/rocker-arm.obj', closed],
  ['cad/plate_holes.STL', closed],
  ['cad/featuretype.STL', { boundaryEdges: 576 }],
  ['soup/beetle.obj', { boundaryEdges: 296, nonManifoldEdges: 47 }],
  ['soup/suzanne.obj', { boundaryEdges: 42, nonManifoldEdges: 1 }],
  ['soup/teapot.obj', { boundaryEdges: 160, nonManifoldEdges: 0 }],
  ['soup/bathtub.obj', { boundaryEdges: 136, nonManifoldEdges: 276 }],
  ['soup/bed.obj', { boundaryEdges: 187, nonManifoldEdges: 11 }],
])('%s has the counts that its source gives', async (path, counts) => {
  const blob = await (await fetch(`${CORPUS_URL}/data/mesh/${path}`)).blob();
  const model = await openAsset({ name: path, entry: path, files: [{ path, blob }] });
  expect((await checkModel(gpu, model, 1e-5)).report).toMatchObject(counts);
});
