// Finds the extrema of the difference of Gaussians in one octave, and places each between pixels and levels (Lowe 2004).
import constants::BASE_SIGMA;
import super::pyramid::{pyramidOctaves, pyramidLevels, STEPS_PER_OCTAVE};

const BORDER = 5;
const MAX_MOVES = 4;
// A blob whose curvatures differ more than this lies on an edge, and slides along it from photo to photo.
const MAX_ELONGATION = 10.0;

struct Search {
  octave: i32,
  minContrast: f32,
}

struct Found {
  // It goes on counting when the list is full.
  count: atomic<u32>,
  keypoints: array<vec4f>,
}

@group(0) @binding(2) var<uniform> search: Search;
@group(0) @binding(3) var<storage, read_write> found: Found;

fn difference(at: vec3i) -> f32 {
  return textureLoad(pyramidLevels, at.xy, at.z + 1, 0).x - textureLoad(pyramidLevels, at.xy, at.z, 0).x;
}

fn isExtremum(at: vec3i, value: f32) -> bool {
  // Its own level comes first, where most pixels fail.
  for (var i = 1; i < 27; i++) {
    let neighbour = (vec3i(i, i / 3, i / 9) + 1) % 3 - 1;
    if sign(value) * (value - difference(at + neighbour)) <= 0.0 {
      return false;
    }
  }
  return true;
}

fn mixedCurvature(at: vec3i, a: vec3i, b: vec3i) -> f32 {
  return 0.25 * (difference(at + a + b) + difference(at - a - b) - difference(at + a - b) - difference(at - a + b));
}

fn isInside(pixel: vec2i, size: vec2i) -> bool {
  return all(pixel >= vec2i(BORDER)) && all(pixel < size - BORDER);
}

fn refine(start: vec3i, rectangle: vec4i) {
  let x = vec3i(1, 0, 0);
  let y = vec3i(0, 1, 0);
  let z = vec3i(0, 0, 1);
  var at = start;
  for (var moves = 0; moves < MAX_MOVES; moves++) {
    let value = difference(at);
    let after = vec3f(difference(at + x), difference(at + y), difference(at + z));
    let before = vec3f(difference(at - x), difference(at - y), difference(at - z));
    let slope = 0.5 * (after - before);
    let pure = after + before - 2.0 * value;
    let xy = mixedCurvature(at, x, y);
    let xz = mixedCurvature(at, x, z);
    let yz = mixedCurvature(at, y, z);
    let hessian = mat3x3f(pure.x, xy, xz, xy, pure.y, yz, xz, yz, pure.z);
    let adjugate = mat3x3f(cross(hessian[1], hessian[2]), cross(hessian[2], hessian[0]), cross(hessian[0], hessian[1]));
    let volume = dot(hessian[0], adjugate[0]);
    if abs(volume) < 1e-20 {
      return;
    }
    let offset = -(adjugate * slope) / volume;
    let hop = vec2i(offset.xy > vec2f(0.6)) - vec2i(offset.xy < vec2f(-0.6));
    if any(hop != vec2i(0)) {
      at += vec3i(hop, 0);
      if !isInside(at.xy - rectangle.xy, rectangle.zw) {
        return;
      }
      continue;
    }
    let contrast = abs(value + 0.5 * dot(slope, offset));
    let trace = pure.x + pure.y;
    let isRound = trace * trace * MAX_ELONGATION < (MAX_ELONGATION + 1.0) * (MAX_ELONGATION + 1.0) * adjugate[2].z;
    if contrast >= search.minContrast && isRound && abs(offset.z) < 1.0 {
      let sigma = f32(BASE_SIGMA) * exp2((f32(at.z) + offset.z) / f32(STEPS_PER_OCTAVE));
      let keypoint = vec3f(vec2f(at.xy - rectangle.xy) + offset.xy, sigma) * f32(1 << u32(search.octave));
      let slot = atomicAdd(&found.count, 1u);
      if slot < arrayLength(&found.keypoints) {
        found.keypoints[slot] = vec4f(keypoint, contrast);
      }
    }
    return;
  }
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let rectangle = pyramidOctaves.rectangles[search.octave];
  if !isInside(vec2i(id.xy), rectangle.zw) {
    return;
  }
  for (var level = 1; level <= STEPS_PER_OCTAVE; level++) {
    let at = vec3i(rectangle.xy + vec2i(id.xy), level);
    let value = difference(at);
    if abs(value) > 0.8 * search.minContrast && isExtremum(at, value) {
      refine(at, rectangle);
    }
  }
}
