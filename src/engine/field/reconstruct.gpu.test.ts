import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { surfaceSamples } from '../../geometry/meshes/surface-samples.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { judge, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { onCpu } from '../remesh/test-solid.ts';
import { reconstruct } from './reconstruct.ts';
import { onSphere, pointsModel, splatsModel } from './test-samples.ts';

const BALL = (4 / 3) * Math.PI;

describe('reconstruction', async () => {
  const gpu = await testGpu({ portable: true });
  const run = async (model, settings = {}, control = {}) => {
    const all = { resolution: 36, mode: 'solid', thickness: 1.75, minPart: 0, ...settings } as const;
    const { solid, ...paint } = await reconstruct(gpu, await surfaceSamples(model), all, async (same) => same, control);
    const result = { ...paint, ...(await onCpu(gpu, solid)) };
    const vertices = Array.from(result.errors, (_, i) => vec3.at(result.mesh.positions, i));
    return { ...result, vertices, ...judge(result.mesh) };
  };
  const expectBall = ({ faults, genus, parts, volume }) => {
    expect([faults, genus, parts.length]).toEqual([NO_FAULTS, 0, 1]);
    expect(Math.abs(volume / BALL - 1)).toBeLessThan(0.02);
  };

  test.each([
    ['with normals', onSphere(4000), true],
    ['without normals', onSphere(4000), false],
    ['crowded at one pole', onSphere(8000, 2), false],
  ])('points on a sphere, %s, give its volume and their colours', async (_, points, withNormals) => {
    const result = await run(pointsModel(points, withNormals ? points : undefined));
    expectBall(result);
    expect(Math.max(...result.vertices.map((at) => Math.abs(vec3.length(at) - 1)))).toBeLessThan(result.voxelSize / 2);
    expect(Math.max(...result.errors)).toBeLessThan(1.5);
    const miscoloured = result.vertices.filter(
      ([x], i) =>
        Math.abs(x) > 0.25 &&
        result.colors.subarray(4 * i, 4 * i + 4).join() !== (x > 0 ? '255,0,0,255' : '0,0,255,255'),
    );
    expect(miscoloured).toEqual([]);
  });

  test('so do points that are many voxels apart', async () => {
    // Either way, they are about six voxels apart.
    const [count, resolution] = gpu.adapter.software ? [500, 70] : [4000, 200];
    expectBall(await run(pointsModel(onSphere(count)), { resolution }));
  });

  test('closes a hole, and is not misled by normals of either sign', async () => {
    const points = onSphere(4000).filter(([, , z]) => z < 0.92);
    expectBall(
      await run(
        pointsModel(
          points,
          points.map((point, i) => vec3.scale(point, i % 2 ? 1 : -1)),
        ),
      ),
    );
  });

  test('ignores splats that float, are faint, or are buried', async () => {
    const random = seededRandom(1);
    const discs = (count, radius, opacity, dc) =>
      onSphere(count).map((normal) => ({ center: vec3.scale(normal, radius()), normal, opacity, dc }));
    const [green, red] = [
      [-2, 2, -2],
      [2, -2, -2],
    ];
    const all = [
      ...discs(4000, () => 1, 0.9, green),
      ...discs(10, () => 1.3 + 40 * random() ** 4, 1, red),
      ...discs(500, () => 1 + random(), 0.02, red),
      ...discs(1000, () => 0.6, 1, red),
    ];
    const result = await run(await splatsModel(all, 0.05), { resolution: 48 });
    expectBall(result);
    expect(result.colors.filter((red, i) => i % 4 === 0 && red > 0)).toHaveLength(0);
  });

  test('closes a few faint splats that look solid together, but not a handful of points', async () => {
    const haze = onSphere(800).map((normal) => ({ center: normal, normal, opacity: 0.08, dc: [0, 0, 0] }));
    const { faults, parts, volume } = await run(await splatsModel(haze, 0.2));
    expect([faults, parts.length]).toEqual([NO_FAULTS, 1]);
    expect(Math.cbrt(volume / BALL)).toBeCloseTo(1, 1);
    await expect(run(pointsModel(onSphere(30)))).rejects.toThrow('too few or too scattered');
  });

  test('keeps a torus open, and gives the same bytes again', async () => {
    const random = seededRandom(2);
    const points = Array.from({ length: 5000 }, (): vec3.Vec3 => {
      const [u, v] = [2 * Math.PI * random(), 2 * Math.PI * random()];
      return [(1 + 0.4 * Math.cos(v)) * Math.cos(u), (1 + 0.4 * Math.cos(v)) * Math.sin(u), 0.4 * Math.sin(v)];
    });
    const [first, second] = [await run(pointsModel(points)), await run(pointsModel(points))];
    expect([first.faults, first.genus, first.parts.length]).toEqual([NO_FAULTS, 1, 1]);
    expect(first.volume / (2 * Math.PI ** 2 * 0.16)).toBeCloseTo(1, 1);
    expect([second.mesh, second.colors]).toEqual([first.mesh, first.colors]);
  });

  test('gives a lone sheet the thickness, and in shell mode every surface', async () => {
    const cap = onSphere(8000).filter(([, , z]) => z > 0.5);
    const sheet = await run(pointsModel(cap), { thickness: 3 });
    expect([sheet.faults, sheet.genus, sheet.parts.length]).toEqual([NO_FAULTS, 0, 1]);
    const heights = sheet.vertices
      .filter(([x, y]) => Math.hypot(x, y) < 0.6)
      .map((at) => Math.abs(vec3.length(at) - 1));
    for (const height of [Math.min(...heights), Math.max(...heights)])
      expect(Math.abs(height / sheet.voxelSize - 1.5)).toBeLessThan(0.25);

    const { parts, voxelSize } = await run(pointsModel(onSphere(4000)), { mode: 'shell', thickness: 3 });
    const radii = parts.map((volume) => Math.cbrt(volume / BALL));
    expect(radii).toEqual([expect.closeTo(1 + 1.5 * voxelSize, 1), expect.closeTo(-1 + 1.5 * voxelSize, 1)]);
  });

  test('refuses what one binding cannot hold, and frees its memory however it ends', async () => {
    const model = pointsModel(onSphere(4000));
    const refusal = await run(model, { resolution: 1000 }).catch((error) => error);
    expect(refusal.message).toMatch(
      /^resolution 1000 needs more than this GPU's maxStorageBufferBindingSize; the larg/,
    );
    // 128 MiB hold 256 cubed complex numbers, and the rest of that side is margin.
    expect(refusal.largestResolution).toBe(232);
    await expect(run(pointsModel(onSphere(5)))).rejects.toThrow(/too few/);
    const controller = new AbortController();
    const onProgress = (share) => share > 0.3 && controller.abort();
    await expect(run(model, {}, { signal: controller.signal, onProgress })).rejects.toThrow(/abort/);
    expect(gpu.memory.report().used).toBe(0);
  });
});
