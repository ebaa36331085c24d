import { describe, expect, test } from 'vitest';
import * as bounds from '../../geometry/maths/bounds.ts';
import { completeRemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { estimateRemesh, measureSurface } from '../../ops/remesh/estimate.ts';
import { prepareSource } from '../../ops/remesh/prepare.ts';
import { judge, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { box, meshOf, moved, patch, soup, sphere, torus, turning } from '../../ops/remesh/test-shapes.ts';
import { TriangleTree } from '../../ops/remesh/triangle-tree.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { ResolutionError } from './errors.ts';
import { remeshOnCpu as remesh } from './test-solid.ts';

const gpu = await testGpu({ portable: true });

async function run(triangles, given) {
  const settings = completeRemeshSettings({ resolution: 24, ...given });
  const source = prepareSource(meshOf(triangles), settings.mode, settings);
  const remeshed = await remesh(gpu, { ...source, up: given.up }, settings);
  expect(gpu.memory.report().used).toBe(0);
  const { mesh } = remeshed;
  const verdict = judge(mesh);
  expect(verdict.faults).toEqual(NO_FAULTS);
  const vertices = Array.from({ length: mesh.positions.length / 3 }, (_, i) => vec3.at(mesh.positions, i));
  return { ...remeshed, ...verdict, mesh, vertices };
}

const expectWithin = (actual, expected, share) =>
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(share);

/** Two boxes through one another, which make the unit cube with walls inside it. */
const walledCube = [...box([0, 0, 0], [0.6, 1, 1]), ...box([0.4, 0, 0], [1, 1, 1])];

describe('offset', () => {
  test.each(gpu.adapter.software ? [1] : [0.5, 1, 3])('of %d voxels rounds a cube by that radius', async (offset) => {
    const { parts, genus, volume, voxelSize } = await run(moved(walledCube, turning(1)), { offset });
    const r = offset * voxelSize;
    expect([parts.length, genus]).toEqual([1, 0]);
    expectWithin(volume, 1 + 6 * r + 3 * Math.PI * r ** 2 + (4 / 3) * Math.PI * r ** 3, 0.01);
  });

  test.each(gpu.adapter.software ? [-1] : [-0.5, -1, -2.5])(
    'of %d voxels leaves a smaller cube, whatever walls were inside',
    async (offset) => {
      const { parts, genus, volume, voxelSize } = await run(moved(walledCube, turning(1)), { offset });
      expect([parts.length, genus]).toEqual([1, 0]);
      expectWithin(volume, (1 + 2 * offset * voxelSize) ** 3, 0.01);
    },
  );

  test('says so when nothing is left', async () => {
    await expect(run(box(), { resolution: 8, offset: -5 })).rejects.toThrow('nothing is left');
  });
});

describe('hollow', () => {
  test('leaves one sealed cavity a wall away from the surface', async () => {
    const { parts, drains } = await run(walledCube, { hollow: 3, drain: 0 });
    expect([parts.length, drains]).toEqual([2, 0]);
    expectWithin(parts[0], 1, 0.005);
    expectWithin(parts[1], -(0.75 ** 3), 0.01);
  });

  test('drains a flat floor by two holes of the width asked for', async () => {
    const { parts, genus, volume, drains, vertices, voxelSize } = await run(box(), {
      hollow: 3,
      drain: 4,
      up: [0, 0, 1],
    });
    expect([parts.length, genus, drains]).toEqual([1, 1, 2]);
    expectWithin(1 - 0.75 ** 3 - volume, 2 * Math.PI * 2 ** 2 * 3 * voxelSize ** 3, 0.15);
    const inWall = vertices.filter(
      (point) => Math.abs(Math.min(...point, ...point.map((x) => 1 - x)) / voxelSize - 1.5) < 0.6,
    );
    expect(inWall.length).toBeGreaterThan(20);
    expect(inWall.every(([, , z]) => z < 0.125)).toBe(true);
  });

  test('drains each cavity at its lowest point', async () => {
    const pair = [...sphere(24), ...moved(sphere(24), ([x, y, z]) => [x + 2.5, y, z])];
    const { parts, genus, drains, mesh, voxelSize } = await run(pair, { resolution: 40, hollow: 2, drain: 4 });
    expect([parts.length, genus, drains]).toEqual([2, 0, 2]);
    const tree = new TriangleTree(mesh);
    for (const x of [0, 2.5]) expect(tree.distance(x, voxelSize - 1, 0)).toBeGreaterThan(1.2 * voxelSize);
  });

  test('drains where it is told to', async () => {
    const { parts, genus, drains, mesh, voxelSize } = await run(box(), {
      resolution: 16,
      hollow: 2,
      drainAt: [[1, 0.5, 0.5]],
    });
    expect([parts.length, genus, drains]).toEqual([1, 0, 1]);
    expect(new TriangleTree(mesh).distance(0.95, 0.5, 0.5)).toBeGreaterThan(1.5 * voxelSize);
  });

  test('fills a head sooner than drill through its neck', async () => {
    const figure = [
      ...box([0, 0, 0], [1, 0.4, 0.5]),
      ...box([0.46, 0.3, 0.21], [0.54, 0.7, 0.29]),
      ...moved(sphere(24), (point) => vec3.add(vec3.scale(point, 0.2), [0.5, 0.8, 0.25])),
    ];
    const { parts, warnings, mesh, voxelSize } = await run(figure, { resolution: 64, hollow: 3, drain: 4 });
    expect([parts.length, warnings]).toEqual([1, [expect.stringContaining('filled a cavity')]]);
    const tree = new TriangleTree(mesh);
    for (const y of [0.5, 0.55, 0.6]) expect(tree.distance(0.5, y, 0.25)).toBeGreaterThan(0.04 - voxelSize / 4);
  });

  test('leaves a wall of more than sixteen voxels', async () => {
    const [cube, resolution] = gpu.adapter.software ? [box(), 48] : [moved(box(), turning(3)), 128];
    const { parts, voxelSize } = await run(cube, { resolution, hollow: 20, drain: 0 });
    expectWithin((1 - Math.cbrt(-parts[1])) / 2, 20 * voxelSize, 0.005);
  });

  test('warns when the wall leaves no room', async () => {
    const { warnings, volume } = await run(box([0, 0, 0], [1, 1, 0.2]), { hollow: 3 });
    expect(warnings).toEqual([expect.stringContaining('no room')]);
    expectWithin(volume, 0.2, 0.005);
  });
});

describe('cut', () => {
  test.each([[[0, 1, 0]], [vec3.normalize([1, -2, 3])]])('caps a sphere with a flat base across %j', async (up) => {
    const { parts, genus, volume, vertices, voxelSize } = await run(sphere(), { resolution: 32, cut: 0.25, up });
    expect([parts.length, genus]).toEqual([1, 0]);
    expectWithin(volume, (4 / 3) * Math.PI - (Math.PI * 0.5 ** 2 * 2.5) / 3, 0.01);
    const heights = vertices.map((point) => vec3.dot(point, up));
    const lowest = Math.min(...heights);
    expect(lowest).toBeCloseTo(-0.5, 2);
    const base = heights.filter((height) => height < lowest + voxelSize / 100);
    expect(base.length * voxelSize ** 2).toBeGreaterThan(Math.PI * 0.75);
  });

  test('leaves a tunnel open, and cuts a shell too', async () => {
    const ring = await run(torus(), { resolution: 32, cut: 0.5, up: [0, 0, 1] });
    expect([ring.parts.length, ring.genus]).toEqual([1, 1]);
    expectWithin(ring.volume, judge(meshOf(torus())).volume / 2, 0.015);
    const dome = await run(sphere(), { mode: 'shell', thickness: 3, cut: 0.5 });
    expect([dome.parts.length, dome.genus]).toEqual([1, 0]);
    expectWithin(dome.volume, (2 / 3) * Math.PI * (1.125 ** 3 - 0.875 ** 3), 0.02);
  });

  test('gives a hollow solid a floor', async () => {
    const { parts, genus, drains } = await run(sphere(16), { cut: 0.5, offset: 1, hollow: 2, drain: 3 });
    expect([parts.length, genus, drains]).toEqual([1, 1, 2]);
  });

  test('gives the same bytes in slabs', async () => {
    const settings = { cut: 0.3 };
    const whole = await run(sphere(16), settings);
    const { maxBindingSize } = gpu.memory;
    gpu.memory.maxBindingSize = 40_000;
    const paged = await run(sphere(16), settings).finally(() => (gpu.memory.maxBindingSize = maxBindingSize));
    expect(paged.slabs).toBeGreaterThan(1);
    expect(paged.mesh.positions.join() === whole.mesh.positions.join()).toBe(true);
  });
});

test('any soup stays closed and manifold under every setting', async () => {
  for (const seed of [1, 2]) {
    const up = turning(seed)([0, 1, 0]);
    await run(soup(seed, 80), { resolution: 16, offset: seed === 1 ? 1.5 : -0.25, hollow: 2, drain: 2, cut: 0.3, up });
  }
});

test('a later pass that cannot fit is refused with a resolution that can', async () => {
  const { maxBindingSize } = gpu.memory;
  gpu.memory.maxBindingSize = 40_000;
  try {
    const error = await run(sphere(8), { resolution: 32, offset: 1 }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ResolutionError);
    await run(sphere(8), { resolution: error.largestResolution, offset: 1 });
  } finally {
    gpu.memory.maxBindingSize = maxBindingSize;
  }
});

describe('gap', () => {
  test('closes the holes up to its width, and no wider', async () => {
    // The opening is 20.8 voxels wide.
    const [closed, open] = [await run(sphere(24, 2 / 3), { gap: 22 }), await run(sphere(24, 2 / 3), { gap: 4 })];
    expect(closed.volume).toBeGreaterThan(3.3);
    expect(open.volume).toBeLessThan(closed.volume / 2);
  });

  test('closes a crack that is too wide to close by itself', async () => {
    const plate = (axis, side) =>
      patch(1, 1, (u, v) => [0, 1, 2].map((i) => [side, 0.08 + 0.84 * u, 0.08 + 0.84 * v][(i + axis) % 3]));
    const plates = [0, 1, 2].flatMap((axis) => [...plate(axis, 0), ...plate(axis, 1)]);
    expect((await run(plates, { resolution: 32 })).volume).toBeLessThan(0.5);
    const { parts, genus, volume } = await run(plates, { resolution: 32, gap: 8 });
    expect([parts.length, genus]).toEqual([1, 0]);
    expectWithin(volume, 1, 0.08);
  });
});

describe('dropping parts', () => {
  const three = [...box(), ...box([1.4, 0, 0], [2, 0.6, 0.6]), ...box([1.7, 0.9, 0.9], [2, 1.2, 1.2])];

  test('takes the small ones, and those that are picked', async () => {
    const volumes = async (settings) => (await run(three, settings)).parts.map((volume) => Number(volume.toFixed(2)));
    expect(await volumes({ minPart: 0.1 })).toEqual([1, 0.22]);
    expect(await volumes({ drop: [[0.5, 0.5, 1]], minPart: 1 })).toEqual([0.22]);
    await expect(run(box(), { resolution: 8, drop: [[0, 0, 0]] })).rejects.toThrow('would leave nothing');
  });

  test('takes a cavity with its part', async () => {
    const { parts, mesh } = await run(three, { mode: 'shell', drop: [[0.5, 0.5, 0.9]], minPart: 1 });
    expect(parts.map(Math.sign)).toEqual([1, -1]);
    expect(bounds.ofPositions(mesh.positions).min[0]).toBeGreaterThan(1.2);
  });
});

test.each([{ mode: 'solid' }, { mode: 'shell' }])('the estimate of a $mode is near what a run makes', async (given) => {
  const settings = completeRemeshSettings({ ...given, resolution: 48 });
  const { mesh, voxelSize } = await run(torus(), settings);
  const estimate = estimateRemesh(measureSurface(meshOf(torus())), settings);
  expect(estimate.voxelSize).toBe(voxelSize);
  expectWithin(estimate.triangles, mesh.indices.length / 3, 0.05);
});

describe('a wall of over 32 voxels', () => {
  // The wall outgrows the model, which keeps the grid small.
  const settings = { resolution: 8, thickness: 34 };

  test('goes round a shell', async () => {
    const { parts, volume, voxelSize } = await run(box(), { ...settings, mode: 'shell' });
    const r = 17 * voxelSize;
    expect(parts).toHaveLength(1);
    expectWithin(volume, 1 + 6 * r + 3 * Math.PI * r ** 2 + (4 / 3) * Math.PI * r ** 3, 0.02);
  });

  test("goes round a solid's sheet, and leaves a body as it is", async () => {
    const { mesh, voxelSize } = await run(
      patch(1, 1, (u, v) => [u, v, 0]),
      settings,
    );
    expectWithin(new TriangleTree(mesh).distance(0.5, 0.5, 0), 17 * voxelSize, 0.01);
    expectWithin((await run(box(), settings)).volume, 1, 0.01);
  });

  test.skipIf(gpu.adapter.software)('keeps the cavity of a shell, and the body beside a sheet', async () => {
    const shell = await run(sphere(96), { resolution: 128, thickness: 48, mode: 'shell' });
    expect(shell.parts).toHaveLength(2);
    expectWithin(shell.volume, (4 / 3) * Math.PI * (1.375 ** 3 - 0.625 ** 3), 0.01);
    const both = [...box(), ...patch(1, 1, (u, v) => [3 + u, v, 0])];
    const { parts, pieces } = await run(both, { resolution: 256, thickness: 40, hollow: 4, drain: 0 });
    const r = 20 / 64;
    expect(pieces).toHaveLength(4);
    expectWithin(parts[0], 2 * r + 2 * Math.PI * r ** 2 + (4 / 3) * Math.PI * r ** 3, 0.01);
    expectWithin(parts[1], 1, 0.01);
  });
});
