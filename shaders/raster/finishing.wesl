// What the three passes of `engine/raster/finish.ts` share. They know the meshes only by their depth and their colour.
import package::frame::lens::{isOrthographic, viewDepthOf};
import super::view::{SAMPLES_X, SAMPLES_Y, pixelRay, view};

struct Finishing {
  toKey: vec3f,
  keyIrradiance: f32,
  // The point of the ground under the middle of the meshes, in eye space.
  groundMiddle: vec3f,
  // The tangent of the key light's angular radius.
  keySpread: f32,
  // Of the meshes' box, along x and z.
  halfFootprint: vec2f,
  sceneHeight: f32,
  // How much of the key light its shadow takes away.
  keyDepth: f32,
  // Of ambient occlusion, or 0 without it.
  radiusPx: f32,
  // The width of edge lines, or 0 without them.
  linePx: i32,
  hasShadows: u32,
  hasGround: u32,
  hasPool: u32,
}

@group(1) @binding(0) var<uniform> finishing: Finishing;
// Its alpha is the share of a sample's light that does not come from the panorama, and that the shade must leave alone.
@group(1) @binding(1) var drawnColor: texture_multisampled_2d<f32>;
@group(1) @binding(2) var drawnDepth: texture_depth_multisampled_2d;
// The shade has a texel for the first sample of every second pixel, across and down. It holds the share of the panorama's
// light that arrives there; the stored depth, which is 0 on the ground; and the surface's slope, as the pixel widths by
// which it comes nearer with each pixel across and down.
@group(1) @binding(3) var shadeIn: texture_2d<f32>;
@group(1) @binding(4) var shadeOut: texture_storage_2d<rgba32float, write>;

fn samplePx(pixel: vec2i, sample: u32) -> vec2f {
  var acrossOf = SAMPLES_X;
  var downOf = SAMPLES_Y;
  return vec2f(pixel) + 0.5 + vec2f(acrossOf[sample], downOf[sample]);
}

// 0 outside the picture.
fn drawnDepthAt(pixel: vec2i, sample: u32) -> f32 {
  if (any(vec2u(pixel) >= textureDimensions(drawnDepth))) { return 0.0; }
  return textureLoad(drawnDepth, pixel, sample);
}

// In eye space.
fn pointAt(px: vec2f, storedDepth: f32) -> vec3f {
  let ray = pixelRay(px);
  return ray.origin + ray.direction * viewDepthOf(view.lens, storedDepth);
}

// How much the stored depth changes over the length that one pixel covers there.
fn storedPerPixel(storedDepth: f32) -> f32 {
  return select(storedDepth, 1.0 / (view.lens.far - view.lens.near), isOrthographic(view.lens)) / view.lens.focalPx.y;
}

// How many pixel widths a sample lies off the plane of a texel of the shade. The stored depth of a plane is linear on screen.
fn offPlane(shade: vec4f, awayPx: vec2f, storedDepth: f32) -> f32 {
  if (shade.y == 0.0 || storedDepth == 0.0) { return select(1e4, 0.0, shade.y == storedDepth); }
  return abs((storedDepth - shade.y) / storedPerPixel(shade.y) - dot(shade.zw, awayPx));
}

struct GroundHit {
  inEye: vec3f,
  // From 0 under the meshes' box to 1 where the ground has faded away. It is also 1 for a ray that misses the ground's top.
  remoteness: f32,
}

// How far the ground shows beyond the meshes' box.
fn groundReach() -> f32 {
  return 1.3 * finishing.sceneHeight + 0.5 * length(finishing.halfFootprint);
}

fn groundAt(px: vec2f) -> GroundHit {
  let ray = pixelRay(px);
  let drop = finishing.groundMiddle.y - ray.origin.y;
  let isAbove = drop < 0.0 || isOrthographic(view.lens);
  if (finishing.hasGround == 0u || ray.direction.y > -1e-4 || !isAbove) { return GroundHit(vec3f(), 1.0); }
  let inEye = ray.origin + ray.direction * (drop / ray.direction.y);
  let beyond = max(abs(inEye.xz - finishing.groundMiddle.xz) - finishing.halfFootprint, vec2f(0.0));
  return GroundHit(inEye, min(length(beyond / groundReach()), 1.0));
}
