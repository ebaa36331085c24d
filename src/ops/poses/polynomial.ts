/** The coefficients of a polynomial in one variable, from the constant up. */
export type Polynomial = readonly number[];

export function evaluate(polynomial: Polynomial, x: number): number {
  let value = 0;
  for (let i = polynomial.length - 1; i >= 0; i--) value = value * x + polynomial[i];
  return value;
}

export function times(a: Polynomial, b: Polynomial): Polynomial {
  const product = Array<number>(a.length + b.length - 1).fill(0);
  for (let i = 0; i < a.length; i++) for (let k = 0; k < b.length; k++) product[i + k] += a[i] * b[k];
  return product;
}

/** `a` plus a multiple of `b`. */
export function plus(a: Polynomial, b: Polynomial, factor = 1): Polynomial {
  return (a.length > b.length ? a : b).map((_, i) => (a[i] ?? 0) + factor * (b[i] ?? 0));
}

/** Newton's method, which bisects whenever it would leave the bracket. */
function rootBetween(polynomial: Polynomial, slope: Polynomial, negative: number, positive: number): number {
  let x = (negative + positive) / 2;
  for (let step = 0; step < 200; step++) {
    const value = evaluate(polynomial, x);
    if (value < 0) negative = x;
    else positive = x;
    const next = x - value / evaluate(slope, x);
    if (Math.abs(next - x) <= 1e-13 * Math.abs(x)) return next;
    x = (next - negative) * (next - positive) < 0 ? next : (negative + positive) / 2;
  }
  return x;
}

/** The places where the sign changes, in order. There is at most one between two roots of the derivative. */
export function realRoots(polynomial: Polynomial): number[] {
  const degree = polynomial.findLastIndex((coefficient) => coefficient !== 0);
  if (degree < 1 || !polynomial.every(Number.isFinite)) return [];
  if (degree === 1) return [-polynomial[0] / polynomial[1]];
  const slope = polynomial.slice(1, degree + 1).map((coefficient, i) => (i + 1) * coefficient);
  let bound = 0;
  for (let i = 0; i < degree; i++)
    bound = Math.max(bound, 2.1 * Math.abs(polynomial[i] / polynomial[degree]) ** (1 / (degree - i)));
  const [ends, roots] = [[-bound, ...realRoots(slope), bound], [] as number[]];
  for (let i = 1; i < ends.length; i++) {
    const [low, high] = [ends[i - 1], ends[i]];
    const rises = evaluate(polynomial, low) < 0;
    if (rises === evaluate(polynomial, high) < 0) continue;
    roots.push(rises ? rootBetween(polynomial, slope, low, high) : rootBetween(polynomial, slope, high, low));
  }
  return roots;
}
