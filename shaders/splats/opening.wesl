// Which pixels of a patch have not stopped, in one word. A thread has two pixels side by side. The word has a bit for each
// of the four columns of threads, from bit 8 on for each row, and then for each stripe of the tile, as in an entry's key.
import package::gpu::bits::lowestBit;
import super::entry_key::{STRIPE_PX, STRIPE_SHIFTS};

const THREADS = 32u;
const PATCH_PX = 8u;
const CELL_PX = 4u;

// Threads go by cell, and then by row.
fn firstPixelOf(thread: u32) -> vec2u {
  return CELL_PX * vec2u(thread / 8u % 2u, thread / 16u) + vec2u(2u * (thread % 2u), thread / 2u % 4u);
}

// The bits of the thread whose first pixel is here.
fn openingOf(inTile: vec2u) -> u32 {
  let inPatch = inTile % PATCH_PX;
  let stripes = vec2u(1u) << (inTile / STRIPE_PX + STRIPE_SHIFTS);
  return (1u << (inPatch.x / 2u)) | (0x100u << inPatch.y) | stripes.x | stripes.y;
}

// The first and the last open pixel along each axis, in the patch. Some pixel must be open.
fn openBoxOf(opening: u32) -> vec4f {
  let bits = vec2u(opening & 15u, (opening >> 8u) & 255u);
  let first = vec2u(lowestBit(bits.x), lowestBit(bits.y));
  // A float's exponent names its highest bit.
  let last = (bitcast<vec2u>(vec2f(bits)) >> vec2u(23u)) - 127u;
  return vec4f(vec4u(first, last)) * vec4f(2.0, 1.0, 2.0, 1.0) + vec4f(0.0, 0.0, 1.0, 0.0);
}
