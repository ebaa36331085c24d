import decode, { init } from '@jsquash/webp/decode.js';
import type { Bytes } from '../bytes/read.ts';
import { loadOnce, loadWasm } from '../wasm.ts';

const loadDecoder = loadOnce(async () => {
  const wasmBinary = await loadWasm(
    '@jsquash/webp/codec/dec/webp_dec.wasm',
    () => import('@jsquash/webp/codec/dec/webp_dec.wasm?url'),
  );
  await init({ wasmBinary } as Parameters<typeof init>[0]);
});

/**
 * RGBA exactly as stored, or nothing for a damaged file. This is libwebp rather than the browser's decoder, whose pixels
 * only reach the CPU through a canvas, which multiplies them by alpha.
 */
export async function decodeWebp(bytes: Bytes): Promise<Uint8Array | undefined> {
  await loadDecoder();
  const image = await decode(bytes.buffer).catch(() => undefined);
  return image && new Uint8Array(image.data.buffer, image.data.byteOffset, image.data.length);
}
