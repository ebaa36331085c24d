// Splats as they are trained: floats, four to a quad, with one plane per quad. `parameters.ts` writes the same layout,
// and gradients and Adam's moments share it. A kernel runs once for each page, and `slot` counts from the page's first.

// Position and opacity logit; log scales; rotation (w, x, y, z, of any length); the zeroth harmonic.
const CENTER_QUAD = 0u;
const SCALE_QUAD = 1u;
const ROTATION_QUAD = 2u;
const DC_QUAD = 3u;
// Then, for each group of four higher harmonics, a quad of red, one of green and one of blue.
const SH_QUAD = 4u;

const SH_DC = 0.2820947918;
// The opacity logit of a slot that holds no splat.
const VACANT = -100.0;

struct Store {
  // The page's first slot among those of all pages.
  first: u32,
  capacity: u32,
  count: u32,
  quads: u32,
}

@group(1) @binding(0) var<uniform> splatStore: Store;
@group(1) @binding(1) var<storage, read_write> splatParameters: array<vec4f>;

fn placeOf(quad: u32, slot: u32) -> u32 {
  return quad * splatStore.capacity + slot;
}

fn loadQuad(quad: u32, slot: u32) -> vec4f {
  return splatParameters[placeOf(quad, slot)];
}

// Columns: red, green, blue.
fn loadShGroup(group: u32, slot: u32) -> mat3x4f {
  let first = SH_QUAD + 3u * group;
  return mat3x4f(loadQuad(first, slot), loadQuad(first + 1u, slot), loadQuad(first + 2u, slot));
}

fn sigmoid(logit: f32) -> f32 {
  return 1.0 / (1.0 + exp(-max(logit, -80.0)));
}

fn logitOf(opacity: f32) -> f32 {
  return log(opacity / (1.0 - opacity));
}

// The ellipsoid's three half axes, one standard deviation long.
fn axesOf(rotation: vec4f, logScales: vec3f) -> mat3x3f {
  let q = normalize(rotation);
  let scales = exp(logScales);
  return mat3x3f(turned(q, vec3f(scales.x, 0.0, 0.0)), turned(q, vec3f(0.0, scales.y, 0.0)), turned(q, vec3f(0.0, 0.0, scales.z)));
}

fn turned(unit: vec4f, v: vec3f) -> vec3f {
  return v + 2.0 * cross(unit.yzw, cross(unit.yzw, v) + unit.x * v);
}

// False for NaN and for anything whose square could overflow. It reads the bits, since compilers may assume no NaN.
fn isSound(value: vec4f) -> bool {
  return all((bitcast<vec4u>(value) & vec4u(0x7fffffffu)) < vec4u(bitcast<u32>(1e18f)));
}
