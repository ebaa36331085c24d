const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

const LARGEST_HALF = 0x7bff;
const SMALLEST_NORMAL = 2 ** -14;

/** The bits of the nearest finite half float. NaN becomes zero. */
export function toHalf(value: number): number {
  const magnitude = Math.abs(value);
  const sign = value < 0 ? 0x8000 : 0;
  if (!(magnitude >= SMALLEST_NORMAL)) return sign | Math.round(magnitude * 2 ** 24);
  single[0] = magnitude;
  // Moving the exponent's bias from 127 to 15 leaves 13 bits to round away; a carry lands in the exponent.
  return sign | Math.min(LARGEST_HALF, (singleBits[0] - (112 << 23) + 0x1000) >>> 13);
}

export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const magnitude = exponent === 0 ? fraction * SMALLEST_NORMAL : (1 + fraction) * 2 ** (exponent - 15);
  return bits & 0x8000 ? -magnitude : magnitude;
}
