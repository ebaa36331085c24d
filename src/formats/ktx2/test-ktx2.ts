import { createDefaultContainer, KHR_DF_MODEL_UASTC, write } from 'ktx-parse';
import type { Bytes } from '../bytes/read.ts';

/** For tests: a KTX2 in UASTC, four pixels tall, with a block of four by four for each RGBA colour. */
export function stripedKtx2(colors: readonly (readonly number[])[]): Bytes {
  // A block of one colour is the five bits 10111, and then its four bytes.
  const blocks = colors.flatMap((rgba) => [
    rgba.reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n) * 32n + 0x17n,
    0n,
  ]);
  const levelData = new Uint8Array(BigUint64Array.from(blocks).buffer);
  const container = createDefaultContainer();
  const sample = {
    bitOffset: 0,
    bitLength: 127,
    channelType: 3,
    samplePosition: [0, 0, 0, 0],
    sampleLower: 0,
    sampleUpper: 0xffffffff,
  };
  Object.assign(container.dataFormatDescriptor[0], {
    colorModel: KHR_DF_MODEL_UASTC,
    texelBlockDimension: [3, 3, 0, 0],
    bytesPlane: [16, 0, 0, 0, 0, 0, 0, 0],
    samples: [sample],
  });
  const levels = [{ levelData, uncompressedByteLength: levelData.length }];
  return new Uint8Array(write({ ...container, pixelWidth: 4 * colors.length, pixelHeight: 4, levelCount: 1, levels }));
}
