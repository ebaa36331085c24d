const SAMPLES = 50_000;
/** Reflectors and wet ground give a few returns far outside the rest, which would leave everything else one grey. */
const CLIPPED_SHARE = 0.01;

/**
 * Scanners share no scale of intensity, so a cloud's own range is spread over a byte. Returns undefined if the cloud's
 * intensities are all the same.
 */
export function intensityStretch(
  pieces: readonly Float32Array[],
): ((values: Float32Array) => Uint8Array<ArrayBuffer>) | undefined {
  const stride = Math.ceil(pieces.reduce((sum, { length }) => sum + length, 0) / SAMPLES);
  const sample: number[] = [];
  for (const values of pieces)
    for (let at = 0; at < values.length; at += stride) if (Number.isFinite(values[at])) sample.push(values[at]);
  const sorted = Float32Array.from(sample).sort();
  const clipped = Math.floor(CLIPPED_SHARE * sorted.length);
  const ends = sorted[clipped] < sorted[sorted.length - 1 - clipped] ? clipped : 0;
  const [low, high] = [sorted[ends], sorted[sorted.length - 1 - ends]];
  if (!(low < high)) return undefined;
  return (values) => {
    const bytes = new Uint8ClampedArray(values.length);
    for (let i = 0; i < values.length; i++) bytes[i] = (255 * (values[i] - low)) / (high - low);
    return new Uint8Array(bytes.buffer);
  };
}
