import type { Bytes } from './read.ts';

const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const [ZERO, MINUS, POINT] = Array.from('0-.', (sign) => sign.charCodeAt(0));
/** More than any number takes. */
const NUMBER_BYTES = 32;
const encoder = new TextEncoder();

/** Text that is written straight into bytes. Millions of numbers go several times as fast as through strings. */
export class TextBytes {
  #bytes: Bytes;
  #length = 0;

  constructor(expectedBytes: number) {
    this.#bytes = new Uint8Array(expectedBytes + NUMBER_BYTES);
  }

  get bytes(): Bytes {
    return this.#bytes.subarray(0, this.#length);
  }

  text(text: string): this {
    this.#reserve(3 * text.length);
    this.#length += encoder.encodeInto(text, this.#bytes.subarray(this.#length)).written;
    return this;
  }

  /** Faster than `text` for a few characters. */
  ascii(text: string): this {
    this.#reserve(text.length);
    const bytes = this.#bytes;
    let at = this.#length;
    for (let i = 0; i < text.length; i++) bytes[at++] = text.charCodeAt(i);
    this.#length = at;
    return this;
  }

  /** From 0 to 2^31 - 1. */
  integer(value: number): this {
    return this.#digits(value, 0);
  }

  /** Rounded to at most so many decimals. */
  rounded(value: number, decimals: number): this {
    const whole = Math.round(value * POWERS_OF_TEN[decimals]);
    if (Math.abs(whole) < 2 ** 31) return this.#decimal(whole, decimals);
    return this.ascii(String(whole / POWERS_OF_TEN[decimals] || 0));
  }

  /** A single-precision value in the seven to nine digits that bring it back. With an origin, their sum in double precision. */
  coordinate(value: number, origin: number): this {
    if (origin !== 0) return this.ascii(String(value + origin));
    if (value === 0) return this.integer(0);
    const size = Math.abs(value);
    if (!(size >= 1e-12 && size < 1e7)) return this.ascii(String(Number(value.toPrecision(9))));
    let decimals = 0;
    while (size * POWERS_OF_TEN[decimals] < 1e6) decimals++;
    for (; ; decimals++) {
      const whole = Math.round(value * POWERS_OF_TEN[decimals]);
      if (Math.abs(whole) >= 1e8 || Math.fround(whole / POWERS_OF_TEN[decimals]) === value)
        return this.#decimal(whole, decimals);
    }
  }

  /** `whole` divided by ten to the power of `decimals`, without trailing zeros. */
  #decimal(whole: number, decimals: number): this {
    this.#reserve(1);
    if (whole < 0) this.#bytes[this.#length++] = MINUS;
    let digits = Math.abs(whole) | 0;
    for (; decimals > 0 && digits % 10 === 0; decimals--) digits = (digits / 10) | 0;
    return this.#digits(digits, decimals);
  }

  #digits(digits: number, decimals: number): this {
    this.#reserve(NUMBER_BYTES);
    let count = decimals + 1;
    while (digits >= POWERS_OF_TEN[count]) count++;
    const bytes = this.#bytes;
    let at = (this.#length += count + (decimals > 0 ? 1 : 0));
    for (let place = 0, left = digits | 0; place < count; place++) {
      if (place === decimals && place > 0) bytes[--at] = POINT;
      const next = (left / 10) | 0;
      bytes[--at] = ZERO + left - 10 * next;
      left = next;
    }
    return this;
  }

  #reserve(more: number): void {
    if (this.#length + more <= this.#bytes.length) return;
    const grown = new Uint8Array(2 * (this.#length + more));
    grown.set(this.bytes);
    this.#bytes = grown;
  }
}
