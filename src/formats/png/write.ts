import { crc32 } from 'hash-wasm';
import type { RasterImage } from '../../geometry/raster-image.ts';

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const COLOR_TYPES = { 3: 2, 4: 6 };
/** Each byte is stored as its difference from the mean of those to its left and above. */
const AVERAGE_FILTER = 3;

async function chunk(type: string, data: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(12 + data.length);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, data.length);
  bytes.set(new TextEncoder().encode(type), 4);
  bytes.set(data, 8);
  view.setUint32(8 + data.length, parseInt(await crc32(bytes.subarray(4, -4)), 16));
  return bytes;
}

function filteredRows({ width, height, pixels }: RasterImage, channels: number): Uint8Array<ArrayBuffer> {
  const rows = new Uint8Array(height * (1 + channels * width));
  for (let y = 0, to = 0; y < height; y++) {
    rows[to++] = AVERAGE_FILTER;
    for (let x = 0; x < width; x++) {
      for (let channel = 0, at = 4 * (y * width + x); channel < channels; channel++, at++) {
        rows[to++] = pixels[at] - (((x > 0 ? pixels[at - 4] : 0) + (y > 0 ? pixels[at - 4 * width] : 0)) >> 1);
      }
    }
  }
  return rows;
}

/** Keeps every byte, which a canvas does not: it premultiplies, and so loses the colour under low alpha. */
export async function writePng(image: RasterImage): Promise<Blob> {
  let channels: 3 | 4 = 3;
  for (let at = 3; at < image.pixels.length && channels === 3; at += 4) if (image.pixels[at] < 255) channels = 4;
  const header = new DataView(new ArrayBuffer(13));
  header.setUint32(0, image.width);
  header.setUint32(4, image.height);
  header.setUint8(8, 8);
  header.setUint8(9, COLOR_TYPES[channels]);
  const deflated = new Blob([filteredRows(image, channels)]).stream().pipeThrough(new CompressionStream('deflate'));
  const chunks = [
    await chunk('IHDR', new Uint8Array(header.buffer)),
    await chunk('IDAT', new Uint8Array(await new Response(deflated).arrayBuffer())),
    await chunk('IEND', new Uint8Array(0)),
  ];
  return new Blob([SIGNATURE, ...chunks], { type: 'image/png' });
}
