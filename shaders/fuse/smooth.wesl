// Takes the noise out of a view's depths, which jump from splat to splat. Neighbours count in opposite pairs, and only
// where those lie in line with the pixel, so slopes and outlines stay where they are.
import super::views::View;

const REACH = 1;
// In the lengths that a pixel covers.
const TOLERANCE = 6.0;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> peaks: array<f32>;
@group(0) @binding(2) var<storage, read_write> smoothed: array<f32>;

fn peakAt(pixel: vec2i) -> f32 {
  let inside = vec2u(clamp(pixel, vec2i(), vec2i(view.size) - 1));
  return peaks[inside.y * view.size.x + inside.x];
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= view.size) {
    return;
  }
  let own = peakAt(vec2i(id.xy));
  var sum = vec2f(own, 1.0);
  let side = 2 * REACH + 1;
  for (var i = 0; i < side * side / 2; i++) {
    let offset = vec2i(i % side, i / side) - REACH;
    let pair = vec2f(peakAt(vec2i(id.xy) + offset), peakAt(vec2i(id.xy) - offset));
    let isInLine = abs(0.5 * (pair.x + pair.y) - own) * view.focalPx.x < TOLERANCE * own && all(pair > vec2f());
    sum += select(vec2f(), vec2f(pair.x + pair.y, 2.0), isInLine);
  }
  smoothed[id.y * view.size.x + id.x] = sum.x / sum.y;
}
