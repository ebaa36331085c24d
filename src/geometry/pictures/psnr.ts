/** The peak signal-to-noise ratio in dB between two pictures of RGBA bytes, over red, green and blue. */
export function psnr(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length) throw new RangeError('The pictures differ in size');
  let squares = 0;
  for (let i = 0; i < a.length; i++) if (i % 4 < 3) squares += (a[i] - b[i]) ** 2;
  return 10 * Math.log10((255 ** 2 * 0.75 * a.length) / squares);
}
