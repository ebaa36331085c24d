import createEncoder from '@jsquash/webp/codec/enc/webp_enc.js';
import { defaultOptions } from '@jsquash/webp/meta.js';
import { crc32 } from 'hash-wasm';
import { seededRandom } from '../../geometry/maths/random.ts';
import type { Bytes } from '../bytes/read.ts';
import { loadOnce, loadWasm } from '../wasm.ts';

const WARM_UP_TEXELS = 96 ** 2;

const loadEncoder = loadOnce(async () => {
  const wasmBinary = await loadWasm(
    '@jsquash/webp/codec/enc/webp_enc.wasm',
    () => import('@jsquash/webp/codec/enc/webp_enc.wasm?url'),
  );
  return createEncoder({ wasmBinary } as Parameters<typeof createEncoder>[0]);
});

/** Without loss, also of the colour under zero alpha. More effort saves little on data as noisy as splats are. */
export async function encodeWebp(rgba: Bytes, width: number): Promise<Bytes> {
  const options = { ...defaultOptions, lossless: 1, exact: 1, method: 1, quality: 25 };
  const bytes = (await loadEncoder()).encode(rgba, width, rgba.length / 4 / width, options);
  if (!bytes) throw new Error('there is not enough memory to compress it as a SOG; export an SPZ or a PLY');
  return new Uint8Array(bytes);
}

/** Alpha stays exact, and the colour under it is kept. Undefined for a picture that is too large for WebP. */
export async function encodeLossyWebp(rgba: Bytes, width: number, quality: number): Promise<Bytes | undefined> {
  const options = { ...defaultOptions, exact: 1, use_sharp_yuv: 1, quality };
  const bytes = (await loadEncoder()).encode(rgba, width, rgba.length / 4 / width, options);
  return bytes ? new Uint8Array(bytes) : undefined;
}

/** A word of RGBA for each splat, as a nearly square picture whose sides are multiples of four. */
export function encodeSplatTexels(words: Uint32Array): Promise<Bytes> {
  const columns = 4 * Math.ceil(Math.sqrt(words.length) / 4);
  const texels = new Uint32Array(columns * 4 * Math.ceil(words.length / columns / 4));
  texels.set(words);
  return encodeWebp(new Uint8Array(texels.buffer), columns);
}

/** With the checksum that a zip needs, so that the thread that writes the zip does not have to read the picture. */
export const withCrc32 = async (bytes: Bytes): Promise<{ bytes: Bytes; crc32: number }> => ({
  bytes,
  crc32: parseInt(await crc32(bytes), 16),
});

export const splatPicture = (words: Uint32Array): ReturnType<typeof withCrc32> =>
  encodeSplatTexels(words).then(withCrc32);

/**
 * WebAssembly is only optimised for the next call of a function that has run for long, and a picture is one call. After a
 * few small ones, a large picture takes half as long.
 */
export async function warmUp(): Promise<void> {
  for (const mask of [0xffffff, 0xffffffff, 0x30303]) {
    const random = seededRandom(mask);
    await encodeSplatTexels(new Uint32Array(WARM_UP_TEXELS).map(() => ((random() * 2 ** 32) & mask) | ~mask));
  }
}
