// A splat's opacity, which may be above 1: its 16 stored bits, and its opaque core. See `geometry/splats/splat-opacity.ts`.

const FIRST_CORE_CODE = 65024u;
const CORE_STEP = 0.5625 / 256.0;
// Three standard deviations, in units in which the falloff is 2^-(radius^2).
const CORE_REACH = 2.5479654;

// Of the last word of a stored centre.
fn opacityIn(scaleAndOpacity: u32) -> f32 {
  let code = scaleAndOpacity >> 16u;
  let aboveOne = 1.0 + CORE_STEP * f32(((code >> 1u) & 255u) + 1u);
  return select(unpack2x16unorm(scaleAndOpacity).y, aboveOne, (code & (FIRST_CORE_CODE | 1u)) == FIRST_CORE_CODE);
}

// The high half of that word.
fn packOpacity(opacity: f32) -> u32 {
  if opacity >= 1.0 + 0.5 * CORE_STEP {
    return (FIRST_CORE_CODE + 2u * (u32(clamp(round((opacity - 1.0) / CORE_STEP), 1.0, 256.0)) - 1u)) << 16u;
  }
  let bits = pack2x16unorm(vec2f(0.0, opacity));
  return bits | select(0u, 0x10000u, bits >= (FIRST_CORE_CODE << 16u));
}

// For an opacity above 1, the core's radius as a share of the reach.
fn coreShare(opacity: f32) -> f32 {
  return sqrt(0.5095 * 0.5095 + 0.5399 * (opacity - 1.0)) - 0.5095;
}

// The squared radius that the falloff takes in a splat with a core, for a true squared radius.
fn beyondCore(radiusSquared: f32, share: f32) -> f32 {
  let beyond = max(0.0, sqrt(radiusSquared) - CORE_REACH * share) / (1.0 - share);
  return beyond * beyond;
}

// How much a splat hides at a squared radius.
fn strengthOf(opacity: f32, radiusSquared: f32) -> f32 {
  if opacity > 1.0 {
    return exp2(-beyondCore(radiusSquared, coreShare(opacity)));
  }
  return opacity * exp2(-radiusSquared);
}
