import { describe, expect, test } from 'vitest';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { isOpen } from '../../geometry/meshes/is-open.ts';
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { topologyOf } from '../../geometry/meshes/topology.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import { groupFiles } from '../group-files.ts';
import { openAsset } from '../open.ts';
import { crossingPairs } from '../remesh/test-crossings.ts';
import { judge, NO_FAULTS } from '../remesh/test-judge.ts';
import { box, moved, patch, sphere, torus, turning } from '../remesh/test-shapes.ts';
import { CORPUS, corpusFiles } from '../test-files.ts';
import { listHoles, repairModel } from './repair-model.ts';
import { runRepairTask } from './tasks.ts';
import { countKept, damaged, modelOf, trianglesOf } from './test-damage.ts';

const meshIn = (model) => mergeTriangles(model).mesh;
const flipped = (triangles) => triangles.map((triangle) => triangle.toReversed());
const ball = sphere(24).filter((triangle) => new Set(triangle.map(String)).size === 3);

/** Repairs triangles, and has them judged by code that the repair does not share. */
async function solidFrom(triangles, request?) {
  const { model, figures } = await repairModel(modelOf(triangles), request);
  const [mesh, verdict] = [meshIn(model), judge(meshIn(model))];
  expect(verdict.faults).toEqual(NO_FAULTS);
  expect(crossingPairs(mesh)).toEqual([]);
  expect(figures).toMatchObject({ watertight: true, left: {} });
  expect(figures.left).toEqual({});
  return { ...verdict, figures, triangles: trianglesOf(mesh) };
}

describe('holes', () => {
  test('a sound solid is left as it is', async () => {
    expect((await solidFrom(torus())).figures).toMatchObject({ changed: 0, triangles: 2304, kept: 2304 });
  });

  test('a patch carries on the curve of a ball, and a flat one does not', async () => {
    const open = sphere(48, 0.8);
    const radii = ({ triangles }) => triangles.flat().map(vec3.length);
    expect(Math.min(...radii(await solidFrom(open)))).toBeGreaterThan(0.98);
    expect(Math.max(...radii(await solidFrom(open)))).toBeLessThan(1.02);
    const flat = await solidFrom(open, { fill: 'flat' });
    expect(Math.max(...flat.triangles.flat().map(([, , z]) => z))).toBeCloseTo(Math.cos(0.2 * Math.PI), 5);
  });

  test('a box gets back a missing side, and two triangles on either side of an edge', async () => {
    expect((await solidFrom(box().slice(2))).volume).toBeCloseTo(1, 6);
    const atEdge = (triangle) => triangle.filter(([x, y]) => x === 0 && y === 0).length === 2;
    expect((await solidFrom(box().filter((triangle) => !atEdge(triangle)))).volume).toBeCloseTo(1, 6);
  });

  test('the ends of a pipe are closed by rings', async () => {
    const wall = (radius) =>
      patch(16, 1, (u, v) => [radius * Math.cos(2 * Math.PI * u), radius * Math.sin(2 * Math.PI * u), v]);
    const { genus, volume } = await solidFrom([...wall(1), ...flipped(wall(0.5))]);
    expect(genus).toBe(1);
    expect(volume).toBeCloseTo(0.75 * 8 * Math.sin(Math.PI / 8), 4);
  });

  test('only the chosen hole is filled', async () => {
    const model = modelOf(box([0, 0, 0], [1, 2, 3]).filter((_, face) => face > 1 && face !== 2));
    const holes = listHoles(model);
    expect(holes.map(({ rim }) => rim.length)).toEqual([4, 3]);
    expect(holes[0]).toMatchObject({ center: [0.5, 1, 0], perimeter: 6 });
    expect(listHoles((await repairModel(model, { holes: [0] })).model)).toMatchObject([
      { perimeter: holes[1].perimeter },
    ]);
    await expect(repairModel(model, { holes: [2] })).rejects.toThrow('it has 2 holes');
  });

  test('a sheet gets a back', async () => {
    const { volume, figures } = await solidFrom(
      patch(3, 3, (u, v) => [u, v, 0]),
      { thickness: 0.02 },
    );
    expect(volume).toBeCloseTo(0.02, 6);
    expect(figures).toMatchObject({ backedSheets: 1, changed: 0 });
  });

  test('a loose scrap is removed, unless the model is made of such', async () => {
    const scrap = (x) => patch(1, 1, (u, v) => [x + u / 200, v / 200, 2]);
    expect((await solidFrom([...box(), ...scrap(0)])).figures).toMatchObject({ triangles: 12, backedSheets: 0 });
    expect((await solidFrom([...scrap(0), ...scrap(1)])).figures).toMatchObject({ changed: 0, backedSheets: 2 });
  });

  test('cracks and T-junctions are welded, and not filled', async () => {
    const [[a, b, c], ...rest] = box();
    const middle = vec3.between(a, b, 0.3);
    const loose = [[a, middle, c], [middle, b, c], ...rest].map((triangle, face) =>
      triangle.map(([x, y, z]) => [x + 1e-5 * face, y, z]),
    );
    const { volume, figures } = await solidFrom(loose, { faults: ['holes'], fill: 'none' });
    expect(volume).toBeCloseTo(1, 3);
    expect(figures).toMatchObject({ filledHoles: 0, triangles: 14 });
  });
});

test('flipped faces and shells are turned, and a cavity stays one', async () => {
  const outer = box().map((triangle, face) => (face < 9 ? triangle.toReversed() : triangle));
  const cavity = flipped(box([0.25, 0.25, 0.25], [0.75, 0.75, 0.75]));
  const { parts, figures } = await solidFrom([...outer, ...cavity], { faults: ['flippedFaces'] });
  expect(parts.map((volume) => Number(volume.toFixed(6)))).toEqual([1, -0.125]);
  expect(figures.changed).toBe(9);
});

describe('crossings and contacts', () => {
  test.each([
    ['overlap', [0.5, 0.25, 0.125], 2 - 0.5 * 0.75 * 0.875, 1],
    ['overlap with flush sides', [0.5, 0, 0], 1.5, 1],
    ['share a face', [1, 0, 0], 2, 1],
    ['share a part of a face', [1, 0.5, 0.25], 2, 1],
    ['share an edge', [1, 1, 0], 2, 2],
    ['share a corner', [1, 1, 1], 2, 2],
  ])('two boxes that %s', async (_, shift, volume, count) => {
    for (const turn of [(point) => point, turning(3)]) {
      const solid = await solidFrom(moved([...box(), ...box(shift, vec3.add(shift, [1, 1, 1]))], turn));
      expect(solid.volume).toBeCloseTo(volume, 3);
      expect(solid.parts).toHaveLength(count);
    }
  });

  test('three balls through each other become one, and their far sides are kept', async () => {
    const balls = [0, 1, 2].flatMap((i) =>
      moved(ball, (point) => vec3.add(turning(i)(point), [0.5 * Math.cos(2 * i), 0.5 * Math.sin(2 * i), 0])),
    );
    const { parts, genus, figures, triangles } = await solidFrom(balls);
    expect([parts.length, genus]).toEqual([1, 0]);
    expect(figures.kept).toBe(countKept(trianglesOf(meshIn(modelOf(balls))), triangles));
    expect(figures.kept).toBeGreaterThan(balls.length / 3);
  });

  test('mending crossings alone leaves a hole open', async () => {
    const { model } = await repairModel(modelOf([...box().slice(2), ...box([0.5, 0.5, 0.5], [2, 2, 2])]), {
      faults: ['intersectingFaces'],
    });
    expect(crossingPairs(meshIn(model))).toEqual([]);
    expect(listHoles(model)).toMatchObject([{ perimeter: 4 }]);
  });
});

test('a thin fin is coated, and the block that it stands on is left as it is', async () => {
  const block = box([0, 0, -1], [1, 1, 0]);
  const { triangles, parts } = await solidFrom([...block, ...box([0.49, 0.2, -0.1], [0.5, 0.8, 0.6])], {
    faults: ['thinFaces'],
    thickness: 0.1,
  });
  const middle = triangles.flat().filter(([, y, z]) => Math.hypot(y - 0.5, z - 0.3) < 0.15);
  expect(middle.length).toBeGreaterThan(20);
  for (const [x] of middle) expect(2 * Math.abs(x - 0.495)).toBeCloseTo(0.112, 2);
  expect([parts.length, countKept(block, triangles)]).toEqual([1, 10]);
});

test.each([1, 2, 3, 4, 5, 6])('a torus with seeded damage %i is whole again', async (seed) => {
  const whole = trianglesOf(meshIn(modelOf(moved(torus(), turning(seed)))));
  const broken = damaged(whole, seed);
  expect(await isOpen(modelOf(broken))).toBe(true);
  expect(await isOpen(modelOf(whole))).toBe(false);
  const { volume, parts, triangles } = await solidFrom(broken);
  expect(parts).toHaveLength(1);
  expect(volume / judge(meshIn(modelOf(whole))).volume).toBeCloseTo(1, 1.7);
  expect(countKept(whole, triangles)).toBeGreaterThan(0.8 * whole.length);
});

test.each([
  ['holes', (mesh) => topologyOf(mesh).boundaryEdges],
  ['nonManifoldEdges', (mesh) => topologyOf(mesh).nonManifoldEdges],
  ['degenerateFaces', (mesh) => judge(mesh).faults.flatTriangles],
] as const)('the fix for %s alone mends them all', async (kind, count) => {
  for (const seed of [7, 8, 9]) {
    const broken = modelOf(damaged(torus(), seed));
    const { model, figures } = await repairModel(broken, { faults: [kind] });
    expect([count(meshIn(broken)) > 0, count(meshIn(model)), figures.left]).toEqual([true, 0, {}]);
  }
});

describe('what a repair keeps', () => {
  const triangles = [...box().slice(2), ...box([0.5, 0.5, 0.5], [2, 2, 2])];
  const uvOf = ([x, y, z]) => [x / 4 + z / 8, y / 2];
  const painted = modelOf(triangles, {
    uvs: [Float32Array.from(triangles.flat().flatMap(uvOf))],
    colors: Uint8Array.from(triangles.flat().flatMap(([x]) => [100 * x, 7, 9, 255])),
  });

  test('texture coordinates and colours, also on the faces that it cuts', async () => {
    const { model } = await repairModel(painted);
    const { positions, uvs, colors } = model.primitives[model.placements[0].primitive];
    expect(positions.length / 3).toBeGreaterThan(16);
    for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
      const point = vec3.at(positions, vertex);
      // The patch has the look of its rim.
      if (point[2] === 0) continue;
      uvOf(point).forEach((value, axis) => expect(uvs[0][2 * vertex + axis]).toBeCloseTo(value, 5));
      expect(Math.abs(colors[4 * vertex] - 100 * point[0])).toBeLessThan(1);
    }
  });

  test('other parts, hidden parts, and bodies that touch', async () => {
    const bodies = [0, 1, 2].map((x) => modelOf(box([x, 0, 0], [x + 1, 1, 1]).slice(2)));
    const joined = joinModels(bodies);
    const model = { ...joined, parts: joined.parts.map((part) => ({ ...part, isBody: true })) };
    const task = { name: 'row', model, work: {}, edits: { parts: { 2: { hidden: true } } } };
    const reopened = async ({ glb }) =>
      openAsset({ name: 'a.glb', entry: 'a.glb', files: [{ path: 'a.glb', blob: glb }] });
    const counts = ({ placements, primitives }) =>
      placements.map(({ primitive }) => primitives[primitive].indices.length / 3);
    const all = await runRepairTask(task);
    expect(all.edits.parts).toEqual({ 2: { hidden: true } });
    expect(counts(await reopened(all))).toEqual([12, 12, 10]);
    expect((await reopened(all)).parts.map(({ isBody }) => isBody)).toEqual([true, true, true]);
    expect(counts(await reopened(await runRepairTask({ ...task, only: [1] })))).toEqual([10, 12, 10]);
  });
});

test('the shell nearest to a point is deleted, but not the last', async () => {
  const { model } = await repairModel(modelOf([...box(), ...box([2, 0, 0], [4, 1, 1])]), {
    deleteShellAt: [1.9, 0, 0],
  });
  expect(judge(meshIn(model)).parts).toEqual([1]);
  await expect(repairModel(model, { deleteShellAt: [0, 0, 0] })).rejects.toThrow('nothing of it would be left');
});

test.skipIf(!CORPUS)(
  'the bunny becomes watertight and keeps 99% of its triangles',
  async () => {
    const { assets } = await groupFiles(await corpusFiles('data/mesh/scans/stanford-bunny.obj'));
    const bunny = await openAsset(assets[0]);
    const [before, after] = [meshIn(bunny), meshIn((await repairModel(bunny)).model)];
    expect(judge(after)).toMatchObject({ faults: NO_FAULTS, genus: 0 });
    expect(countKept(trianglesOf(before), trianglesOf(after))).toBeGreaterThan(0.99 * 69_451);
  },
  60_000,
);
