import { expect, test } from 'vitest';
import { DESCRIPTOR_BYTES } from '../../geometry/captures/features.ts';
import { outsideMask } from './mask-features.ts';

test('the features under the black and the clear part of a mask go, with their descriptors', async () => {
  const context = new OffscreenCanvas(30, 10).getContext('2d', { willReadFrequently: true });
  context.fillRect(0, 0, 10, 10);
  context.fillStyle = 'white';
  context.fillRect(10, 0, 10, 10);
  const keypoints = Float32Array.of(50, 50, 1, 150, 20, 2, 250, 50, 3);
  const { features, descriptors } = await outsideMask(
    {
      features: { width: 300, height: 100, keypoints, colors: Uint32Array.of(7, 8, 9) },
      descriptors: new Uint8Array(3 * DESCRIPTOR_BYTES).map((_, i) => i / DESCRIPTOR_BYTES),
    },
    await context.canvas.convertToBlob(),
  );
  expect([...features.keypoints, ...features.colors]).toEqual([150, 20, 2, 8]);
  expect(descriptors).toEqual(new Uint8Array(DESCRIPTOR_BYTES).fill(1));
});
