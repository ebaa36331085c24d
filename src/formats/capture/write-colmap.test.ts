import { expect, test } from 'vitest';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import { readCapture } from './read.ts';
import { writeColmap } from './write-colmap.ts';

const MODEL = {
  lenses: [
    { width: 40, height: 30, fx: 50, fy: 51, cx: 20.5, cy: 14, radial: [-0.1, 0.02] },
    { width: 60, height: 80, fx: 70, fy: 70, cx: 30, cy: 40, radial: [0.1, 0] },
  ],
  cameras: [
    { name: 'a/é 1.jpg', lens: 1, position: [1, 2, 3], rotation: quat.fromAxisAngle([1, 2, -1], 2) },
    { name: 'b.jpg', lens: 0, position: [-4, 0, 1], rotation: quat.IDENTITY },
    { name: 'c.jpg', lens: 0, position: [0, 0, 0], rotation: quat.IDENTITY },
  ],
  positions: Float64Array.of(1, 2, 3, 4, 5, 6),
  colors: Uint8Array.of(255, 0, 0, 0, 0, 255),
  errors: Float64Array.of(0.25, 0.5),
  trackStarts: Uint32Array.of(0, 2, 5),
  sightingCameras: Uint32Array.of(1, 2, 0, 1, 2),
  sightingPixels: Float64Array.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 9),
};

test('a written model reads back', async () => {
  const files = [
    ...writeColmap(MODEL),
    ...MODEL.cameras.map(({ name }) => ({ path: `images/${name}`, blob: new Blob() })),
  ];
  const { photos, points } = await readCapture(files);
  expect([...points.positions, ...points.colors]).toEqual([1, 2, 3, 4, 5, 6, 1, 0, 0, 0, 0, 1]);
  expect(photos[1].lens).toMatchObject({
    focal: { x: 50, y: 51 },
    cx: 20.5,
    cy: 14,
    distortion: { radial: [-0.1, 0.02] },
  });
  expect(photos[0].lens.size).toEqual({ width: 60, height: 80 });
  MODEL.cameras.forEach(({ name, position, rotation }, i) => {
    expect(photos[i].name).toBe(name);
    mat4
      .compose(position, rotation, [1, 1, 1])
      .forEach((value, k) => expect(photos[i].worldFromView[k]).toBeCloseTo(value, 12));
  });
});

test('each element of a track names a feature that names its point', async () => {
  const [, images, points] = await Promise.all(
    writeColmap(MODEL).map(async ({ blob }) => Buffer.from(await blob.arrayBuffer())),
  );
  const featuresAt = new Map();
  for (let at = 8; at < images.length;) {
    const list = images.indexOf(0, at + 64) + 1;
    featuresAt.set(images.readUInt32LE(at), list + 8);
    at = list + 8 + 24 * images.readUInt32LE(list);
  }
  const found = [];
  for (let at = 8; at < points.length;) {
    const [id, length] = [points.readUInt32LE(at), points.readUInt32LE(at + 43)];
    for (at += 51; found.length < MODEL.trackStarts[id - 1] + length; at += 8) {
      const feature = featuresAt.get(points.readUInt32LE(at)) + 24 * points.readUInt32LE(at + 4);
      found.push(
        [images.readDoubleLE(feature), images.readDoubleLE(feature + 8), images.readUInt32LE(feature + 16)].join(),
      );
    }
  }
  expect(found).toEqual(['0,1,1', '2,3,1', '4,5,2', '6,7,2', '8,9,2']);
});
