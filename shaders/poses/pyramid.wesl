// The scale space. A layer of the texture holds one level of blur of every octave, side by side.
import constants::{MAX_OCTAVES, BASE_SIGMA};

const STEPS_PER_OCTAVE = 3;
const TAU = 6.283185307;

struct Octaves {
  // The corner and the size of each.
  rectangles: array<vec4i, MAX_OCTAVES>,
  count: i32,
}

@group(0) @binding(0) var<uniform> pyramidOctaves: Octaves;
@group(0) @binding(1) var pyramidLevels: texture_2d_array<f32>;

// A keypoint in the level whose blur is nearest to its size, in that level's pixels.
struct Blob {
  rectangle: vec4i,
  layer: i32,
  centre: vec2f,
  sigma: f32,
}

// A keypoint is x, y and sigma in pixels of the first octave, and its contrast.
fn blobOf(keypoint: vec4f) -> Blob {
  let steps = i32(round(f32(STEPS_PER_OCTAVE) * log2(keypoint.z / f32(BASE_SIGMA))));
  let octave = clamp((steps - 1) / STEPS_PER_OCTAVE, 0, pyramidOctaves.count - 1);
  let scaled = keypoint.xyz / f32(1 << u32(octave));
  return Blob(pyramidOctaves.rectangles[octave], steps - STEPS_PER_OCTAVE * octave, scaled.xy, scaled.z);
}

fn levelAt(blob: Blob, pixel: vec2i) -> f32 {
  let inside = clamp(pixel, vec2i(0), blob.rectangle.zw - 1);
  return textureLoad(pyramidLevels, blob.rectangle.xy + inside, blob.layer, 0).x;
}

// From 0 to 1. WGSL leaves atan2 loose where x is zero.
fn turnOf(gradient: vec2f) -> f32 {
  return fract(atan2(gradient.y, select(gradient.x, 1e-12, abs(gradient.x) < 1e-12)) / TAU + 1.0);
}
