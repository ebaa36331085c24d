// Gives each keypoint the one or two directions in which the gradients around it mostly point.
import super::pyramid::{blobOf, levelAt, turnOf};

const BINS = 36;
const WINDOW_SIGMAS = 1.5;
const SECOND_PEAK_SHARE = 0.8;

@group(0) @binding(2) var<storage, read> keypoints: array<vec4f>;
// In turns from 0 to 1, or -1 for none.
@group(0) @binding(3) var<storage, read_write> directions: array<vec2f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&keypoints) {
    return;
  }
  let blob = blobOf(keypoints[id.x]);
  let spread = WINDOW_SIGMAS * blob.sigma;
  let reach = i32(3.0 * spread);
  var votes: array<f32, BINS>;
  for (var y = -reach; y <= reach; y++) {
    for (var x = -reach; x <= reach; x++) {
      let pixel = vec2i(round(blob.centre)) + vec2i(x, y);
      let away = (vec2f(pixel) - blob.centre) / spread;
      if dot(away, away) > 9.0 {
        continue;
      }
      let gradient = vec2f(
        levelAt(blob, pixel + vec2i(1, 0)) - levelAt(blob, pixel - vec2i(1, 0)),
        levelAt(blob, pixel + vec2i(0, 1)) - levelAt(blob, pixel - vec2i(0, 1)),
      );
      let vote = length(gradient) * exp(-0.5 * dot(away, away));
      let bin = turnOf(gradient) * f32(BINS);
      votes[i32(bin) % BINS] += vote * (1.0 - fract(bin));
      votes[(i32(bin) + 1) % BINS] += vote * fract(bin);
    }
  }
  for (var smoothing = 0; smoothing < 4; smoothing++) {
    let first = votes[0];
    var before = votes[BINS - 1];
    for (var bin = 0; bin < BINS; bin++) {
      let here = votes[bin];
      votes[bin] = (before + here + select(votes[(bin + 1) % BINS], first, bin == BINS - 1)) / 3.0;
      before = here;
    }
  }
  var heights = vec2f(0.0);
  var turns = vec2f(-1.0);
  for (var bin = 0; bin < BINS; bin++) {
    let before = votes[(bin + BINS - 1) % BINS];
    let here = votes[bin];
    let after = votes[(bin + 1) % BINS];
    if here > before && here >= after && here > heights.y {
      let turn = fract((f32(bin) + 0.5 * (before - after) / (before + after - 2.0 * here)) / f32(BINS) + 1.0);
      turns = select(vec2f(turns.x, turn), vec2f(turn, turns.x), here > heights.x);
      heights = vec2f(max(here, heights.x), min(here, heights.x));
    }
  }
  directions[id.x] = vec2f(turns.x, select(-1.0, turns.y, heights.y >= SECOND_PEAK_SHARE * heights.x));
}
