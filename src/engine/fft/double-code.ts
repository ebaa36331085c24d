/**
 * A double is the sum of two floats, which gives about 48 bits. A complex one is a vec4f: the high parts, then the low.
 *
 * The rounding error of a sum is found by subtracting its terms from it again. Compilers may simplify that to zero, or
 * fuse a product into it, so each such step goes through `fft_kept`: an XOR with a zero that is known only at run time.
 */
export const DOUBLE_ARITHMETIC = `
var<private> fft_zero: u32;
fn fft_kept(x: vec2f) -> vec2f { return bitcast<vec2f>(bitcast<vec2u>(x) ^ vec2u(fft_zero)); }
fn fft_carried(high: vec2f, low: vec2f) -> vec4f {
  let sum = fft_kept(high + low);
  return vec4f(sum, low - fft_kept(sum - high));
}
fn fft_add(a: vec4f, b: vec4f) -> vec4f {
  let sum = fft_kept(a.xy + b.xy);
  let fromB = fft_kept(sum - a.xy);
  return fft_carried(sum, fft_kept(a.xy - fft_kept(sum - fromB)) + fft_kept(b.xy - fromB) + a.zw + b.zw);
}
// Halves of 12 bits have exact products. WGSL's fma need not be fused, so it cannot serve.
fn fft_halves(x: vec2f) -> vec4f {
  let high = bitcast<vec2f>(bitcast<vec2u>(x) & vec2u(0xfffff000u));
  return vec4f(high, fft_kept(x - high));
}
fn fft_multiply(a: vec4f, b: vec4f) -> vec4f {
  let rounded = fft_kept(a.xy * b.xy);
  let p = fft_halves(a.xy);
  let q = fft_halves(b.xy);
  let lost = fft_kept(fft_kept(fft_kept(p.xy * q.xy - rounded) + p.xy * q.zw) + p.zw * q.xy);
  return fft_carried(rounded, lost + p.zw * q.zw + a.xy * b.zw + a.zw * b.xy);
}
// From the words of two float64. What is too small for a float becomes zero, and what is too large is not finite.
fn fft_decode(words: vec4u) -> vec4f {
  let exponent = vec2i((words.yw >> vec2u(20)) & vec2u(0x7ff)) - 896;
  let unit = (words.yw & vec2u(0x80000000u)) | (vec2u(clamp(exponent, vec2i(0), vec2i(255))) << vec2u(23));
  let high = bitcast<vec2f>(unit | ((words.yw & vec2u(0xfffff)) << vec2u(3)) | (words.xz >> vec2u(29)));
  let low = fft_kept(vec2f(words.xz & vec2u(0x1fffffff)) * 0x1p-52f) * bitcast<vec2f>(unit);
  return fft_carried(select(vec2f(), high, exponent > vec2i(0)), fft_kept(low));
}
fn fft_encodeOne(high: f32, low: f32) -> vec2u {
  let bits = bitcast<u32>(high);
  let exponent = (bits >> 23) & 0xff;
  if (exponent == 0) { return vec2u(); }
  let upper = (bits & 0x80000000u) | (select(exponent + 896, 0x7ffu, exponent == 0xff) << 20) | ((bits & 0x7fffff) >> 3);
  if (exponent == 0xff) { return vec2u(bits << 29, upper); }
  // The low part counts steps between float64s, which are half as long just below a power of two.
  let relative = low / bitcast<f32>(bits & 0xff800000u);
  let steps = i32(round(relative * select(0x1p52f, 0x1p53f, relative < 0 && (bits & 0x7fffff) == 0)));
  let lower = (bits << 29) + u32(steps);
  return vec2u(lower, upper + u32(lower < (bits << 29)) - u32(steps < 0));
}
fn fft_encode(value: vec4f) -> vec4u {
  let carried = fft_carried(value.xy, value.zw);
  return vec4u(fft_encodeOne(carried.x, carried.z), fft_encodeOne(carried.y, carried.w));
}`;
