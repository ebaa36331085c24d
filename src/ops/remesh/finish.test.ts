import { describe, expect, test } from 'vitest';
import { triangulate } from '../../geometry/meshes/quad-mesh.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { cleanMesh } from './clean.ts';
import { measureDeviation } from './deviation.ts';
import { faultyVertices } from './faults.ts';
import { settleOnLattice } from './lattice.ts';
import { simplifySolid } from './simplify.ts';
import { judge, NO_FAULTS } from './test-judge.ts';
import { box, meshOf, moved, patch, soup, sphere, torus } from './test-shapes.ts';
import { TriangleTree } from './triangle-tree.ts';

const welded = (triangles) => cleanMesh(meshOf(triangles)).mesh;
const shifted = (triangles, by) => moved(triangles, (point) => vec3.add(point, by));

describe('cutting quads', () => {
  const cut = (points, sharpness = [0, 0, 0, 0]) => [
    ...triangulate({
      positions: Float32Array.from(points.flat()),
      sharpness: Float32Array.from(sharpness),
      quads: Uint32Array.of(0, 1, 2, 3),
    }).indices,
  ];
  const square = [
    [0, 0, 0],
    [1, 0, 0.5],
    [1, 1, 0],
    [0, 1, 0.5],
  ];

  test('follows a crease', () => {
    expect(cut(square, [0.3, 0, 0.3, 0])).toEqual([0, 1, 2, 0, 2, 3]);
    expect(cut(square, [0, 0.3, 0, 0.3])).toEqual([0, 1, 3, 1, 2, 3]);
  });

  test('does not fold a dart over', () => {
    expect(
      cut(
        [
          [0, 0, 0],
          [1, 1, 0],
          [2, 0, 0],
          [1, 3, 0],
        ],
        [0.3, 0, 0.3, 0],
      ),
    ).toEqual([0, 1, 3, 1, 2, 3]);
  });
});

describe('the lattice', () => {
  test('parts solids that touch, and keeps round coordinates', () => {
    const [first, second] = [welded(box()), welded(box([1, 1, 0], [2, 2, 1]))];
    const touching = {
      positions: Float32Array.of(...first.positions, ...second.positions),
      indices: Uint32Array.of(...first.indices, ...second.indices.map((vertex) => vertex + 8)),
    };
    expect(judge(touching).faults).not.toEqual(NO_FAULTS);
    const settled = settleOnLattice(touching, 0.1);
    expect(judge(settled).faults).toEqual(NO_FAULTS);
    expect(settled.positions.subarray(0, 24)).toEqual(first.positions);
    expect(judge(settled).volume).toBeCloseTo(2, 2);
  });

  test.each([0, 1, 2])('gives area to triangles that lie in a line along axis %d', (axis) => {
    const { positions, indices } = welded(sphere(6));
    const line = { positions: positions.map((_, i) => (i % 3 === axis ? i : 0)), indices };
    expect(judge(settleOnLattice(line, 1)).faults).toEqual(NO_FAULTS);
  });
});

describe('simplifying', () => {
  test('finds the vertices that break a solid', () => {
    const faultsOf = (triangles) => faultyVertices(welded(triangles).indices, 20).length;
    expect(faultsOf(box())).toBe(0);
    expect(faultsOf(box().slice(1))).toBe(3);
    expect(faultsOf([...box(), ...box([1, 1, 1], [2, 2, 2])])).toBe(1);
    expect(faultsOf([...box(), ...box([1, 1, 0], [2, 2, 1])])).toBe(2);
    expect(faultyVertices(Uint32Array.of(0, 1, 2, 2, 1, 0), 3)).toHaveLength(3);
  });

  test.each([2000, 500, 150])('reaches %d triangles without pinching a thin ring', async (faces) => {
    const mesh = await simplifySolid(welded([...sphere(), ...shifted(torus(0.02), [3, 0, 0])]), faces);
    expect(judge(mesh)).toMatchObject({ faults: NO_FAULTS, genus: 1, parts: { length: 2 } });
    expect(mesh.indices.length / 3).toBeLessThanOrEqual(faces);
    expect(mesh.indices.length / 3).toBeGreaterThan(0.9 * faces);
  });

  test('drops small parts rather than miss the count', async () => {
    const specks = Array.from({ length: 100 }, (_, i) => box([2 + i / 50, 0, 0], [2.01 + i / 50, 0.01, 0.01])).flat();
    const mesh = await simplifySolid(welded([...sphere(), ...specks]), 300);
    expect(judge(mesh).faults).toEqual(NO_FAULTS);
    expect(mesh.indices.length / 3).toBeLessThanOrEqual(300);
    expect(judge(mesh).parts[0]).toBeGreaterThan(0.9 * (4 / 3) * Math.PI);
  });

  test('stays whole when asked for the impossible', async () => {
    const mesh = await simplifySolid(welded(torus()), 4);
    expect(judge(mesh).faults).toEqual(NO_FAULTS);
    expect(mesh.indices.length / 3).toBeLessThan(100);
  });
});

describe('deviation', () => {
  test('the tree agrees with a dense sampling of every triangle', () => {
    const triangles = soup(1, 30);
    const tree = new TriangleTree(meshOf(triangles));
    const samples = triangles.flatMap(([a, b, c]) =>
      Array.from({ length: 61 * 61 }, (_, i) => {
        const [u, v] = [(i % 61) / 60, Math.floor(i / 61) / 60];
        return a.map((_, axis) => (1 - u) * a[axis] + u * ((1 - v) * b[axis] + v * c[axis]));
      }),
    );
    const random = seededRandom(2);
    for (let i = 0; i < 25; i++) {
      const point = [random(), random(), random()].map((value) => 1.6 * value - 0.3);
      const sampled = samples.reduce((least, sample) => Math.min(least, vec3.distance(sample, point)), Infinity);
      expect(sampled - tree.distance(...point)).toBeGreaterThan(-1e-6);
      expect(sampled - tree.distance(...point)).toBeLessThan(0.01);
    }
  });

  test('is weighted by area, not by triangle', () => {
    const floor = meshOf(patch(1, 1, (u, v) => [4 * u, v, 0]));
    const steps = [...patch(20, 20, (u, v) => [u, v, 0.5]), ...patch(1, 1, (u, v) => [1 + 3 * u, v, 0.1])];
    const { meanError, maxError } = measureDeviation(meshOf(steps), floor);
    expect(meanError).toBeCloseTo((0.5 + 3 * 0.1) / 4, 4);
    expect(maxError).toBeCloseTo(0.5, 6);
  });
});
