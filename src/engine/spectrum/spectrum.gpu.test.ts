import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { referenceDft, relativeL2Error } from '../fft/reference-dft.ts';
import { DEVICE_KINDS, testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { channelsOf, COLOR_MAPS } from './color-map.ts';
import { prepareSpectrumPainter, spectrumPixels } from './spectrum-painter.ts';
import { Spectrum } from './spectrum.ts';

const grid = ({ width, height }, at) =>
  Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)));
const indexOfLargest = (values) => values.reduce((best, value, i) => (value > values[best] ? i : best), 0);

const WINDOWS = {
  none: () => 1,
  hann: (turn) => 1 - Math.cos(turn),
  hamming: (turn) => 1 - (0.46 / 0.54) * Math.cos(turn),
  blackman: (turn) => 1 - (0.5 * Math.cos(turn) - 0.08 * Math.cos(2 * turn)) / 0.42,
};
const RANGE_DB = { low: -120, high: -40 };
const WHOLE = { view: 'modulus', colors: 'ember', zoom: { fx: 0, fy: 0, factor: 1 } };

const powerOf = (bins) => Array.from({ length: bins.length / 2 }, (_, i) => bins[2 * i] ** 2 + bins[2 * i + 1] ** 2);

function binsTwin(frame, colors, crop, window) {
  const [left, top] = [(frame.width - crop.width) >> 1, (frame.height - crop.height) >> 1];
  const weight = (n, length) => WINDOWS[window]((2 * Math.PI * (n + 0.5)) / length) / length;
  const windowed = grid(crop, (x, y) => {
    const [red, green, blue] = colors[(top + y) * frame.width + left + x];
    return [
      ((0.2126 * red + 0.7152 * green + 0.0722 * blue) / 255) * weight(x, crop.width) * weight(y, crop.height),
      0,
    ];
  });
  return referenceDft(windowed.flat(), [crop.height, crop.width]);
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

  async function analyse(frame, colors, window, crop) {
    const picture = texture(frame);
    const texels = Uint8Array.from(colors.flatMap((color) => [...color, 255]));
    gpu.device.queue.writeTexture({ texture: picture.raw }, texels, { bytesPerRow: 4 * frame.width }, frame);
    const spectrum = await Spectrum.prepare(gpu, crop);
    const radial = await gpu.submit('spectrum', (recorder) => {
      spectrum.transform(recorder, picture, window);
      return spectrum.readRadialPower(recorder);
    });
    const bins = new Float32Array(await gpu.read(spectrum.bins));
    spectrum.release();
    return { bins, radial };
  }

  const planeOf = (size, bins) => ({
    ...size,
    bins: testBuffer(gpu, Float32Array.from(bins.flat())),
    rangeDb: RANGE_DB,
  });

  async function paint(crop, power, side, look = WHOLE) {
    const painter = await prepareSpectrumPainter(gpu, 'rgba8unorm');
    const target = texture({ width: side, height: side });
    const bytes = await gpu.submit('paint', (recorder) => {
      painter(
        recorder,
        planeOf(
          crop,
          power.map((value) => [0, Math.sqrt(value)]),
        ),
        look,
        target.raw,
      );
      return recorder.readTexture(target);
    });
    return grid(target.raw, (x, y) => [...new Uint8Array(bytes, 4 * (y * side + x), 3)]);
  }

  test.each([
    [{ width: 67, height: 37 }, 'hann', { width: 64, height: 32 }],
    [{ width: 64, height: 32 }, 'blackman'],
    [{ width: 64, height: 32 }, 'hamming'],
    [{ width: 10, height: 21 }, 'none'],
    [{ width: 1, height: 1 }, 'none'],
  ])('bins and radial power of %j under the window %s equal their CPU twins', async (frame, window, crop = frame) => {
    const random = seededRandom(frame.width);
    const colors = grid(frame, () => [0, 0, 0].map(() => Math.floor(256 * random())));
    const { bins, radial } = await analyse(frame, colors, window, crop);
    const expected = binsTwin(frame, colors, crop, window);
    expect(relativeL2Error(bins, expected)).toBeLessThan(1e-6);
    const rings = radialTwin(powerOf(expected), crop);
    expect(radial.power.length).toBe(rings.length);
    rings.forEach((mean, ring) => expect(radial.power[ring] / mean, `ring ${ring}`).toBeCloseTo(1, 3));
  });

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
    const { low, high } = RANGE_DB;
    const crop = { width: 50, height: 7 };
    for (const [stop, color] of COLOR_MAPS.ember.map(channelsOf).entries()) {
      const db = low + ((high - low) * stop) / (COLOR_MAPS.ember.length - 1);
      const pixels = await paint(
        crop,
        grid(crop, () => 10 ** (db / 10)),
        16,
      );
      expect(new Set(pixels.map(String))).toEqual(new Set([String(color)]));
    }
  });

  test('zoomed in on a bin, the picture has it in the middle', async () => {
    const crop = { width: 40, height: 25 };
    const power = grid(crop, (x, y) => (x === 10 && y === 20 ? 1e-4 : 0));
    const pixels = await paint(crop, power, 5, { ...WHOLE, zoom: { fx: 0.25, fy: -0.2, factor: 8 } });
    expect(indexOfLargest(pixels.map(([red]) => red))).toBe(12);
  });

  test('each view shows its part of a bin, exported in the order of fftshift', async () => {
    // Of -40 and -80 dB: at the ends of the range, and in its middle.
    const bins = [
      [1e-2, 0],
      [0, 1e-4],
      [0, -1e-2],
      [-1e-4, 1e-30],
    ];
    const stops = { modulus: [8, 4, 8, 4], phase: [2, 8, 4, 6], real: [4, 2, 8, 4], imaginary: [0, 4, 4, 6] };
    for (const [view, expected] of Object.entries(stops)) {
      const { pixels } = await spectrumPixels(gpu, planeOf({ width: 4, height: 1 }, bins), { view, colors: 'grey' });
      expect(
        expected.map((_, x) => Math.round((8 * pixels[4 * x]) / 255)),
        view,
      ).toEqual(expected);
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
