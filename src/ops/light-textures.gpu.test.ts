import { expect, test } from 'vitest';
import { DEFAULT_MATERIAL } from '../geometry/material.ts';
import { withLightTextures } from './light-textures.ts';
import { drawImage } from './vertex-colors.ts';

async function lightened(alpha: number, alphaMode: string, maxSide: number) {
  const drawn = new OffscreenCanvas(64, 32).getContext('2d');
  drawn.fillStyle = `rgb(200 100 0 / ${alpha})`;
  drawn.fillRect(0, 0, 64, 32);
  const bytes = new Uint8Array(await (await drawn.canvas.convertToBlob()).arrayBuffer());
  const materials = [{ ...DEFAULT_MATERIAL, alphaMode, baseColorTexture: { image: 0 } }];
  const model = { materials, images: [{ name: 'a', mimeType: 'image/png', bytes }] };
  const [image] = (await withLightTextures(model, maxSide)).images;
  const back = await drawImage(image);
  const { width, height } = back.canvas;
  return { type: image.mimeType, width, height, pixel: [...back.getImageData(1, 1, 1, 1).data] };
}

const orange = (alpha: number) => [200, 100, 0, alpha].map((value) => expect.closeTo(value, -0.7));

test('an opaque picture becomes a smaller JPEG of the same shape and colour', async () => {
  expect(await lightened(1, 'opaque', 16)).toEqual({ type: 'image/jpeg', width: 16, height: 8, pixel: orange(255) });
});

test('a picture keeps its alpha, and its size too where the colour under that alpha shows', async () => {
  expect(await lightened(0.5, 'blend', 16)).toEqual({ type: 'image/png', width: 16, height: 8, pixel: orange(128) });
  expect(await lightened(0.5, 'opaque', 16)).toMatchObject({ type: 'image/png', width: 64 });
});

test('a picture that JPEG would only make larger stays as it is', async () => {
  expect(await lightened(1, 'opaque', 64)).toMatchObject({ type: 'image/png', width: 64 });
});
