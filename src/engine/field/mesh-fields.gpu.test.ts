import { describe, expect, test } from 'vitest';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { prepareSource } from '../../ops/remesh/prepare.ts';
import { judge, NO_FAULTS } from '../../ops/remesh/test-judge.ts';
import { box, meshOf, moved, sphere, torus } from '../../ops/remesh/test-shapes.ts';
import { referenceDft, relativeL2Error } from '../fft/reference-dft.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { onCpu } from '../remesh/test-solid.ts';
import { TRUNCATION } from './field-spectrum.ts';
import { analyseField, correlateFields, smoothSolid } from './mesh-fields.ts';

const sourceOf = (triangles) => prepareSource(meshOf(triangles), 'solid');
const cornerOf = ([width, height], i): vec3.Vec3 => [
  i % width,
  Math.floor(i / width) % height,
  Math.floor(i / width / height),
];

/** A ball with ripples of this length, running around its z axis. */
const rippled = (wavelength, height) =>
  moved(sphere(96), (at) => vec3.scale(at, 1 + height * Math.cos((2 * Math.PI * Math.asin(at[2])) / wavelength)));

describe('distance fields', async () => {
  const gpu = await testGpu({ portable: true });

  test.each([
    ['a torus', torus(), ([x, y, z]) => Math.hypot(Math.hypot(x, y) - 1, z) - 0.4],
    [
      'an open box with a wall inside',
      [...box([-1, -1, -1], [1, 1, 1]).slice(2), ...box([-0.5, -0.5, -0.5], [0.5, 0.5, 0.5])],
      (at) => {
        const beyond = at.map((value) => Math.abs(value) - 1);
        return Math.hypot(...beyond.map((value) => Math.max(0, value))) + Math.min(0, Math.max(...beyond));
      },
    ],
  ])('of %s are the distances to its solid, everywhere', async (_, triangles, exact) => {
    const { size, origin, voxelSize, distances } = await analyseField(gpu, sourceOf(triangles), 36);
    const errors = distances.map((distance, i) =>
      Math.abs(distance - exact(vec3.add(origin, vec3.scale(cornerOf(size, i), voxelSize)))),
    );
    expect(errors.reduce((a, b) => Math.max(a, b)) / voxelSize).toBeLessThan(0.5);
    expect(errors.reduce((a, b) => a + b) / errors.length / voxelSize).toBeLessThan(0.1);
  });

  test('have the spectrum and the radial power that a plain DFT gives', async () => {
    const { size, voxelSize, distances, bins, power, frequencies } = await analyseField(gpu, sourceOf(torus()), 36);
    const input = new Float64Array(2 * distances.length);
    distances.forEach((d, i) => (input[2 * i] = Math.max(0, Math.min(1, 0.5 - d / voxelSize / 2 / TRUNCATION))));
    const spectrum = referenceDft(input, size.toReversed(), -1);
    const shells = power.map((): number[] => []);
    distances.forEach((_, i) => {
      const modulus = Math.hypot(spectrum[2 * i], spectrum[2 * i + 1]) / distances.length;
      const cycles = cornerOf(size, i).map((bin, axis) => Math.min(bin, size[axis] - bin) / size[axis] / voxelSize);
      shells[Math.round(Math.hypot(...cycles) / frequencies[1] + 0.001)]?.push(modulus ** 2);
    });
    expect(
      relativeL2Error(
        bins,
        spectrum.map((value) => value / distances.length),
      ),
    ).toBeLessThan(2e-6);
    expect(frequencies.at(-1)).toBeCloseTo(0.5 / voxelSize);
    shells.forEach((shell, i) => expect((power[i] * shell.length) / shell.reduce((a, b) => a + b)).toBeCloseTo(1, 2));
  });

  test('correlate fully with themselves, and with a shifted copy as the shift theorem says', async () => {
    const ball = sourceOf(sphere());
    const same = await correlateFields(gpu, [ball, ball], 36);
    expect(Math.min(...same.correlation)).toBeGreaterThan(0.9999);
    const shifted = sourceOf(moved(sphere(), (at) => vec3.add(at, [0.1, 0.1, 0.1])));
    const { frequencies, correlation } = await correlateFields(gpu, [ball, shifted], 36);
    // A ball's power is the same in all directions, over which the cosine of the shift's phase averages to a sinc.
    for (let shell = 2; shell < 10; shell++) {
      const phase = 2 * Math.PI * Math.hypot(0.1, 0.1, 0.1) * frequencies[shell];
      expect(Math.abs(correlation[shell] - Math.sin(phase) / phase)).toBeLessThan(0.1);
    }
  });

  test('lose ripples shorter than a low pass, and keep longer ones and their volume', async () => {
    const smooth = async (wavelength) => {
      const { mesh } = await onCpu(
        gpu,
        await smoothSolid(gpu, sourceOf(rippled(0.39, 0.04)), { resolution: 36, wavelength }),
      );
      const radii = Array.from({ length: mesh.positions.length / 3 }, (_, i) => vec3.at(mesh.positions, i))
        .filter(([, , z]) => Math.abs(z) < 0.5)
        .map(vec3.length);
      return { ...judge(mesh), height: (Math.max(...radii) - Math.min(...radii)) / 2 };
    };
    const [kept, lost] = [await smooth(0.15), await smooth(0.7)];
    expect(kept.height).toBeGreaterThan(0.03);
    expect(lost.height).toBeLessThan(0.005);
    expect([lost.faults, lost.genus, lost.parts.length]).toEqual([NO_FAULTS, 0, 1]);
    expect(Math.abs(lost.volume / kept.volume - 1)).toBeLessThan(0.02);
  });

  test('are refused beyond one binding, and free their memory when cancelled', async () => {
    const source = sourceOf(sphere());
    await expect(analyseField(gpu, source, 512)).rejects.toThrow(
      /maxStorageBufferBindingSize; the largest that fits is 245/,
    );
    const controller = new AbortController();
    const onProgress = (share) => share > 0.3 && controller.abort();
    await expect(analyseField(gpu, source, 36, { signal: controller.signal, onProgress })).rejects.toThrow(/abort/);
    expect(gpu.memory.report().used).toBe(0);
  });
});
