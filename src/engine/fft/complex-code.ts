import type { FftPrecision } from './layout.ts';

/** Nine digits name an f32 exactly. */
const floatLiteral = (value: number): string => `${Number(Math.fround(value).toPrecision(9))}f`;

/** How one precision writes its numbers in WGSL. Each function takes names and returns an expression. */
export interface Notation {
  readonly complex: string;
  /** Also what a callback takes or gives for a real element. */
  readonly real: string;
  /** The types of a complex number and of a real one in a buffer. */
  readonly stored: { readonly complex: string; readonly real: string };
  /** The swizzles of the real and the imaginary part, in registers and in a buffer. */
  readonly parts: readonly string[];
  readonly storedParts: readonly string[];
  readonly join: (real: string, imaginary: string) => string;
  readonly decode: (stored: string) => string;
  readonly encode: (value: string) => string;
  readonly add: (a: string, b: string) => string;
  readonly weigh: (weight: number, a: string) => string;
  /** `a` times the real (0) or imaginary (1) part of `b`. */
  readonly timesPart: (a: string, b: string, part: 0 | 1) => string;
  readonly timesI: (a: string) => string;
  readonly conjugate: (a: string) => string;
}

export const NOTATIONS: Readonly<Record<FftPrecision, Notation>> = {
  single: {
    complex: 'vec2f',
    real: 'f32',
    stored: { complex: 'vec2f', real: 'f32' },
    parts: ['x', 'y'],
    storedParts: ['x', 'y'],
    join: (real, imaginary) => `vec2f(${real}, ${imaginary})`,
    decode: (stored) => stored,
    encode: (value) => value,
    add: (a, b) => `${a} + ${b}`,
    weigh: (weight, a) => `${floatLiteral(weight)} * ${a}`,
    timesPart: (a, b, part) => `${a} * ${b}.${'xy'[part]}`,
    timesI: (a) => `vec2f(-${a}.y, ${a}.x)`,
    conjugate: (a) => `vec2f(${a}.x, -${a}.y)`,
  },
  double: {
    complex: 'vec4f',
    real: 'vec2f',
    stored: { complex: 'vec4u', real: 'vec2u' },
    parts: ['xz', 'yw'],
    storedParts: ['xy', 'zw'],
    join: (real, imaginary) => `vec4f(${real}, ${imaginary}).xzyw`,
    decode: (stored) => `fft_decode(${stored})`,
    encode: (value) => `fft_encode(${value})`,
    add: (a, b) => `fft_add(${a}, ${b})`,
    weigh: (weight, a) =>
      `fft_multiply(${a}, vec2f(${floatLiteral(weight)}, ${floatLiteral(weight - Math.fround(weight))}).xxyy)`,
    timesPart: (a, b, part) => `fft_multiply(${a}, ${b}.${['xxzz', 'yyww'][part]})`,
    timesI: (a) => `vec4f(-${a}.y, ${a}.x, -${a}.w, ${a}.z)`,
    conjugate: (a) => `vec4f(${a}.x, -${a}.y, ${a}.z, -${a}.w)`,
  },
};

export const block = (head: string, lines: readonly string[]): string => `${head} {\n  ${lines.join('\n  ')}\n}`;

/** Writes complex arithmetic as straight-line WGSL. Each method adds a `let` and returns its name. */
export class ComplexCode {
  readonly lines: string[] = [];
  readonly #notation: Notation;

  constructor(precision: FftPrecision) {
    this.#notation = NOTATIONS[precision];
  }

  value(expression: string): string {
    const name = `c${this.lines.length}`;
    this.lines.push(`let ${name} = ${expression};`);
    return name;
  }

  sum(...terms: string[]): string {
    return this.value(terms.reduce((all, term) => this.#notation.add(all, term)));
  }

  difference(a: string, b: string): string {
    return this.sum(a, `-${b}`);
  }

  /** A sum with real weights. */
  combination(terms: readonly (readonly [weight: number, value: string])[]): string {
    return this.sum(...terms.map(([weight, value]) => (weight === 1 ? value : this.#notation.weigh(weight, value))));
  }

  product(a: string, b: string): string {
    const { timesPart, timesI } = this.#notation;
    return this.sum(timesPart(a, b, 0), timesPart(timesI(a), b, 1));
  }

  conjugate(a: string): string {
    return this.value(this.#notation.conjugate(a));
  }

  /** Multiplies by exp(2 pi i turns). Quarter turns need no multiplication. */
  rotated(a: string, turns: number): string {
    const quarters = 4 * (turns - Math.floor(turns));
    if (quarters === 0) return a;
    const turned = this.#notation.timesI(a);
    if (Number.isInteger(quarters)) return this.value([turned, `-${a}`, `-${turned}`][quarters - 1]);
    const angle = 2 * Math.PI * turns;
    return this.combination([
      [Math.cos(angle), a],
      [Math.sin(angle), turned],
    ]);
  }
}
