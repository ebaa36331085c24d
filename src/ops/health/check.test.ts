import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { FAULT_KINDS } from '../../geometry/meshes/faults.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { topologyOf } from '../../geometry/meshes/topology.ts';
import { groupFiles } from '../group-files.ts';
import { openAsset } from '../open.ts';
import { box, meshOf, moved, patch, soup, sphere, torus, turning, type Triangle } from '../remesh/test-shapes.ts';
import { CORPUS, corpusFiles } from '../test-files.ts';
import { checkHealth, surfaceOf } from './check.ts';
import { facesIntersect, findIntersecting } from './intersections.ts';

const check = (triangles: Triangle[], thickness = 0.01) => checkHealth({ mesh: meshOf(triangles), thickness });
const reversed = (triangles: Triangle[]) => triangles.map((triangle) => triangle.toReversed());
/** The counts that are not zero. */
function faultsOf(triangles: Triangle[]) {
  const { report } = check(triangles);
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
  ])('%s', (_name, triangles, faults) => expect(faultsOf(moved(triangles, move))).toEqual(faults));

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
  ])('a face and one that is %s', (_name, other, expected) => {
    const surface = surfaceOf(meshOf(moved([triangle(0, 0, 0, 4, 0, 0, 0, 4, 0), other], move)));
    expect([...findIntersecting(surface, () => undefined)]).toEqual([Number(expected), Number(expected)]);
  });

  test('a plate is thin on its two sides, below its thickness only', () => {
    const plate = moved(box([0, 0, 0], [2, 1, 0.05]), move);
    const { report } = check(plate, 0.06);
    expect(report).toMatchObject({ verdict: 'flawed', thinFaces: 4 });
    expect(report.thinArea).toBeCloseTo(4, 4);
    expect(report.thinnestWall).toBeCloseTo(0.05, 6);
    expect(check(plate, 0.05).report).toMatchObject({ verdict: 'sound', thinArea: 0, thinnestWall: undefined });
  });
});

test('a narrow gap is no thin wall, and only the thin part of a large face counts', () => {
  expect(faultsOf([...box(), ...box([1.001, 0, 0], [2, 1, 1])])).toEqual({});
  const { report } = check([...box(), ...reversed(box([0.25, 0.25, 0.005], [0.75, 0.75, 0.5]))]);
  expect(report.thinArea).toBeCloseTo(2 * 0.25, 1);
  expect(report.thinnestWall).toBeCloseTo(0.005, 6);
});

test('measures a solid as if its flipped faces were put right, and an open mesh not at all', () => {
  const { report } = check([...reversed(box().slice(0, 3)), ...box().slice(3), ...reversed(inner)]);
  expect(report).toMatchObject({ verdict: 'broken', triangles: 24, parts: 2, area: 7.5 });
  expect(report.volume).toBeCloseTo(0.875, 12);
  expect(check(sphere(16, 0.75)).report).toMatchObject({ holes: 1, boundaryEdges: 16, volume: undefined });
});

test('a Möbius strip has a seam, and faces without area are no solid', () => {
  const strip = patch(24, 1, (u, v) => {
    const [turn, across] = [2 * Math.PI * u, 0.4 * (v - 0.5)];
    const radius = 1 + across * Math.cos(turn / 2);
    return [radius * Math.cos(turn), radius * Math.sin(turn), across * Math.sin(turn / 2)];
  });
  expect(check(strip).report.flippedFaces).toBeGreaterThan(0);
  expect(check([triangle(1, 1, 1, 1, 1, 1, 1, 1, 1)]).report).toMatchObject({ verdict: 'broken', degenerateFaces: 1 });
  expect(check([triangle(0, 0, 0, 1, 1, 1, 3, 3, 3)]).report.degenerateFaces).toBe(1);
});

test('marks lie on the faults', () => {
  const { marks } = check([...reversed([box()[2]]), ...box().slice(3), ...box([1, 1, 1], [2, 2, 2])]);
  expect(marks.holes.segments.filter((_, i) => i % 3 === 2)).toEqual(new Float32Array(8));
  expect([...marks.nonManifoldVertices.segments]).toEqual([1, 1, 1, 1, 1, 1]);
  expect([...marks.flippedFaces.triangles]).toEqual(box()[2].toReversed().flat());
  expect(marks.flippedFaces.segments).toHaveLength(18);
});

test('intersections are those where an edge passes through a face, by exact arithmetic', () => {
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
  expect([...findIntersecting(surfaceOf(meshOf(triangles)), () => undefined)]).toEqual(expected);
});

test.each([1, 2, 3])('the tree finds what all pairs do, in soup %i', (seed) => {
  const surface = surfaceOf(meshOf(soup(seed, 200)));
  const faces = [...surface.areas.keys()];
  const expected = faces.map((a) => Number(faces.some((b) => a !== b && facesIntersect(surface, a, b))));
  expect([...findIntersecting(surface, () => undefined)]).toEqual(expected);
});

test.each([1, 2, 3])('edges are counted as `info` counts them, in tangle %i', (seed) => {
  const random = seededRandom(seed);
  const positions = new Float32Array(3 * 30).map(() => Math.floor(3 * random()));
  const mesh = { positions, indices: new Uint32Array(3 * 80).map(() => 30 * random()) };
  const { components, ...edges } = topologyOf(mesh);
  expect(checkHealth({ mesh, thickness: 0.1 }).report).toMatchObject({ ...edges, parts: components });
});

const closed = { holes: 0, nonManifoldEdges: 0, nonManifoldVertices: 0, flippedFaces: 0 };

test.skipIf(!CORPUS).each([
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
  const { assets } = await groupFiles(await corpusFiles(`data/mesh/${path}`));
  const { mesh } = mergeTriangles(await openAsset(assets[0]));
  expect(checkHealth({ mesh, thickness: 1e-5 }).report).toMatchObject(counts);
});
