// Group 0: what one picture shares. "Eye space" has the world's axes and its origin at the camera, so that large world
// coordinates have cancelled, in doubles, before they get here.
import package::frame::lens::{Lens, isOrthographic, rayThrough};

// WebGPU's four sample positions, from the pixel's centre.
const SAMPLES_X = vec4f(-0.125, 0.375, -0.375, 0.125);
const SAMPLES_Y = vec4f(-0.375, -0.125, 0.125, 0.375);

struct View {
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
}

@group(0) @binding(0) var<uniform> view: View;
// The three rows of each drawn placement's affine matrix.
@group(0) @binding(1) var<storage, read> eyeFromPrimitives: array<mat3x4f>;

fn eyePosition(instance: u32, stored: vec3f) -> vec3f {
  return vec4f(stored, 1.0) * eyeFromPrimitives[instance];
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
fn eyeNormal(instance: u32, stored: vec3f) -> vec3f {
  let rows = unitRows(instance);
  let cofactors = mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
  return handedness(instance) * unitOrZero(stored * cofactors);
}

// -1 for a placement that mirrors, else 1.
fn handedness(instance: u32) -> f32 {
  return select(1.0, -1.0, determinant(unitRows(instance)) < 0.0);
}

// How much a placement enlarges, taken as the root mean square over its axes.
fn meanScale(instance: u32) -> f32 {
  let rows = eyeFromPrimitives[instance];
  return length(vec3f(length(rows[0].xyz), length(rows[1].xyz), length(rows[2].xyz))) / sqrt(3.0);
}

// The linear part without its overall scale, whose cube could leave the range of a float.
fn unitRows(instance: u32) -> mat3x3f {
  let rows = eyeFromPrimitives[instance];
  return mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz) * (1.0 / meanScale(instance));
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
