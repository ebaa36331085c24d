import createEncoder from '@jsquash/webp/codec/enc/webp_enc.js';
import { defaultOptions } from '@jsquash/webp/meta.js';
import type { Bytes } from '../bytes/read.ts';
import { loadOnce, loadWasm } from '../wasm.ts';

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

/** One texel for each of `splats`, in that order, as a nearly square picture whose sides are multiples of four. */
export function encodeSplatTexels(splats: ArrayLike<number>, texelOf: (splat: number) => number): Promise<Bytes> {
  const columns = 4 * Math.ceil(Math.sqrt(splats.length) / 4);
  const texels = new Uint32Array(columns * 4 * Math.ceil(splats.length / columns / 4));
  for (let i = 0; i < splats.length; i++) texels[i] = texelOf(splats[i]);
  return encodeWebp(new Uint8Array(texels.buffer), columns);
}
