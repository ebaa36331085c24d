/** The primes that kernels have butterflies for. */
const PRIMES = [2, 3, 5, 7, 11, 13];

function hasOnly(primes: readonly number[], length: number): boolean {
  let rest = length;
  for (const prime of primes) while (rest % prime === 0) rest /= prime;
  return rest === 1;
}

/** Whether a positive whole number has only the factors 2, 3, 5 and 7, which are the fastest. */
export const isSmooth = (length: number): boolean => hasOnly([2, 3, 5, 7], length);

/** Whether butterflies alone can transform this length. Any other takes a convolution. */
export const hasButterflies = (length: number): boolean => hasOnly(PRIMES, length);

/** The length of Bluestein's cyclic convolution. The chirp is even, so its two ends may share a place. */
export function convolutionLength(length: number): number {
  return Math.min(...[1, 3, 5].map((odd) => odd * 2 ** Math.max(0, Math.ceil(Math.log2((2 * length - 2) / odd)))));
}

/** Every way to write `value` as `count` factors, largest first, each prime or at most `limit`. */
function* factorings(value: number, count: number, limit: number, largest: number): Generator<number[]> {
  const isAllowed = (factor: number): boolean => factor <= largest && (factor <= limit || PRIMES.includes(factor));
  if (count === 1) {
    if (isAllowed(value)) yield [value];
    return;
  }
  for (let first = Math.min(largest, value); first > 1 && first ** count >= value; first--) {
    if (value % first !== 0 || !isAllowed(first)) continue;
    for (const rest of factorings(value / first, count - 1, limit, first)) yield [first, ...rest];
  }
}

/** The fewest factors of at most `limit`, as nearly equal as they can be, largest first. `value` must have butterflies. */
export function balancedFactors(value: number, limit: number): number[] {
  const spread = (factors: number[]): number => factors[0] / factors[factors.length - 1];
  for (let count = 1; ; count++) {
    const [best] = [...factorings(value, count, limit, Math.max(limit, ...PRIMES))].sort(
      (a, b) => spread(a) - spread(b),
    );
    if (best) return best;
  }
}
