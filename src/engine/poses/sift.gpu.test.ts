import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { DEVICE_KINDS, testGpu } from '../gpu/test-gpu.ts';
import { BASE_SIGMA, LEVELS, preparePyramid, Pyramid } from './pyramid.ts';
import { DESCRIPTOR_LENGTH, searchedSize, Sift } from './sift.ts';

const SIZE = { width: 101, height: 75 };
const list = (length, make) => Array.from({ length }, (_, i) => make(i));

/** A sum of Gaussian spots, whose blur by any sigma is known exactly. */
const brightnessOf =
  (spots, blur = 0) =>
  (x, y) =>
    spots.reduce((sum, spot) => {
      const variance = spot.sigma ** 2 + blur ** 2;
      const squared = (x - spot.x) ** 2 + (y - spot.y) ** 2;
      return sum + ((spot.height * spot.sigma ** 2) / variance) * Math.exp(-squared / (2 * variance));
    }, 0.5);

function pictureOf(brightness, { width, height } = SIZE) {
  const picture = new ImageData(width, height);
  for (let i = 0; i < width * height; i++) {
    const value = 255 * brightness((i % width) + 0.5, Math.floor(i / width) + 0.5);
    picture.data.set([value, value, value, 255], 4 * i);
  }
  return picture;
}

const random = seededRandom(3);
const CLUTTER = list(150, () => ({
  x: SIZE.width * random(),
  y: SIZE.height * random(),
  sigma: 1.5 + 2.5 * random(),
  height: 0.4 * (random() - 0.5),
}));

/** Calls `visit` on a fine grid round a keypoint, with the place in sigmas and the gradient, both turned by `angle`. */
function eachGradient([x, y, sigma], angle, reach, visit) {
  const near = CLUTTER.filter((spot) => Math.hypot(spot.x - x, spot.y - y) < 1.5 * reach * sigma + 16);
  const [brightness, cosine, sine] = [brightnessOf(near, sigma), sigma * Math.cos(angle), sigma * Math.sin(angle)];
  const at = (u, v) => brightness(x + cosine * u - sine * v, y + sine * u + cosine * v);
  for (let u = 0.25 - reach; u < reach; u += 0.5) {
    for (let v = 0.25 - reach; v < reach; v += 0.5) {
      const [across, down] = [at(u + 0.3, v) - at(u - 0.3, v), at(u, v + 0.3) - at(u, v - 0.3)];
      visit(u, v, Math.hypot(across, down), Math.atan2(down, across));
    }
  }
}

/** The peaks of a smooth density of the gradients' directions, in whole degrees. */
function directionsOnCpu(keypoint) {
  const density = new Float64Array(360);
  eachGradient(keypoint, 0, 4.5, (u, v, length, angle) => {
    const weight = length * Math.exp(-(u * u + v * v) / 4.5);
    for (let i = 0; i < 360; i++) density[i] += weight * Math.exp(12 * Math.cos(angle - (i * Math.PI) / 180));
  });
  const least = 0.7 * Math.max(...density);
  const isPeak = (i) => density[i] > Math.max(least, density.at(i - 1), density[(i + 1) % 360]);
  return [...density.keys()].filter(isPeak).map((degrees) => (degrees * Math.PI) / 180);
}

/** As Lowe describes it: each gradient is shared among the eight bins around it. */
function describeOnCpu(keypoint, direction) {
  const bins = new Float64Array(128);
  eachGradient(keypoint, direction, 7.5, (u, v, length, angle) => {
    const place = [u / 3 + 1.5, v / 3 + 1.5, (4 * angle) / Math.PI + 8];
    for (let corner = 0; corner < 8; corner++) {
      const cell = place.map((value, k) => Math.floor(value) + ((corner >> k) & 1));
      if (Math.min(cell[0], cell[1]) < 0 || Math.max(cell[0], cell[1]) > 3) continue;
      const share = cell.reduce((product, at, k) => product * (1 - Math.abs(at - place[k])), 1);
      bins[8 * (4 * cell[1] + cell[0]) + (cell[2] % 8)] += share * length * Math.exp(-(u * u + v * v) / 72);
    }
  });
  const capped = bins.map((value) => Math.min(value, 0.2 * Math.hypot(...bins)));
  const sum = capped.reduce((a, b) => a + b);
  return capped.map((value) => Math.sqrt(value / sum));
}

describe.each(DEVICE_KINDS)('SIFT at $kind', async (kind) => {
  const gpu = await testGpu(kind);
  const sift = await Sift.prepare(gpu);
  async function extract(picture, limit = 1000) {
    const { width, height } = picture;
    const { described } = await sift.extract(await createImageBitmap(picture), { width, height }, limit);
    const { features, descriptors } = await described;
    const keypoints = list(features.colors.length, (i) => [...features.keypoints.subarray(3 * i, 3 * i + 3)]);
    return { keypoints, colors: features.colors, descriptors };
  }

  test('every level of every octave is the picture, blurred', async () => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const photo = gpu.memory.createTexture({ label: 'photo', owner: 'test', format: 'rgba8unorm', usage, ...SIZE });
    const spots = [{ x: 47, y: 39, sigma: 3, height: 0.45 }];
    gpu.device.queue.writeTexture(
      { texture: photo.raw },
      pictureOf(brightnessOf(spots)).data,
      { bytesPerRow: 4 * SIZE.width },
      SIZE,
    );
    const pyramid = new Pyramid(gpu, await preparePyramid(gpu), searchedSize(SIZE));
    const { width, height } = pyramid.levels.raw;
    const bytesPerRow = 256 * Math.ceil(width / 64);
    const bytes = await gpu.submit('test', (recorder) => {
      const copy = recorder.scratch('levels', bytesPerRow * height * LEVELS);
      pyramid.build(recorder, photo);
      const layout = { buffer: copy.raw, bytesPerRow, rowsPerImage: height };
      recorder.encoder.copyTextureToBuffer({ texture: pyramid.levels.raw }, layout, [width, height, LEVELS]);
      return recorder.read(copy, bytesPerRow * height * LEVELS);
    });
    const values = new Float32Array(bytes);
    expect(pyramid.octaves).toHaveLength(3);
    pyramid.octaves.forEach(([left, top, columns, rows], octave) => {
      for (let level = 0; level < LEVELS; level++) {
        const expected = brightnessOf(spots, (BASE_SIGMA * 2 ** (octave + level / 3)) / 2);
        const errors = list(columns * rows, (i) => {
          const [x, y] = [i % columns, Math.floor(i / columns)];
          const found = values[((level * height + top + y) * bytesPerRow) / 4 + left + x];
          return Math.abs(found - expected((x * 2 ** octave + 0.5) / 2, (y * 2 ** octave + 0.5) / 2));
        });
        expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(0.004);
      }
    });
    pyramid.release();
    photo.release();
  });

  test('spots are found between pixels, with their sizes and colours', async () => {
    const spots = [
      { x: 20.3, y: 19.8, sigma: 1.5, height: 0.4 },
      { x: 24.55, y: 55.1, sigma: 2.6, height: -0.3 },
      { x: 66.9, y: 37.35, sigma: 5, height: 0.35 },
    ];
    const { keypoints, colors } = await extract(pictureOf(brightnessOf(spots)));
    for (const { x, y, sigma, height } of spots) {
      const found = keypoints.findIndex((keypoint) => Math.hypot(keypoint[0] - x, keypoint[1] - y) < 0.03 * sigma);
      // A difference of Gaussians is named after its smaller one.
      expect((keypoints[found][2] * 2 ** (1 / 6)) / sigma).toBeCloseTo(1, 1);
      expect(Math.abs((colors[found] & 255) / 255 - 0.5 - height)).toBeLessThan(0.03);
    }
  });

  test('a blank, a straight edge and a single pixel have no features', async () => {
    const edge = (x, y) => 0.5 + 0.3 * Math.tanh((x + 0.3 * y - 60) / 2);
    for (const picture of [pictureOf(() => 0.3), pictureOf(edge), new ImageData(1, 1)])
      expect((await extract(picture)).keypoints).toEqual([]);
  });

  test('directions and descriptors are those of the exactly blurred picture', async () => {
    const { keypoints, descriptors } = await extract(pictureOf(brightnessOf(CLUTTER)));
    const likenesses = keypoints.flatMap((keypoint, i) => {
      const [x, y, sigma] = keypoint;
      if (Math.min(x, y, SIZE.width - x, SIZE.height - y) < 9 * sigma) return [];
      const bytes = descriptors.subarray(128 * i, 128 * (i + 1));
      expect(Math.abs(Math.hypot(...bytes) - DESCRIPTOR_LENGTH)).toBeLessThan(2);
      const cosine = (expected) => expected.reduce((sum, value, k) => sum + value * bytes[k], 0) / Math.hypot(...bytes);
      return Math.max(...directionsOnCpu(keypoint).map((direction) => cosine(describeOnCpu(keypoint, direction))));
    });
    expect(likenesses.length).toBeGreaterThan(10);
    expect(Math.min(...likenesses)).toBeGreaterThan(0.98);
  });

  test('a limit keeps the same first features, and a picture with too many still gives its strongest', async () => {
    const picture = pictureOf(brightnessOf(CLUTTER));
    expect((await extract(picture, 10)).keypoints).toEqual((await extract(picture)).keypoints.slice(0, 10));
    const dots = (x, y) => 0.5 + (x < 50 ? 0.4 : 0.06) * Math.sin(0.9 * x) * Math.sin(0.9 * y);
    const { keypoints } = await extract(pictureOf(dots), 50);
    expect(keypoints.filter(([x]) => x < 51)).toHaveLength(50);
    sift.release();
    expect(gpu.memory.report().owners).toEqual([]);
  });
});
