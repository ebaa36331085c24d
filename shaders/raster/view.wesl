// Group 0: what one picture shares. "Eye space" has the world's axes and its origin at the camera, so that large world
// coordinates cancel before they meet a vertex.
import package::frame::lens::{Lens, isOrthographic, rayThrough};

// WebGPU's four sample positions, from the pixel's centre.
const SAMPLES_X = vec4f(-0.125, 0.375, -0.375, 0.125);
const SAMPLES_Y = vec4f(-0.375, -0.125, 0.125, 0.375);

struct View {
  // Where the camera is in the world, as the sum of two floats.
  eyeRounded: vec3f,
  eyeRest: vec3f,
  clipFromEye: mat4x4f,
  eyeFromView: mat3x3f,
  // Each gives the height over a plane, towards the side that it cuts away.
  sections: array<vec4f, 6>,
  lens: Lens,
  @align(16) sizePx: vec2f,
  // The cosine and the sine of the panorama's turn about +Y.
  panoramaTurn: vec2f,
  panoramaIntensity: f32,
  sectionCount: u32,
  lightCount: u32,
  // A factor, not stops.
  exposure: f32,
  // What `mesh_views.wesl` shows.
  meshView: u32,
}

@group(0) @binding(0) var<uniform> view: View;

// From a placed primitive to the world.
struct Transform {
  // The three rows of the affine matrix.
  rows: mat3x4f,
  // What rounding took from its translation.
  rest: vec3f,
}

@group(0) @binding(1) var<storage, read> transforms: array<Transform>;
// A draw call covers some pieces of a pack, and each of its instances has a row with a slot for each piece. An instance's
// own word says where the slot of the pack's first piece would be. `placement-tables.ts` writes both.
@group(0) @binding(12) var<storage, read> drawSlots: array<u32>;

struct Slot {
  // It holds nothing, or a hidden part.
  isEmpty: bool,
  // An index into `transforms`.
  placement: u32,
  // How much of the highlight's colour it takes.
  highlight: f32,
}

fn slotOf(drawInstance: u32, piece: u32) -> Slot {
  let word = drawSlots[drawSlots[drawInstance] + piece];
  return Slot(word == 0xffffffffu, word >> 1u, 0.5 * f32(word & 1u));
}

// A clip position outside every picture.
const NOWHERE = vec4f(0.0, 0.0, -1.0, 1.0);

// Of an opaque or a premultiplied colour in display space.
fn highlighted(color: vec4f, highlight: f32) -> vec4f {
  return mix(color, vec4f(0.2, 0.45, 1.0, 1.0), highlight);
}

fn eyePosition(placement: u32, stored: vec3f) -> vec3f {
  let rows = transforms[placement].rows;
  // The `max` changes no value. It stops a compiler from reordering the sum, which would round the rests away.
  let rounded = max(vec3f(rows[0].w, rows[1].w, rows[2].w) - view.eyeRounded, vec3f(-3.0e38));
  return vec4f(stored, 0.0) * rows + (rounded + (transforms[placement].rest - view.eyeRest));
}

fn clipPosition(inEye: vec3f) -> vec4f {
  return view.clipFromEye * vec4f(inEye, 1.0);
}

struct Ray {
  origin: vec3f,
  direction: vec3f,
}

// In eye space. The parameter along it is the view depth.
fn pixelRay(px: vec2f) -> Ray {
  let inView = rayThrough(view.lens, px);
  return Ray(view.eyeFromView * inView.origin, view.eyeFromView * inView.direction);
}

fn towardsEye(inEye: vec3f) -> vec3f {
  return -select(unitOrZero(inEye), view.eyeFromView[2], isOrthographic(view.lens));
}

fn inPanorama(direction: vec3f) -> vec3f {
  let turn = view.panoramaTurn;
  return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

// Of a triangle that covers the picture, at the depth of nothing.
fn coveringCorner(corner: u32) -> vec4f {
  return vec4f(4.0 * f32(corner & 1u) - 1.0, 2.0 * f32(corner & 2u) - 1.0, 0.0, 1.0);
}

fn sampleMask(covered: vec4<bool>) -> u32 {
  return dot(vec4u(covered), vec4u(1u, 2u, 4u, 8u));
}

// The cofactor matrix carries normals under any scale. It turns them inwards under a mirror, which `handedness` undoes.
fn eyeNormal(placement: u32, stored: vec3f) -> vec3f {
  let rows = unitRows(placement);
  let cofactors = mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
  return handedness(placement) * unitOrZero(stored * cofactors);
}

// -1 for a placement that mirrors, else 1.
fn handedness(placement: u32) -> f32 {
  return select(1.0, -1.0, determinant(unitRows(placement)) < 0.0);
}

// How much a placement enlarges, taken as the root mean square over its axes.
fn meanScale(placement: u32) -> f32 {
  let rows = transforms[placement].rows;
  return length(vec3f(length(rows[0].xyz), length(rows[1].xyz), length(rows[2].xyz))) / sqrt(3.0);
}

// The linear part without its overall scale, whose cube could leave the range of a float.
fn unitRows(placement: u32) -> mat3x3f {
  let rows = transforms[placement].rows;
  return mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz) * (1.0 / meanScale(placement));
}

// Unlike `normalize`, defined for zero and for lengths whose square would underflow.
fn unitOrZero(direction: vec3f) -> vec3f {
  let largest = max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
  return select(vec3f(0.0), normalize(direction / largest), largest > 1e-30);
}

// Moves a clip position across the screen, and towards the camera by as much as `liftPx` pixels measure at its depth.
// The lift keeps a line or a point whole where it lies on a slanted surface.
fn displaced(clip: vec4f, offsetPx: vec2f, liftPx: f32) -> vec4f {
  let perUnit = select(clip.z, 1.0 / (view.lens.far - view.lens.near), isOrthographic(view.lens));
  let depth = min(clip.z + perUnit * liftPx / view.lens.focalPx.y, max(clip.z, clip.w));
  return vec4f(clip.xy + offsetPx * vec2f(2.0, -2.0) / view.sizePx * clip.w, depth, clip.w);
}
