import type { ComplexCode } from './complex-code.ts';

export const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

const areCoprime = (a: number, b: number): boolean => (b === 0 ? a === 1 : areCoprime(b, a % b));

/** Pairs each input with its mirror image, which leaves real weights and gives two outputs at once. */
function oddButterfly(code: ComplexCode, inputs: readonly string[], sign: number): string[] {
  const radix = inputs.length;
  const half = range((radix - 1) / 2).map((index) => index + 1);
  const sums = half.map((n) => code.sum(inputs[n], inputs[radix - n]));
  const differences = half.map((n) => code.difference(inputs[n], inputs[radix - n]));
  const outputs = [code.sum(inputs[0], ...sums)];
  for (const k of half) {
    const angles = half.map((n) => (2 * Math.PI * n * k) / radix);
    const even = code.combination([[1, inputs[0]], ...angles.map((angle, i) => [Math.cos(angle), sums[i]] as const)]);
    const odd = code.rotated(code.combination(angles.map((angle, i) => [Math.sin(angle), differences[i]])), sign / 4);
    outputs[k] = code.sum(even, odd);
    outputs[radix - k] = code.difference(even, odd);
  }
  return outputs;
}

/** Good and Thomas: for coprime factors, a permutation takes the place of the twiddles. */
function coprimeButterfly(code: ComplexCode, inputs: readonly string[], sign: number, a: number, b: number): string[] {
  const inner = range(b).map((j) =>
    butterfly(
      code,
      range(a).map((i) => inputs[(i * b + j * a) % (a * b)]),
      sign,
    ),
  );
  const outer = range(a).map((k) =>
    butterfly(
      code,
      inner.map((outputs) => outputs[k]),
      sign,
    ),
  );
  return range(a * b).map((k) => outer[k % a][k % b]);
}

function cooleyTukeyButterfly(
  code: ComplexCode,
  inputs: readonly string[],
  sign: number,
  a: number,
  b: number,
): string[] {
  const inner = range(b).map((j) =>
    butterfly(
      code,
      range(a).map((i) => inputs[i * b + j]),
      sign,
    ),
  );
  const outer = range(a).map((k) =>
    butterfly(
      code,
      inner.map((outputs, j) => code.rotated(outputs[k], (sign * j * k) / (a * b))),
      sign,
    ),
  );
  return range(a * b).map((k) => outer[k % a][Math.floor(k / a)]);
}

/** Writes the DFT of any number of named values, unrolled, and returns the names of its outputs in order. */
export function butterfly(code: ComplexCode, inputs: readonly string[], sign: number): string[] {
  const radix = inputs.length;
  if (radix === 1) return [...inputs];
  if (radix === 2) return [code.sum(...inputs), code.difference(inputs[0], inputs[1])];
  const divisors = range(radix).filter((a) => a > 1 && a * a <= radix && radix % a === 0);
  if (divisors.length === 0) return oddButterfly(code, inputs, sign);
  const coprime = divisors.find((a) => areCoprime(a, radix / a));
  if (coprime) return coprimeButterfly(code, inputs, sign, coprime, radix / coprime);
  const largest = divisors[divisors.length - 1];
  return cooleyTukeyButterfly(code, inputs, sign, largest, radix / largest);
}
