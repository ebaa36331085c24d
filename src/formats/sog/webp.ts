import decode, { init } from '@jsquash/webp/decode.js';
import { byteString, viewOf, type Bytes } from '../bytes/read.ts';
import { loadOnce, loadWasm } from '../wasm.ts';

const loadDecoder = loadOnce(async () => {
  const wasmBinary = await loadWasm(
    '@jsquash/webp/codec/dec/webp_dec.wasm',
    () => import('@jsquash/webp/codec/dec/webp_dec.wasm?url'),
  );
  await init({ wasmBinary } as Parameters<typeof init>[0]);
});

/** From the header alone, so that a picture can be refused before it is given memory. */
export function webpSize(bytes: Bytes): { width: number; height: number } | undefined {
  if (bytes.length < 30) return undefined;
  const view = viewOf(bytes);
  const bits = (at: number, shift: number, count: number): number =>
    (view.getUint32(at, true) >>> shift) & (2 ** count - 1);
  switch (byteString(bytes.subarray(8, 16))) {
    case 'WEBPVP8L':
      return { width: bits(21, 0, 14) + 1, height: bits(21, 14, 14) + 1 };
    case 'WEBPVP8X':
      return { width: bits(24, 0, 24) + 1, height: bits(26, 8, 24) + 1 };
    case 'WEBPVP8 ':
      return { width: bits(26, 0, 14), height: bits(26, 16, 14) };
    default:
      return undefined;
  }
}

/**
 * RGBA exactly as stored, or nothing for a damaged file. This is libwebp rather than the browser's decoder, whose pixels
 * only reach the CPU through a canvas, which multiplies them by alpha.
 */
export async function decodeWebp(bytes: Bytes): Promise<Uint8Array | undefined> {
  await loadDecoder();
  const image = await decode(bytes.buffer).catch(() => undefined);
  return image && new Uint8Array(image.data.buffer, image.data.byteOffset, image.data.length);
}
