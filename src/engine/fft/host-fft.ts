/** A stage of any radix, by the definition. */
function oddStage(from: Float64Array, to: Float64Array, done: number, radix: number): void {
  const left = from.length / 2 / done / radix;
  to.fill(0);
  for (let k = 0; k < done * radix; k++) {
    for (let r = 0; r < radix; r++) {
      const angle = (-2 * Math.PI * ((r * k) % (done * radix))) / (done * radix);
      const cos = Math.cos(angle);
      const sin = Math.sin(angle);
      let at = 2 * ((k % done) * radix + r) * left;
      for (let out = 2 * k * left; out < 2 * (k + 1) * left; out += 2, at += 2) {
        to[out] += from[at] * cos - from[at + 1] * sin;
        to[out + 1] += from[at] * sin + from[at + 1] * cos;
      }
    }
  }
}

/** Each root is the product of a coarse and a fine one, which saves nearly all of the sines. */
const FINE_ROOTS = 1024;

function evenStage(from: Float64Array, to: Float64Array, done: number): void {
  const half = from.length >> 1;
  const run = (half / done) | 0;
  const [fineCos, fineSin] = [Math.cos, Math.sin].map((of) =>
    new Float64Array(Math.min(done, FINE_ROOTS)).map((_, k) => of((-Math.PI * k) / done)),
  );
  for (let first = 0; first < done; first += FINE_ROOTS) {
    const coarseCos = Math.cos((-Math.PI * first) / done);
    const coarseSin = Math.sin((-Math.PI * first) / done);
    for (let fine = 0, k = first; fine < FINE_ROOTS && k < done; fine++, k++) {
      const cos = coarseCos * fineCos[fine] - coarseSin * fineSin[fine];
      const sin = coarseSin * fineCos[fine] + coarseCos * fineSin[fine];
      for (let out = k * run, at = 2 * out; out < (k + 1) * run; out += 2, at += 2) {
        const real = from[at + run] * cos - from[at + run + 1] * sin;
        const imaginary = from[at + run] * sin + from[at + run + 1] * cos;
        to[out] = from[at] + real;
        to[out + 1] = from[at + 1] + imaginary;
        to[out + half] = from[at] - real;
        to[out + half + 1] = from[at + 1] - imaginary;
      }
    }
  }
}

/**
 * The forward FFT of interleaved float64, for the filters of Bluestein's method: a Stockham stage for each prime factor,
 * which should be small. It overwrites `values`.
 */
export function hostFft(values: Float64Array): Float64Array {
  const length = values.length / 2;
  let from = values;
  let to: Float64Array = new Float64Array(values.length);
  for (let done = 1; done < length; [from, to] = [to, from]) {
    // Odd factors go first, while a stage has few roots.
    let odd = length / done;
    while (odd % 2 === 0) odd /= 2;
    let radix = 2;
    while (odd > 1 && odd % radix !== 0) radix++;
    if (radix === 2) evenStage(from, to, done);
    else oddStage(from, to, done, radix);
    done *= radix;
  }
  return from;
}
