// The two descriptors of a list that are most like a given one.
//
// The dot product of bytes is an optional part of WGSL, so this gets two products from one multiplication instead:
// (a + b * 2^16) * (d + c * 2^16) is a * d + (a * c + b * d) * 2^16, modulo 2^32. A descriptor is shorter than 256, so
// neither half of the sum over all of its bytes passes 16 bits, and the upper half is the exact dot product.
import constants::DESCRIPTOR_LENGTH;

const ALTERNATE_BYTES = vec4u(0x00ff00ffu);

// Eight elements for each descriptor.
@group(0) @binding(0) var<storage, read> descriptorPool: array<vec4u>;

// Sixteen bytes, two to a word, with the halves of each word swapped.
struct Spread {
  even: vec4u,
  odd: vec4u,
}

struct Nearest {
  index: u32,
  // Halves of squared distances.
  best: f32,
  second: f32,
}

fn spread(at: u32) -> Spread {
  let swapped = (descriptorPool[at] << vec4u(16u)) | (descriptorPool[at] >> vec4u(16u));
  return Spread(swapped & ALTERNATE_BYTES, (swapped >> vec4u(8u)) & ALTERNATE_BYTES);
}

fn products(query: Spread, at: u32) -> u32 {
  let bytes = descriptorPool[at];
  return dot(query.even, bytes & ALTERNATE_BYTES) + dot(query.odd, (bytes >> vec4u(8u)) & ALTERNATE_BYTES);
}

fn halfSquaredDistance(ranked: u32) -> f32 {
  return max(f32(DESCRIPTOR_LENGTH) * f32(DESCRIPTOR_LENGTH) - f32(ranked >> 16u), 1.0);
}

// All three are counted in descriptors. The loop is written out so that the query stays in registers.
fn nearest(query: u32, first: u32, count: u32) -> Nearest {
  let q0 = spread(8u * query);
  let q1 = spread(8u * query + 1u);
  let q2 = spread(8u * query + 2u);
  let q3 = spread(8u * query + 3u);
  let q4 = spread(8u * query + 4u);
  let q5 = spread(8u * query + 5u);
  let q6 = spread(8u * query + 6u);
  let q7 = spread(8u * query + 7u);
  var best = 0u;
  var second = 0u;
  for (var index = 0u; index < count; index++) {
    let at = 8u * (first + index);
    let sum = products(q0, at) + products(q1, at + 1u) + products(q2, at + 2u) + products(q3, at + 3u)
      + products(q4, at + 4u) + products(q5, at + 5u) + products(q6, at + 6u) + products(q7, at + 7u);
    let ranked = (sum & 0xffff0000u) | index;
    second = max(second, min(best, ranked));
    best = max(best, ranked);
  }
  return Nearest(best & 0xffffu, halfSquaredDistance(best), halfSquaredDistance(second));
}
