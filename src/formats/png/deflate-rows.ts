import { adler32 } from 'hash-wasm';
import { deflatePiece } from '../deflate/piece.ts';
import type { ZlibPiece } from '../deflate/zlib.ts';
import { filterRows, type PngRows } from './filter-rows.ts';

export async function deflatePngRows(rows: PngRows): Promise<ZlibPiece> {
  const plain = filterRows(rows);
  return { ...(await deflatePiece({ plain })), adler32: parseInt(await adler32(plain), 16) };
}
