import { describe, expect, test } from 'vitest';
import { CORPUS_URL, testGpu } from '../../engine/gpu/test-gpu.ts';
import { summarise } from '../../geometry/compare/deviation.ts';
import { sampleTriangles } from '../../geometry/compare/sample-surface.ts';
import { surfaceOf, type Surface } from '../../geometry/compare/surface.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { topologyOf } from '../../geometry/meshes/topology.ts';
import { openAsset } from '../../ops/open.ts';
import { box, meshOf } from '../../ops/remesh/test-shapes.ts';
import { degreesApart, lumpyStone, scanPair } from '../../ops/samples/scan-pair.ts';
import { polar, tessellate, TURN } from '../../ops/samples/surface.ts';
import { alignSurfaces } from './align-surfaces.ts';
import { measureAgainst } from './measure-surface.ts';
import { withReference } from './with-reference.ts';

const gpu = await testGpu({ portable: true });
const isHardware = !gpu.adapter.software;

const surface = (positions, indices = new Uint32Array(0)): Surface => ({
  positions,
  indices,
  origin: [0, 0, 0],
  up: [0, 1, 0],
});
const meshSurface = ({ positions, indices }) => surface(positions, indices);
const ball = (radius, rows) =>
  tessellate(
    (u, v) => vec3.scale(polar(Math.sin(Math.PI * v), TURN * (u % 1), Math.cos(Math.PI * v)), radius),
    2 * rows,
    rows,
  );

const align = (moving, fixed, settings = {}) =>
  withReference(gpu, fixed, undefined, (reference) =>
    alignSurfaces(moving, fixed, reference, { search: true, scale: false, ...settings }),
  );
const measure = (measured, fixed) => measureAgainst(gpu, measured, fixed);

async function corpusSurface(path) {
  const blob = await (await fetch(`${CORPUS_URL}/data/${path}`)).blob();
  return surfaceOf(await openAsset({ name: path, entry: path, files: [{ path, blob }] }));
}

describe('deviation', () => {
  test('a sphere lies 0.01 inside one that is 1% larger', async () => {
    const figures = summarise(await measure(meshSurface(ball(1, 24)), meshSurface(ball(1.01, 24))), 2, {
      tolerance: 0.005,
    });
    // The faces of these spheres lie up to 0.4% within the true ones.
    const known = expect.closeTo(0.01, 4);
    expect(figures).toMatchObject({
      mean: known,
      rms: known,
      max: known,
      signedMean: expect.closeTo(-0.01, 4),
      below: 1,
      within: 0,
    });
  });

  test('a mesh is measured between the vertices of its large faces too, by area, and stays closed', async () => {
    const measured = await measure(meshSurface(meshOf(box())), meshSurface(meshOf(box().slice(2))));
    // The reference lacks its floor, where the distance is that to the nearest wall: a pyramid of height 1/2.
    const errors = measured.distances.map((distance, vertex) => {
      const [x, y, z] = vec3.at(measured.positions, vertex);
      return Math.abs(Math.abs(distance) - (z === 0 ? Math.min(x, y, 1 - x, 1 - y) : 0));
    });
    expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(1e-6);
    expect(summarise(measured, 1)).toMatchObject({
      max: expect.closeTo(0.5, 6),
      scale: 0.6,
      mean: expect.closeTo(0.5 / 3 / 6, 4),
    });
    expect(topologyOf(measured)).toEqual({ boundaryEdges: 0, nonManifoldEdges: 0, components: 1 });
  });

  test('the side is right beside the edges and corners of a sharp spike whose faces share no vertex', async () => {
    const corners = [
      [0, 0, 4],
      [1, 0, 0],
      [-0.5, 0.2, 0],
      [-0.5, -0.2, 0],
    ] as const;
    const faces = [
      [0, 1, 2],
      [0, 2, 3],
      [0, 3, 1],
      [3, 2, 1],
    ].map((face) => face.map((corner) => corners[corner]));
    const spike = surface(
      Float32Array.from(faces.flat(2)),
      Uint32Array.from({ length: 12 }, (_, i) => i),
    );
    const random = seededRandom(1);
    const probes = new Float32Array(3 * 2000).map((_, i) => [3, 1, 6][i % 3] * (random() - [0.5, 0.5, 0.2][i % 3]));
    const isInside = (i) =>
      faces.every(
        ([a, b, c]) =>
          vec3.dot(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)), vec3.subtract(vec3.at(probes, i), a)) < 0,
      );
    const { distances } = await measure(surface(probes), spike);
    expect(Array.from(distances, (distance) => distance < 0)).toEqual(Array.from(distances, (_, i) => isInside(i)));
    expect(distances.some((distance) => distance < 0)).toBe(true);
  });

  test('against bare points, it is the distance to the nearest, and negative inside even where the shape is hollow', async () => {
    const ring = (tube) =>
      tessellate((u, v) => polar(1 + tube * Math.cos(TURN * v), TURN * u, -tube * Math.sin(TURN * v)), 48, 24);
    const cloud = sampleTriangles(ring(0.4), 6000);
    const probes = Float32Array.of(...sampleTriangles(ring(0.3), 100), ...sampleTriangles(ring(0.5), 100));
    const nearest = (i) =>
      Math.min(...Array.from({ length: 6000 }, (_, k) => vec3.distance(vec3.at(cloud, k), vec3.at(probes, i))));
    const { distances } = await measure(surface(probes), surface(cloud));
    expect([...distances]).toEqual(Array.from(distances, (_, i) => expect.closeTo((i < 100 ? -1 : 1) * nearest(i), 5)));
  });
});

describe('alignment', () => {
  const stone = lumpyStone(32);

  test('two scans with 60% overlap and noise meet from a random pose', async () => {
    const { moving, fixed, motion } = scanPair(stone, { seed: 1, points: 6000, overlap: 0.6, noise: 0.0005 });
    const { matrix, overlap } = await align(moving, fixed);
    expect(degreesApart(matrix, motion)).toBeLessThan(0.1);
    expect(
      vec3.distance(mat4.transformPoint(matrix, moving.origin), mat4.transformPoint(motion, moving.origin)),
    ).toBeLessThan(0.002);
    expect(overlap).toBeCloseTo(0.6, 1);
  });

  test('a scan in another unit finds its mesh, and the scale', async () => {
    const { moving, motion } = scanPair(stone, { seed: 3, points: 2000, overlap: 0.6, noise: 0.0005 });
    const enlarged = { ...moving, positions: moving.positions.map((value) => 25.4 * value) };
    const { matrix } = await align(enlarged, meshSurface(stone), { scale: true });
    expect(degreesApart(matrix, motion)).toBeLessThan(0.1);
    expect(1 / mat4.meanScale(matrix)).toBeCloseTo(25.4, 1);
  });

  test.runIf(isHardware)('a sphere that is nearly in place is not turned', async () => {
    const moving = { ...surface(sampleTriangles(ball(1, 48), 1500)), origin: [0.05, 0, 0] };
    const { matrix } = await align(moving, meshSurface(ball(1, 48)));
    expect(degreesApart(matrix, mat4.IDENTITY)).toBeLessThan(5);
    expect(vec3.length(mat4.transformPoint(matrix, moving.origin))).toBeLessThan(0.001);
  });

  test('refining what is far away is refused, and keeps no memory', async () => {
    const far = { ...surface(sampleTriangles(stone, 500)), origin: [100, 0, 0] };
    await expect(align(far, meshSurface(stone), { search: false })).rejects.toThrow('too far from the reference');
    await gpu.memory.settled();
    expect(gpu.memory.report().owners.map(({ owner }) => owner)).not.toContain('compare');
  });

  test.runIf(isHardware && CORPUS_URL)('the two room scans align, either way round', async () => {
    const [first, second] = await Promise.all([1, 2].map((scan) => corpusSurface(`survey/room_scan${scan}.pcd`)));
    const [forth, back] = [await align(second, first), await align(first, second)];
    // The Point Cloud Library's tutorial starts from odometry: 0.6931 radians about z, and (1.79, 0.72, 0).
    const odometry = mat4.compose([1.79, 0.72, 0], [0, 0, Math.sin(0.6931 / 2), Math.cos(0.6931 / 2)], [1, 1, 1]);
    expect(degreesApart(forth.matrix, odometry)).toBeLessThan(3);
    expect(vec3.distance(mat4.column(forth.matrix, 3), mat4.column(odometry, 3))).toBeLessThan(1);
    expect(degreesApart(forth.matrix, mat4.invert(back.matrix))).toBeLessThan(0.5);
  });
});
