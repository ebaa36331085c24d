import { byteString, viewOf, type Bytes } from '../../bytes/read.ts';

/** The chunks that decide how the picture looks. Chrome does not turn a WebP by its Exif data. */
const NEEDED = /^(VP8[ LX]|ALPH|ICCP|ANIM|ANMF)$/;
const [RIFF_HEAD_BYTES, CHUNK_HEAD_BYTES] = [12, 8];
const HAS_EXIF_OR_XMP = 0b1100;

export function webpWithoutMetadata(bytes: Bytes): Bytes[] {
  const view = viewOf(bytes);
  const riffEnd = Math.min(bytes.length, CHUNK_HEAD_BYTES + view.getUint32(4, true));
  const chunks: Bytes[] = [];
  for (let at = RIFF_HEAD_BYTES; at + CHUNK_HEAD_BYTES <= riffEnd;) {
    const length = view.getUint32(at + 4, true);
    const end = at + CHUNK_HEAD_BYTES + length + (length & 1);
    if (NEEDED.test(byteString(bytes.subarray(at, at + 4)))) chunks.push(bytes.subarray(at, end));
    at = end;
  }
  const total = chunks.reduce((sum, { length }) => sum + length, RIFF_HEAD_BYTES);
  if (total === bytes.length) return [bytes];

  const head = bytes.slice(0, RIFF_HEAD_BYTES);
  viewOf(head).setUint32(4, total - CHUNK_HEAD_BYTES, true);
  const withoutFlags = (piece: Bytes): Bytes =>
    byteString(piece.subarray(0, 4)) === 'VP8X'
      ? piece.with(CHUNK_HEAD_BYTES, piece[CHUNK_HEAD_BYTES] & ~HAS_EXIF_OR_XMP)
      : piece;
  return [head, ...chunks.map(withoutFlags)];
}
