import { concatenate, viewOf, type Bytes } from '../bytes/read.ts';
import { quote, refuse } from '../format-error.ts';
import type { E57Element } from './tree.ts';

/** The most bits that are added up as a double. Wider integers go through `BigInt`. */
const EXACT_BITS = 45;

function integerOf(text: string | undefined, fallback: bigint, name: string): bigint {
  if (text === undefined) return fallback;
  return /^\s*[-+]?\d{1,19}\s*$/.test(text) ? BigInt(text) : refuse(`a limit of its field ${quote(name)} is damaged`);
}

/** One field of a scan's records. Its values come as a stream of their own, with integers packed to the bit. */
export class Field {
  /** The smallest difference between its values, if they are integers. */
  readonly step: number | undefined;
  /** The largest value that it can hold, if it says so. */
  readonly limit: number | undefined;
  readonly #bits: number;
  readonly #minimum: bigint = 0n;
  readonly #scale: number;
  readonly #offset: number;
  #bytes: Bytes = new Uint8Array(0);
  #nextBit = 0;

  constructor({ name, attributes }: E57Element) {
    const { type, precision, minimum, maximum, scale = 1, offset = 0 } = attributes;
    [this.#scale, this.#offset] = [Number(scale), Number(offset)];
    this.limit = maximum === undefined ? undefined : Number(maximum) * this.#scale + this.#offset;
    if (type === 'Float') {
      this.#bits = precision === 'single' ? 32 : 64;
      return;
    }
    if (type !== 'Integer' && type !== 'ScaledInteger') refuse(`its field ${quote(name)} is not a number`);
    this.#minimum = integerOf(minimum, -(2n ** 63n), name);
    const range = integerOf(maximum, 2n ** 63n - 1n, name) - this.#minimum;
    if (range < 0 || !Number.isFinite(this.#scale + this.#offset)) refuse(`its field ${quote(name)} is damaged`);
    this.#bits = range === 0n ? 0 : range.toString(2).length;
    this.step = Math.abs(this.#scale);
  }

  /** How many values can be read. A field with only one possible value takes no bits, and never runs out. */
  get ready(): number {
    return this.#bits === 0 ? Infinity : Math.floor((8 * this.#bytes.length - this.#nextBit) / this.#bits);
  }

  append(bytes: Bytes): void {
    this.#bytes = concatenate(this.#bytes.subarray(Math.floor(this.#nextBit / 8)), bytes);
    this.#nextBit %= 8;
  }

  read(count: number): Float64Array {
    const [bytes, bits, values] = [this.#bytes, this.#bits, new Float64Array(count)];
    const [view, minimum] = [viewOf(bytes), Number(this.#minimum)];
    for (let i = 0, bit = this.#nextBit; i < count; i++, bit += bits) {
      const [first, shift] = [Math.floor(bit / 8), bit % 8];
      if (this.step === undefined) {
        values[i] = bits === 32 ? view.getFloat32(first, true) : view.getFloat64(first, true);
        continue;
      }
      const last = first + ((shift + bits - 1) >> 3);
      let integer = 0;
      if (bits > EXACT_BITS) integer = this.#wideInteger(first, last, shift);
      else if (bits === 0) integer = minimum;
      else {
        integer = bytes[last] & (0xff >> (8 * (last - first + 1) - shift - bits));
        for (let at = last - 1; at >= first; at--) integer = 256 * integer + bytes[at];
        integer = Math.floor(integer / (1 << shift)) + minimum;
      }
      values[i] = integer * this.#scale + this.#offset;
    }
    this.#nextBit += count * bits;
    return values;
  }

  #wideInteger(first: number, last: number, shift: number): number {
    let whole = 0n;
    for (let at = last; at >= first; at--) whole = (whole << 8n) | BigInt(this.#bytes[at]);
    return Number(BigInt.asUintN(this.#bits, whole >> BigInt(shift)) + this.#minimum);
  }
}
