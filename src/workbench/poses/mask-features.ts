import type { DescribedFeatures } from '../../engine/poses/sift.ts';
import { DESCRIPTOR_BYTES } from '../../geometry/captures/features.ts';
import { gather } from '../../geometry/maths/arrays.ts';

/** A mask is reduced to this many pixels a side. */
const SIDE = 256;
const LEAST_BRIGHTNESS = 128;

/** Without those where the mask is black or transparent. A mask that cannot be decoded removes none. */
export async function outsideMask(described: DescribedFeatures, mask: Blob): Promise<DescribedFeatures> {
  const resizing = { resizeWidth: SIDE, resizeHeight: SIDE, resizeQuality: 'high' } as const;
  const bitmap = await createImageBitmap(mask, resizing).catch(() => undefined);
  if (!bitmap) return described;
  const context = new OffscreenCanvas(SIDE, SIDE).getContext('2d', { willReadFrequently: true, alpha: false })!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  const { data } = context.getImageData(0, 0, SIDE, SIDE);
  // Some tools write ones where others write white.
  const brightest = data.reduce((most, value, i) => (i % 4 === 0 && value > most ? value : most), 1);
  const { keypoints, colors, width, height } = described.features;
  const kept = [...colors.keys()].filter((feature) => {
    const [x, y] = [width, height].map((side, axis) => Math.floor((SIDE * keypoints[3 * feature + axis]) / side));
    return 255 * data[4 * (SIDE * y + x)] >= LEAST_BRIGHTNESS * brightest;
  });
  return {
    features: { width, height, keypoints: gather(keypoints, 3, kept), colors: gather(colors, 1, kept) },
    descriptors: gather(described.descriptors, DESCRIPTOR_BYTES, kept),
  };
}
