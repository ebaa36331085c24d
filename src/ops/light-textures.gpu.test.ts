import { expect, test } from 'vitest';
import { lightened as lighten } from './light-textures.ts';
import { drawImage } from './vertex-colors.ts';

async function lightened(alpha: number, alphaMode: string, maxTextureSide: number, webp = false) {
  const drawn = new OffscreenCanvas(64, 32).getContext('2d');
  drawn.fillStyle = `rgb(200 100 0 / ${alpha})`;
  drawn.fillRect(0, 0, 64, 32);
  const bytes = new Uint8Array(await (await drawn.canvas.convertToBlob()).arrayBuffer());
  const given = { name: 'a', mimeType: 'image/png', bytes };
  const use = { showsAlpha: alphaMode !== 'opaque', storedBytes: bytes.length };
  const image = (await lighten(given, { maxTextureSide, webp }, use)) ?? given;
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

test('a reduced picture can be WebP, with its alpha', async () => {
  expect(await lightened(0.5, 'blend', 16, true)).toMatchObject({ type: 'image/webp', width: 16, pixel: orange(128) });
});

test('a picture that JPEG would only make larger stays as it is', async () => {
  expect(await lightened(1, 'opaque', 64)).toMatchObject({ type: 'image/png', width: 64 });
});
