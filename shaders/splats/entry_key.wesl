// An entry's key has its tile in the low 16 bits, by which it is sorted. The others tell the blend, before it fetches the
// splat, which parts of the tile the splat's box misses: a bit for each stripe of two columns, then for each of two rows.
import super::footprint::Outline;

const TILE_BITS = 0xffffu;
const STRIPE_PX = 2u;
const STRIPE_SHIFTS = vec2u(16u, 24u);
// Covers the rounding of a large splat's box.
const BOX_MARGIN = 1.001;
// Adding this leaves a small number, rounded, in the low bits of the float. Conversions are eight times as slow.
const ROUNDING = 12582912.0;

// Across and down, the bits of as many stripes as these numbers round to.
fn firstStripes(counts: vec2f) -> vec2u {
  return (vec2u(1u) << bitcast<vec2u>(clamp(counts, vec2f(0.0), vec2f(8.0)) + ROUNDING)) - 1u;
}

fn entryKeyOf(tile: u32, outline: Outline, cornerPx: vec2f) -> u32 {
  let reach = BOX_MARGIN * sqrt(outline.level) / outline.vy * vec2f(length(vec2f(outline.u.y, outline.vy)) / outline.u.x, 1.0);
  let center = outline.center - cornerPx;
  // The centres of a stripe's pixels are half a pixel inside its edges.
  let stripes = firstStripes(0.5 * (center + reach) + 0.25) & ~firstStripes(0.5 * (center - reach) - 0.25);
  let missed = (stripes ^ vec2u(0xffu)) << STRIPE_SHIFTS;
  return missed.x | missed.y | tile;
}

// Whether the box meets one of these stripes across, and one down. They have the same bits as in the key.
fn meetsStripes(key: u32, stripes: u32) -> bool {
  let met = vec2u(stripes & ~key) & (vec2u(0xffu) << STRIPE_SHIFTS);
  return (met.x != 0u) & (met.y != 0u);
}
