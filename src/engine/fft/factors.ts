/** The primes that kernels have butterflies for. */
const PRIMES = [2, 3, 5, 7];

/** Whether a positive whole number has only the factors 2, 3, 5 and 7. */
export function isSmooth(length: number): boolean {
  let rest = length;
  for (const prime of PRIMES) while (rest % prime === 0) rest /= prime;
  return rest === 1;
}

export function largestSmoothUpTo(limit: number): number {
  let length = Math.floor(limit);
  while (length > 1 && !isSmooth(length)) length--;
  return length;
}

/** Every way to write `value` as `count` factors of at most `limit`, largest first. */
function* factorings(value: number, count: number, limit: number): Generator<number[]> {
  if (count === 1) {
    if (value <= limit) yield [value];
    return;
  }
  for (let first = Math.min(limit, value); first > 1 && first ** count >= value; first--) {
    if (value % first !== 0) continue;
    for (const rest of factorings(value / first, count - 1, first)) yield [first, ...rest];
  }
}

/** The fewest factors of at most `limit`, as nearly equal as they can be, largest first. `value` must be smooth. */
export function balancedFactors(value: number, limit: number): number[] {
  const spread = (factors: number[]): number => factors[0] / factors[factors.length - 1];
  for (let count = 1; ; count++) {
    const [best] = [...factorings(value, count, Math.max(limit, ...PRIMES))].sort((a, b) => spread(a) - spread(b));
    if (best) return best;
  }
}
