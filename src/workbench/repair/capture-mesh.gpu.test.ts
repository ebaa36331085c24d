import { expect, test } from 'vitest';
import { photoOf } from '../../engine/fit/test-photos.ts';
import { testGpu } from '../../engine/gpu/test-gpu.ts';
import { lookAt, rayThrough } from '../../geometry/cameras/camera.ts';
import { PLAIN_LOOK } from '../../geometry/captures/corrections.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { surfaceArea } from '../../geometry/meshes/normals.ts';
import { SH_DC } from '../../geometry/splats/splats.ts';
import { packSplats } from '../../geometry/splats/pack-splats.ts';
import { PacedUploads } from '../../engine/gpu/paced-uploads.ts';
import { GpuSplats } from '../../engine/splats/gpu-splats.ts';
import { meshOfSplats } from './capture-mesh.ts';

const gpu = await testGpu({ portable: true });
const CENTRE = [0.3, -0.2, 0.1];
const SIDE = 72;
const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const onSphere = (i, count) => {
  const y = 1 - (2 * i + 1) / count;
  return [Math.sqrt(1 - y * y) * Math.cos(2.4 * i), y, Math.sqrt(1 - y * y) * Math.sin(2.4 * i)];
};
/** The splats know only the red and the green. The blue is in the photos alone. */
const colorAt = ([x, y, z]) => [0.5 + 0.3 * x, 0.5 + 0.3 * y, 0.5 + 0.12 * z];

/** A ball of radius 1 in flat splats, and one floater. */
function ball() {
  const normals = times(1500, (i) => onSphere(i, 1500)).concat([[0, 1.5, 0]]);
  return {
    count: normals.length,
    positions: Float64Array.from(normals.flatMap((normal) => vec3.add(CENTRE, normal))),
    logScales: Float32Array.from(normals.flatMap(() => [0.06, 0.06, 0.002].map(Math.log))),
    rotations: Float32Array.from(
      normals.map((normal) => quat.between([0, 0, 1], normal)).flatMap(([x, y, z, w]) => [w, x, y, z]),
    ),
    opacities: new Float32Array(normals.length).fill(0.95),
    dc: Float32Array.from(normals.flatMap(([x, y]) => colorAt([x, y, 0]).map((value) => (value - 0.5) / SH_DC))),
  };
}

function photograph(camera, gain) {
  const pixels = times(SIDE * SIDE, (i) => {
    const { origin, direction } = rayThrough(camera, (i % SIDE) + 0.5, Math.floor(i / SIDE) + 0.5);
    const [from, along] = [vec3.subtract(origin, CENTRE), vec3.normalize(direction)];
    const reach = -vec3.dot(from, along) - Math.sqrt(vec3.dot(from, along) ** 2 - vec3.dot(from, from) + 1);
    return [...colorAt(vec3.add(from, vec3.scale(along, reach))).map((value) => Math.round(255 * gain * value)), 255];
  });
  return photoOf(camera, { width: SIDE, height: SIDE, pixels: Uint8Array.from(pixels.flat()) });
}

async function meshFrom(directions) {
  const lens = { width: SIDE, height: SIDE, fx: 1.3 * SIDE, fy: 1.3 * SIDE, near: 0.1 };
  const cameras = directions.map((back) => ({
    ...lens,
    worldFromView: lookAt(vec3.add(CENTRE, vec3.scale(back, 4)), CENTRE, [0, 1, 0]),
  }));
  const gains = cameras.map((_, i) => (i % 2 ? 0.7 : 1.2));
  const photos = await Promise.all(cameras.map((camera, i) => photograph(camera, gains[i])));
  const corrections = gains.map((gain) => ({ look: PLAIN_LOOK.map((value) => gain * value) }));
  const capture = {
    capture: { photos, points: { positions: ball().positions.subarray(0, 4500) } },
    cameras,
    distance: 3.3,
    corrections,
  };
  const context = { signal: new AbortController().signal, onProgress() {} };
  const [uploads, block] = [new PacedUploads(gpu), ball()];
  const splats = new GpuSplats(gpu, uploads, await packSplats({ count: block.count, shDegree: 0, blocks: [block] }));
  await uploads.finish();
  const { model } = await meshOfSplats(gpu, [splats], capture, {}, context);
  const [mesh] = model.primitives;
  const shift = vec3.subtract(splats.origin, CENTRE);
  return { model, mesh, points: times(mesh.positions.length / 3, (i) => vec3.add(vec3.at(mesh.positions, i), shift)) };
}

test('a ball seen from all round comes back whole, with the colours of its photos and without its floater', async () => {
  const { model, mesh, points } = await meshFrom(times(16, (i) => onSphere(i, 16)));
  const errors = points.map((point) => Math.abs(vec3.length(point) - 1));
  // A pixel covers 0.035, and a voxel twice that.
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.008);
  expect(Math.max(...errors)).toBeLessThan(0.04);
  expect(surfaceArea(mesh) / (4 * Math.PI)).toBeCloseTo(1, 1);

  const bitmap = await createImageBitmap(new Blob([model.images[0].bytes]));
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  const { data, width } = context.getImageData(0, 0, bitmap.width, bitmap.height);
  const misses = points.flatMap((point, i) => {
    const [u, v] = [0, 1].map((axis) => Math.floor(width * mesh.uvs[0][2 * i + axis]));
    return colorAt(point).map((value, k) => Math.abs(value - data[4 * (width * v + u) + k] / 255));
  });
  expect(Math.max(...misses)).toBeLessThan(0.03);
});

test('a side that no photo shows is left open, with no wall behind the seen one', async () => {
  const { mesh, points } = await meshFrom(times(5, (i) => onSphere(i, 40)));
  // Such a wall would lie four voxels deep, which is 0.3.
  expect(Math.max(...points.map((point) => Math.abs(vec3.length(point) - 1)))).toBeLessThan(0.12);
  // The lowest camera sees down to -0.41.
  expect(Math.min(...points.map(([, y]) => y))).toBeGreaterThan(-0.5);
  expect(surfaceArea(mesh)).toBeGreaterThan(3);
});
