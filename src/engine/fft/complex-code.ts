/** Nine digits name an f32 exactly. */
export const floatLiteral = (value: number): string => `${Number(value.toPrecision(9))}f`;

/**
 * Writes complex arithmetic as straight-line WGSL. Each method adds a `let` and returns its name. All the arithmetic of a
 * kernel passes through here, so this is the one place that knows how a complex number is stored.
 */
export class ComplexCode {
  static readonly TYPE = 'vec2f';
  readonly lines: string[] = [];

  value(expression: string): string {
    const name = `c${this.lines.length}`;
    this.lines.push(`let ${name} = ${expression};`);
    return name;
  }

  sum(...terms: string[]): string {
    return this.value(terms.join(' + '));
  }

  difference(a: string, b: string): string {
    return this.value(`${a} - ${b}`);
  }

  /** A sum with real weights. */
  combination(terms: readonly (readonly [weight: number, value: string])[]): string {
    return this.sum(...terms.map(([weight, value]) => (weight === 1 ? value : `${floatLiteral(weight)} * ${value}`)));
  }

  product(a: string, b: string): string {
    return this.value(`${a} * ${b}.x + vec2f(-${a}.y, ${a}.x) * ${b}.y`);
  }

  /** Multiplies by exp(2 pi i turns). Quarter turns need no multiplication. */
  rotated(a: string, turns: number): string {
    const quarters = 4 * (turns - Math.floor(turns));
    if (quarters === 0) return a;
    if (Number.isInteger(quarters)) {
      return this.value([`vec2f(-${a}.y, ${a}.x)`, `-${a}`, `vec2f(${a}.y, -${a}.x)`][quarters - 1]);
    }
    const angle = 2 * Math.PI * turns;
    return this.combination([
      [Math.cos(angle), a],
      [Math.sin(angle), `vec2f(-${a}.y, ${a}.x)`],
    ]);
  }
}
