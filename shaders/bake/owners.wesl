// Gives each texel the triangle that covers it, or the nearest within a margin. Each triangle draws its box, and the depth
// test keeps the nearest, or of equally near ones the first.
import super::atlas::{atlasSide, flatCornersOf, nearestWeights};

// In texels: as far as a bilinear filter reads beyond a chart.
const MARGIN = 1.5;

struct BoxCorner {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) triangle: u32,
  @location(1) @interpolate(flat) a: vec2f,
  @location(2) @interpolate(flat) b: vec2f,
  @location(3) @interpolate(flat) c: vec2f,
}

struct Owner {
  // The triangle plus one.
  @location(0) number: u32,
  @builtin(frag_depth) gap: f32,
}

@vertex
fn vertexMain(@builtin(vertex_index) index: u32) -> BoxCorner {
  let corners = flatCornersOf(index / 6u);
  let low = min(corners[0], min(corners[1], corners[2])) - MARGIN;
  let high = max(corners[0], max(corners[1], corners[2])) + MARGIN;
  // A bit for each of the six vertices of two triangles.
  let isHigh = ((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u)) != vec2u();
  let share = select(low, high, isHigh) / f32(atlasSide);
  return BoxCorner(vec4f(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0), index / 6u, corners[0], corners[1], corners[2]);
}

@fragment
fn fragmentMain(box: BoxCorner) -> Owner {
  return Owner(box.triangle + 1u, min(1.0, nearestWeights(mat3x2f(box.a, box.b, box.c), box.position.xy).w / (MARGIN * MARGIN)));
}
