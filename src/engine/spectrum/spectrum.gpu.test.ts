import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/random.ts';
import { referenceDft, relativeL2Error } from '../fft/reference-dft.ts';
import { DEVICE_KINDS, testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { SPECTRUM_COLORS, SPECTRUM_RANGE_DB } from './color-map.ts';
import { cropSize } from './crop.ts';
import { prepareSpectrumPainter } from './spectrum-painter.ts';
import { Spectrum } from './spectrum.ts';

const grid = ({ width, height }, at) =>
  Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)));
const indexOfLargest = (values) => values.reduce((best, value, i) => (value > values[best] ? i : best), 0);

function powerTwin(frame, colors, crop, window) {
  const [left, top] = [(frame.width - crop.width) >> 1, (frame.height - crop.height) >> 1];
  const weight = (n, length) => (window === 'hann' ? 1 - Math.cos((2 * Math.PI * (n + 0.5)) / length) : 1) / length;
  const windowed = grid(crop, (x, y) => {
    const [red, green, blue] = colors[(top + y) * frame.width + left + x];
    return [
      ((0.2126 * red + 0.7152 * green + 0.0722 * blue) / 255) * weight(x, crop.width) * weight(y, crop.height),
      0,
    ];
  });
  const dft = referenceDft(windowed.flat(), [crop.height, crop.width]);
  return windowed.map((_, bin) => dft[2 * bin] ** 2 + dft[2 * bin + 1] ** 2);
}

/** Every bin adds itself to its nearest ring. */
function radialTwin(power, crop) {
  const shorter = Math.min(crop.width, crop.height);
  const rings = Array.from({ length: Math.floor(shorter / 2) + 1 }, () => []);
  grid(crop, (x, y) => {
    const frequency = Math.hypot(Math.min(x, crop.width - x) / crop.width, Math.min(y, crop.height - y) / crop.height);
    rings[Math.round(frequency * shorter + 1 / 1024)]?.push(power[y * crop.width + x]);
  });
  return rings.map((bins) => bins.reduce((sum, bin) => sum + bin, 0) / bins.length);
}

describe.each(DEVICE_KINDS)('spectrum at $kind', async (options) => {
  const gpu = await testGpu(options);
  const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | RENDER_ATTACHMENT | COPY_SRC | COPY_DST;
  const texture = (size) =>
    gpu.memory.createTexture({ label: 'picture', owner: 'test', ...size, format: 'rgba8unorm', usage });

  async function analyse(frame, colors, window) {
    const picture = texture(frame);
    const texels = Uint8Array.from(colors.flatMap((color) => [...color, 255]));
    gpu.device.queue.writeTexture({ texture: picture.raw }, texels, { bytesPerRow: 4 * frame.width }, frame);
    const spectrum = await Spectrum.prepare(gpu, cropSize(frame));
    const radial = await gpu.submit('spectrum', (recorder) => {
      spectrum.transform(recorder, picture, window);
      return spectrum.readRadialPower(recorder);
    });
    const power = new Float32Array(await gpu.read(spectrum.power));
    spectrum.release();
    return { crop: spectrum.crop, power, radial };
  }

  async function paint(crop, power, side) {
    const painter = await prepareSpectrumPainter(gpu, 'rgba8unorm');
    const target = texture({ width: side, height: side });
    const bytes = await gpu.submit('paint', (recorder) => {
      painter(recorder, { crop, power: testBuffer(gpu, Float32Array.from(power)) }, target.raw);
      return recorder.readTexture(target);
    });
    return grid(target.raw, (x, y) => [...new Uint8Array(bytes, 4 * (y * side + x), 3)]);
  }

  test.each([
    [{ width: 94, height: 47 }, 'hann'],
    [{ width: 38, height: 143 }, 'none'],
    [{ width: 64, height: 32 }, 'hann'],
    [{ width: 1, height: 1 }, 'none'],
  ])('power and radial power of %j under the window %s equal their CPU twins', async (frame, window) => {
    const random = seededRandom(frame.width);
    const colors = grid(frame, () => [0, 0, 0].map(() => Math.floor(256 * random())));
    const { crop, power, radial } = await analyse(frame, colors, window);
    const expected = powerTwin(frame, colors, crop, window);
    expect(relativeL2Error(power.map(Math.sqrt), expected.map(Math.sqrt))).toBeLessThan(1e-6);
    const rings = radialTwin(expected, crop);
    expect(radial.power.length).toBe(rings.length);
    rings.forEach((mean, ring) => expect(radial.power[ring] / mean, `ring ${ring}`).toBeCloseTo(1, 3));
  });

  test.each(['hann', 'none'])(
    "a grating's peak is at its frequency and has its amplitude, under the window %s",
    async (window) => {
      const frame = { width: 123, height: 81 };
      const colors = grid(frame, (x, y) =>
        Array(3).fill(Math.round(255 * (0.5 + 0.4 * Math.cos(2 * Math.PI * (x / 5 + y / 9))))),
      );
      const { crop, power, radial } = await analyse(frame, colors, window);
      expect(crop).toEqual({ width: 120, height: 81 });
      // The first two rows, and the first two rings, hold the mean.
      const peak = indexOfLargest(power.subarray(0, 40 * 120).fill(0, 0, 2 * 120));
      expect([(peak % 120) / 120, Math.floor(peak / 120) / 81]).toEqual([1 / 5, 1 / 9]);
      expect(Math.sqrt(power[peak])).toBeCloseTo(0.2, 2);
      const frequency = radial.frequencies[indexOfLargest(radial.power.fill(0, 0, 2))];
      expect(Math.abs(frequency - Math.hypot(1 / 5, 1 / 9))).toBeLessThan(1 / 81);
    },
  );

  test('the picture is centred, and a peak of one bin survives reduction wherever it is', async () => {
    const crop = { width: 210, height: 125 };
    for (const [kx, ky] of [
      [0, 0],
      [43, 17],
      [44, 18],
      [-71, 40],
      [9, -55],
    ]) {
      const pixels = await paint(
        crop,
        grid(crop, (x, y) => (x === (kx + 210) % 210 && y === (ky + 125) % 125 ? 1e-4 : 0)),
        15,
      );
      const brightest = indexOfLargest(pixels.map(([red, green, blue]) => red + green + blue));
      expect([brightest % 15, Math.floor(brightest / 15)]).toEqual(
        [kx / 210, ky / 125].map((f) => Math.floor(15 * (f + 0.5))),
      );
    }
  });

  test('a level has the colour that the legend gives it, reduced or enlarged', async () => {
    const { low, high } = SPECTRUM_RANGE_DB;
    const crop = { width: 50, height: 7 };
    for (const [stop, color] of SPECTRUM_COLORS.entries()) {
      const db = low + ((high - low) * stop) / (SPECTRUM_COLORS.length - 1);
      const pixels = await paint(
        crop,
        grid(crop, () => 10 ** (db / 10)),
        16,
      );
      expect(new Set(pixels.map(String))).toEqual(new Set([String(color)]));
    }
  });

  test('a released spectrum, or one that found no room, holds no memory', async () => {
    const owners = () => gpu.memory.report().owners.map(({ owner }) => owner);
    const spectrum = await Spectrum.prepare(gpu, { width: 16, height: 16 });
    expect(owners()).toContain('spectrum');
    spectrum.release();
    const { budget, used } = gpu.memory.report();
    gpu.memory.budget = used + 2000;
    await expect(Spectrum.prepare(gpu, { width: 16, height: 16 })).rejects.toThrow('Not enough GPU memory');
    gpu.memory.budget = budget;
    expect(owners()).not.toContain('spectrum');
  });
});
