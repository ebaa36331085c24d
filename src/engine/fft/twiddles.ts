import { convolutionLength } from './factors.ts';
import { hostFft } from './host-fft.ts';
import type { FftPrecision } from './layout.ts';

/** exp(sign 2 pi i row column / period), row by row so that loads coalesce. */
interface Roots {
  readonly kind: 'roots';
  readonly sign: number;
  readonly rows: readonly number[];
  readonly columns: number;
  readonly period: number;
}

/**
 * For Bluestein's method: the chirp exp(sign pi i n² / length); the spectrum of its conjugate, wrapped around the
 * convolution; or the length, as two parts to add. Their sizes depend on the convolution's alone, so lengths share kernels.
 */
interface ChirpPart {
  readonly kind: 'chirp' | 'filter' | 'length';
  readonly sign: number;
  readonly length: number;
}

/** A run of a kernel's constants. They are computed in f64, since a shader's `sin` is good to only 4e-4. */
export type TwiddleBlock = Roots | ChirpPart;

function countOf(block: TwiddleBlock): number {
  if (block.kind === 'roots') return block.rows.length * block.columns;
  const padded = convolutionLength(block.length);
  return { chirp: padded / 2 + 1, filter: padded, length: 1 }[block.kind];
}

export const twiddleCount = (blocks: readonly TwiddleBlock[]): number =>
  blocks.reduce((sum, block) => sum + countOf(block), 0);

/** Collects the blocks that one kernel reads from its binding `fft_twiddles`. */
export class TwiddleTable {
  readonly blocks: TwiddleBlock[] = [];

  /** The WGSL for an element of a block. */
  at(block: TwiddleBlock, index: string): string {
    let place = this.blocks.findIndex((other) => JSON.stringify(other) === JSON.stringify(block));
    if (place < 0) place = this.blocks.push(block) - 1;
    return `fft_twiddles[${twiddleCount(this.blocks.slice(0, place))}u + ${index}]`;
  }
}

function valuesOf(block: TwiddleBlock): Float64Array {
  const count = countOf(block);
  const values = new Float64Array(2 * count);
  const setRoot = (index: number, turns: number): void => {
    values[2 * index] = Math.cos(2 * Math.PI * turns);
    values[2 * index + 1] = Math.sin(2 * Math.PI * turns);
  };
  if (block.kind === 'roots') {
    const { sign, rows, columns, period } = block;
    for (let i = 0; i < count; i++) setRoot(i, (sign * rows[Math.floor(i / columns)] * (i % columns)) / period);
    return values;
  }
  const { kind, sign, length } = block;
  if (kind === 'length') return Float64Array.of(length - (length % 4096), length % 4096);
  for (let n = 0, square = 0; n < length; square = (square + 2 * n++ + 1) % (2 * length)) {
    const turns = (sign * square) / (2 * length);
    setRoot(n, kind === 'chirp' ? turns : -turns);
    if (kind === 'filter') setRoot((count - n) % count, -turns);
  }
  return kind === 'chirp' ? values : hostFft(values).map((value) => value / count);
}

/** Complex numbers as kernels hold them in registers. */
export function twiddleValues(blocks: readonly TwiddleBlock[], precision: FftPrecision): Float32Array<ArrayBuffer> {
  const width = precision === 'single' ? 2 : 4;
  const table = new Float32Array(width * twiddleCount(blocks));
  let at = 0;
  for (const block of blocks) {
    const values = valuesOf(block);
    for (let i = 0; i < values.length; i += 2, at += width) {
      for (let part = 0; part < 2; part++) {
        table[at + part] = values[i + part];
        if (width === 4) table[at + 2 + part] = values[i + part] - table[at + part];
      }
    }
  }
  return table;
}
