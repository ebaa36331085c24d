/** Which of the usual ranges holds the values: files do not say whether their floats end at 1 or at 255. */
export function fullScaleOf(values: Float32Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > largest) largest = values[i];
  // Values a little over 1 are highlights, not a nearly black picture.
  return largest <= 2 ? 1 : largest <= 256 ? 255 : 65535;
}

/** RGBA bytes from three values per colour, and one per alpha. A colour that is not a number becomes white. */
export function colorBytes(
  rgb: Float32Array,
  fullScale: number,
  alpha?: Float32Array,
  fullAlpha = fullScale,
): Uint8Array {
  const bytes = new Uint8ClampedArray((rgb.length / 3) * 4).fill(255);
  for (let i = 0; 3 * i < rgb.length; i++) {
    if (Number.isNaN(rgb[3 * i])) continue;
    for (let channel = 0; channel < 3; channel++) bytes[4 * i + channel] = (rgb[3 * i + channel] * 255) / fullScale;
    if (alpha) bytes[4 * i + 3] = (alpha[i] * 255) / fullAlpha;
  }
  return new Uint8Array(bytes.buffer);
}
