// A ray against the eight boxes of a node.
import super::box::largestOf;
import super::node::Node;

// A ray made ready for boxes, in one tree's space.
struct Slabs {
  origin: vec3f,
  perDirection: vec3f,
  // A bit for each axis along which its slots are visited backwards.
  octant: u32,
  // Of a cone: the dot product of a position with this is the ray parameter abreast of it.
  tAxis: vec3f,
  // The cone's half width along each axis, per unit of t.
  spread: vec3f,
}

// Several times the rounding error of the tests and of the ray's way into an instance's space, so that no box hides what
// its element would catch.
const BOX_SLACK = 2e-6;

fn slabsOf(origin: vec3f, direction: vec3f, farthestFirst: bool) -> Slabs {
  // WGSL promises no infinities, so a component of zero becomes one too small to matter.
  let least = 1e-15 * largestOf(abs(direction));
  let perDirection = 1.0 / select(direction, vec3f(least), abs(direction) < vec3f(least));
  let backwards = select(vec3u(), vec3u(1u, 2u, 4u), perDirection < vec3f());
  return Slabs(origin, perDirection, (backwards.x | backwards.y | backwards.z) ^ select(0u, 7u, farthestFirst), vec3f(), vec3f());
}

fn bytesOf(word: u32) -> vec4f {
  return vec4f(vec4u(word, word >> 8u, word >> 16u, word >> 24u) & vec4u(0xffu));
}

// The ray parameter at a side is `byte * scale + near` or `+ far`.
struct Crossings {
  scale: vec3f,
  near: vec3f,
  far: vec3f,
}

// As integers, of which some GPUs compare three at once. That misorders only two negative times, which are both too early.
fn timesOf(bytes: u32, scale: f32, first: f32) -> vec4i {
  return bitcast<vec4i>(bytesOf(bytes) * scale + first);
}

// Shifts in a bit for each of four slots that the ray misses. The signs of differences stand in for comparisons, which
// cost twice as much.
fn withSlotsMissed(earlier: u32, crossings: Crossings, near: vec3u, far: vec3u, tMin: f32, tMax: f32) -> u32 {
  let scale = crossings.scale;
  let enter = bitcast<vec4f>(max(
    max(timesOf(near.x, scale.x, crossings.near.x), timesOf(near.y, scale.y, crossings.near.y)),
    timesOf(near.z, scale.z, crossings.near.z),
  ));
  let leave = bitcast<vec4f>(min(
    min(timesOf(far.x, scale.x, crossings.far.x), timesOf(far.y, scale.y, crossings.far.y)),
    timesOf(far.z, scale.z, crossings.far.z),
  ));
  let missed = (bitcast<vec4u>(leave - enter) | bitcast<vec4u>(leave - tMin) | bitcast<vec4u>(tMax - enter)) >> vec4u(31u);
  return (((((((earlier << 1u) | missed.w) << 1u) | missed.z) << 1u) | missed.y) << 1u) | missed.x;
}

// A bit for each slot whose box the ray is in anywhere from `tMin` to `tMax`. Those of unused slots mean nothing.
fn slotsHit(slabs: Slabs, node: Node, tMin: f32, tMax: f32) -> u32 {
  let low = node.origin - slabs.origin;
  var margin = vec3f(BOX_SLACK * largestOf(abs(low) + 255.0 * node.step));
  @if(BVH_CONES) {
    let high = low + 255.0 * node.step;
    margin += slabs.spread * clamp(dot(max(low * slabs.tAxis, high * slabs.tAxis), vec3f(1.0)), 0.0, tMax);
  }
  let scale = node.step * slabs.perDirection;
  let start = low * slabs.perDirection;
  let widening = margin * abs(slabs.perDirection);
  let crossings = Crossings(scale, start - widening, start + widening);
  let x = select(node.x, node.x.zwxy, slabs.perDirection.x < 0.0);
  let y = select(node.y, node.y.zwxy, slabs.perDirection.y < 0.0);
  let z = select(node.z, node.z.zwxy, slabs.perDirection.z < 0.0);
  let last = withSlotsMissed(0u, crossings, vec3u(x.y, y.y, z.y), vec3u(x.w, y.w, z.w), tMin, tMax);
  return 0xffu ^ withSlotsMissed(last, crossings, vec3u(x.x, y.x, z.x), vec3u(x.z, y.z, z.z), tMin, tMax);
}

// Moves the bit of each slot to slot ^ octant, so that the lowest bit is the slot to visit first.
fn inRayOrder(slots: u32, octant: u32) -> u32 {
  var bits = select(slots, ((slots & 0x55555555u) << 1u) | ((slots >> 1u) & 0x55555555u), (octant & 1u) != 0u);
  bits = select(bits, ((bits & 0x33333333u) << 2u) | ((bits >> 2u) & 0x33333333u), (octant & 2u) != 0u);
  return select(bits, ((bits & 0x0f0f0f0fu) << 4u) | ((bits >> 4u) & 0x0f0f0f0fu), (octant & 4u) != 0u);
}
