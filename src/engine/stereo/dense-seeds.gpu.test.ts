import { expect, test } from 'vitest';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { distanceFromRoom, photographRoom, roomCameras } from '../../ops/poses/test-room.ts';
import { testGpu } from '../gpu/test-gpu.ts';
import { DenseSeeds } from './dense-seeds.ts';

const gpu = await testGpu();
const NO_POINTS = { positions: new Float64Array(), colors: new Float32Array() };

async function seedsOf(cameras, sparse, most, change = (pixels) => pixels) {
  const stereo = await DenseSeeds.create(gpu, cameras.length);
  for (const camera of cameras) {
    const { width, height, pixels } = photographRoom(camera);
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const photo = gpu.memory.createTexture({ label: 'a', owner: 'test', width, height, format: 'rgba8unorm', usage });
    gpu.device.queue.writeTexture({ texture: photo.raw }, change(pixels), { bytesPerRow: 4 * width }, [width, height]);
    stereo.add({ ...camera, fx: camera.focal, fy: camera.focal, near: 0.1 }, photo);
    photo.release();
  }
  const { positions, colors } = await stereo.find(sparse, most).finally(() => stereo.release());
  return { colors, points: Array.from({ length: positions.length / 3 }, (_, i) => vec3.at(positions, i)) };
}

const CAMERAS = roomCameras(4, { width: 72, height: 72, focal: 90, k1: 0 }, 0.5);

test('stereo points lie on the walls, the floor and the ball of a ray-traced room', async () => {
  const { points, colors } = await seedsOf(CAMERAS, NO_POINTS, 1e6);
  const distances = points.map((point) => distanceFromRoom(point)).sort((a, b) => a - b);
  expect(points.length).toBeGreaterThan(200);
  // The cameras stand 5 away, where a pixel is over 0.05 wide.
  expect(distances[distances.length >> 1]).toBeLessThan(0.04);
  expect(distances[Math.floor(0.95 * distances.length)]).toBeLessThan(0.2);
  for (const axis of [0, 1, 2]) expect(points.filter((point) => point[axis] < 0.1).length).toBeGreaterThan(15);
  expect(colors.reduce((sum, value) => sum + value) / colors.length).toBeCloseTo(0.5, 1);
});

test('the sparse points come first, and the limit holds', async () => {
  const sparse = { positions: Float64Array.of(1, 2, 3), colors: Float32Array.of(1, 0, 0) };
  const { points } = await seedsOf(CAMERAS, sparse, 20);
  expect(points).toHaveLength(20);
  expect(points[0]).toEqual([1, 2, 3]);
});

test('transparent photos give no points', async () => {
  const clear = (pixels) => pixels.map((value, i) => (i % 4 === 3 ? 0 : value));
  expect((await seedsOf(CAMERAS, NO_POINTS, 1e6, clear)).points).toEqual([]);
});
