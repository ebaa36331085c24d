import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { expect, test } from 'vitest';
import { cornersOf, facesIntersect } from '../../geometry/health/crossing.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { cleanMesh } from '../../ops/remesh/clean.ts';
import { judge, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { box, meshOf, moved, patch, sphere, torus, turning } from '../../ops/remesh/test-shapes.ts';
import { TriangleTree } from '../../ops/remesh/triangle-tree.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { readMesh, releaseMesh, uploadMesh } from '../mesh/gpu-mesh.ts';
import { simplifySolid } from './simplify.ts';

const gpu = await testGpu({ portable: true });

const welded = (triangles) => cleanMesh(meshOf(triangles)).mesh;
const shifted = (triangles, by) => moved(triangles, (point) => vec3.add(point, by));
const facesOf = (mesh) => Array.from({ length: mesh.indices.length / 3 }, (_, face) => face);
const crossings = (mesh) => facesOf(mesh).filter((a, _, all) => all.some((b) => a < b && facesIntersect(mesh, a, b)));

async function simplified(mesh, goal, control?) {
  const given = await uploadMesh(gpu, mesh);
  const result = await simplifySolid(gpu, given, goal, control).finally(() => releaseMesh(given));
  return readMesh(gpu, result).finally(() => releaseMesh(result));
}

const byPeer = async ({ positions, indices }, faces) => {
  await MeshoptSimplifier.ready;
  return { positions, indices: MeshoptSimplifier.simplify(indices, positions, 3, 3 * faces, 1)[0] };
};

/** From a grid of points on each face of one mesh to the other. */
function distances(from, to, steps) {
  const tree = new TriangleTree(to);
  const shares = Array.from({ length: steps + 1 }, (_, i) => i / steps);
  return facesOf(from).flatMap((face) => {
    const [a, b, c] = cornersOf(from, face);
    return shares.flatMap((u) => shares.map((v) => tree.distance(...vec3.between(a, vec3.between(b, c, v), u))));
  });
}

const lumpy = (point) => vec3.scale(point, 1 + 0.15 * Math.sin(4 * point[0]) * Math.cos(3 * point[1] + point[2]));

test.each([1000, 150])('reaches %d triangles without pinching a thin ring', async (faces) => {
  const mesh = await simplified(welded([...sphere(24), ...shifted(torus(0.02), [3, 0, 0])]), { faces });
  expect(judge(mesh)).toMatchObject({ faults: NO_FAULTS, genus: 1, parts: { length: 2 } });
  expect(mesh.indices.length / 3).toBeLessThanOrEqual(faces);
  expect(mesh.indices.length / 3).toBeGreaterThan(0.9 * faces);
});

test('errs at most a tenth more than meshoptimizer, and gives the same bytes every time', async () => {
  const source = welded(moved(sphere(56), lumpy));
  const mesh = await simplified(source, { faces: 400 });
  const errorOf = (result) => Math.hypot(...distances(source, result, 1));
  expect(errorOf(mesh)).toBeLessThan(1.1 * errorOf(await byPeer(source, 400)));
  expect(await simplified(source, { faces: 400 })).toEqual(mesh);
});

test('the two sides of a thin wall do not cross, where meshoptimizer lets them', async () => {
  const inner = moved(sphere(22), (point) => vec3.scale(turning(1)(point), 0.96));
  const source = welded([...sphere(24), ...inner.map((triangle) => triangle.toReversed())]);
  const mesh = await simplified(source, { faces: 300 });
  expect(crossings(await byPeer(source, 300)).length).toBeGreaterThan(0);
  expect(mesh.indices.length / 3).toBeLessThanOrEqual(300);
  expect([judge(mesh).faults, crossings(mesh)]).toEqual([NO_FAULTS, []]);
});

test('drops small parts rather than miss the count', async () => {
  const specks = Array.from({ length: 100 }, (_, i) => box([2 + i / 50, 0, 0], [2.01 + i / 50, 0.01, 0.01])).flat();
  const mesh = await simplified(welded([...sphere(32), ...specks]), { faces: 300 });
  expect(judge(mesh).faults).toEqual(NO_FAULTS);
  expect(mesh.indices.length / 3).toBeLessThanOrEqual(300);
  expect(judge(mesh).parts[0]).toBeGreaterThan(0.9 * (4 / 3) * Math.PI);
});

test('stays whole when asked for the impossible', async () => {
  const mesh = await simplified(welded(torus()), { faces: 4 });
  expect([judge(mesh), crossings(mesh)]).toMatchObject([{ faults: NO_FAULTS, genus: 1 }, []]);
  expect(mesh.indices.length / 3).toBeLessThan(100);
});

test('an error bound holds both ways, merges flats wholly, and keeps specks', async () => {
  const sides = [0, 1, 2].flatMap((axis) =>
    [0, 1].flatMap((side) => patch(8, 8, (u, v) => vec3.at((side ? [u, v, 1, u, v] : [v, u, 0, v, u]).slice(axis), 0))),
  );
  expect((await simplified(welded(moved(sides, turning(2))), { maxError: 0.001 })).indices).toHaveLength(3 * 12);
  const source = welded([...moved(sphere(48), lumpy), ...box([2, 0, 0], [2.001, 0.001, 0.001])]);
  const mesh = await simplified(source, { maxError: 0.03 });
  expect(judge(mesh)).toMatchObject({ faults: NO_FAULTS, parts: { length: 2 } });
  expect(mesh.indices.length).toBeLessThan(0.4 * source.indices.length);
  expect(Math.max(...distances(source, mesh, 3), ...distances(mesh, source, 6))).toBeLessThan(0.03);
});

test('cancelled, it leaves nothing allocated', async () => {
  const stop = new AbortController();
  const control = { signal: stop.signal, onProgress: () => stop.abort() };
  await expect(simplified(welded(sphere(24)), { faces: 20 }, control)).rejects.toThrow(/abort/i);
  await expect.poll(() => gpu.memory.report().used).toBe(0);
});
