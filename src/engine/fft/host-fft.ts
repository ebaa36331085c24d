/**
 * The forward FFT of interleaved float64, for the filters of Bluestein's method. Each prime factor is a Stockham stage
 * that sums by the definition, so the factors should be small. It overwrites `values`.
 */
export function hostFft(values: Float64Array): Float64Array {
  const length = values.length / 2;
  let from = values;
  let to: Float64Array = new Float64Array(values.length);
  for (let done = 1, radix = 2; done < length; done *= radix) {
    while ((length / done) % radix !== 0) radix++;
    const left = length / done / radix;
    to.fill(0);
    for (let k = 0; k < done * radix; k++) {
      for (let r = 0; r < radix; r++) {
        const angle = (-2 * Math.PI * ((r * k) % (done * radix))) / (done * radix);
        const cos = r === 0 ? 1 : Math.cos(angle);
        const sin = r === 0 ? 0 : Math.sin(angle);
        let at = 2 * ((k % done) * radix + r) * left;
        for (let out = 2 * k * left; out < 2 * (k + 1) * left; out += 2, at += 2) {
          to[out] += from[at] * cos - from[at + 1] * sin;
          to[out + 1] += from[at] * sin + from[at + 1] * cos;
        }
      }
    }
    [from, to] = [to, from];
  }
  return from;
}
