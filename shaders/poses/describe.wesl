// SIFT's 4 x 4 histograms of 8 directions. A thread gathers one histogram, so it needs no atomics and no barrier.
import super::pyramid::{Blob, blobOf, levelAt, turnOf, TAU};

const CELL_SIGMAS = 3.0;
// A histogram reaches to the middle of its neighbours, and has this many gradients across.
const SAMPLES = 8;

@group(0) @binding(2) var<storage, read> keypoints: array<vec4f>;
// Two for each keypoint.
@group(0) @binding(3) var<storage, read> directions: array<f32>;
@group(0) @binding(4) var<storage, read_write> histograms: array<vec4f>;

fn levelBetween(blob: Blob, place: vec2f) -> f32 {
  let corner = vec2i(floor(place));
  let share = place - floor(place);
  let upper = mix(levelAt(blob, corner), levelAt(blob, corner + vec2i(1, 0)), share.x);
  let lower = mix(levelAt(blob, corner + vec2i(0, 1)), levelAt(blob, corner + vec2i(1, 1)), share.x);
  return mix(upper, lower, share.y);
}

fn binShares(bin: f32, bins: vec4f) -> vec4f {
  let apart = abs(bins - bin);
  return max(1.0 - min(apart, 8.0 - apart), vec4f(0.0));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let feature = id.x / 16u;
  if feature / 2u >= arrayLength(&keypoints) || directions[feature] < 0.0 {
    return;
  }
  let blob = blobOf(keypoints[feature / 2u]);
  // Sines are exact enough only between -pi and pi.
  let angle = TAU * (directions[feature] - 0.5);
  let along = -CELL_SIGMAS * blob.sigma * vec2f(cos(angle), sin(angle));
  let pixelsFromCells = mat2x2f(along, vec2f(-along.y, along.x));
  let cell = vec2f(f32(id.x % 4u), f32(id.x / 4u % 4u)) - 1.5;
  let spacing = 2.0 / f32(SAMPLES);

  var low = vec4f(0.0);
  var high = vec4f(0.0);
  var rowAbove: array<f32, SAMPLES + 1>;
  for (var y = 0; y <= SAMPLES; y++) {
    var left = vec2f(0.0);
    for (var x = 0; x <= SAMPLES; x++) {
      let corner = spacing * vec2f(f32(x), f32(y)) - 1.0;
      let right = vec2f(rowAbove[x], levelBetween(blob, blob.centre + pixelsFromCells * (cell + corner)));
      rowAbove[x] = right.y;
      if x > 0 && y > 0 {
        let gradient = vec2f(right.x + right.y - left.x - left.y, left.y + right.y - left.x - right.x);
        let inCell = corner - 0.5 * spacing;
        let tent = 1.0 - abs(inCell);
        let vote = length(gradient) * tent.x * tent.y * exp(-dot(cell + inCell, cell + inCell) / 8.0);
        let bin = 8.0 * turnOf(gradient);
        low += vote * binShares(bin, vec4f(0.0, 1.0, 2.0, 3.0));
        high += vote * binShares(bin, vec4f(4.0, 5.0, 6.0, 7.0));
      }
      left = right;
    }
  }
  histograms[2u * id.x] = low;
  histograms[2u * id.x + 1u] = high;
}
