// A splat on the screen, and the geometry that the stages after projection share.

const TILE_PX = 16u;
const MIN_ALPHA = 1.0 / 255.0;

// The falloff at an offset (x, y) from the centre is 2^-(u^2 + v^2), with u = ux x + uy y and v = vy y. That is the
// Cholesky factor of the conic: cheaper to evaluate, and a long thin splat does not lose its digits to cancellation.
struct Footprint {
  // The centre in pixels, then ux and uy.
  centerAndU: vec4f,
  // The bits of vy; red and green; blue and opacity; and `packTiles`.
  rest: vec4u,
}

// The part of the picture that one run of the stages draws, in tiles. At most 256 a side.
struct Region {
  first: vec2u,
  size: vec2u,
}

// The first and last tile that a splat may reach, counted from the region's corner.
struct TileSpan {
  first: vec2u,
  last: vec2u,
}

fn packTiles(span: TileSpan) -> u32 {
  return span.first.x | (span.first.y << 8u) | (span.last.x << 16u) | (span.last.y << 24u);
}

fn tileSpanOf(footprint: Footprint) -> TileSpan {
  let bytes = (vec4u(footprint.rest.w) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
  return TileSpan(bytes.xy, bytes.zw);
}

fn colorOf(footprint: Footprint) -> vec4f {
  return vec4f(unpack2x16float(footprint.rest.y), unpack2x16float(footprint.rest.z));
}

// The ellipse within which a splat's alpha is at least MIN_ALPHA.
struct Outline {
  center: vec2f,
  u: vec2f,
  vy: f32,
  // u^2 + v^2 on the ellipse, with a margin for rounding.
  level: f32,
  // Along a row the falloff is least at x = slopes.x y, and along a column at y = slopes.y x.
  slopes: vec2f,
}

fn outlineLevel(opacity: f32) -> f32 {
  return log2(opacity / MIN_ALPHA) + 0.01;
}

fn outlineOf(footprint: Footprint) -> Outline {
  let u = footprint.centerAndU.zw;
  let vy = bitcast<f32>(footprint.rest.x);
  let slopes = vec2f(-u.y / u.x, -u.x * u.y / (u.y * u.y + vy * vy));
  return Outline(footprint.centerAndU.xy, u, vy, outlineLevel(colorOf(footprint).a), slopes);
}

// Whether the ellipse meets a box, given from its centre. The falloff's minimum there is on an edge facing the centre.
fn touchesBox(outline: Outline, low: vec2f, high: vec2f) -> bool {
  let nearest = clamp(vec2f(0.0), low, high);
  let best = clamp(outline.slopes * nearest.yx, low, high);
  let x = vec2f(best.x, nearest.x);
  let y = vec2f(nearest.y, best.y);
  let u = outline.u.x * x + outline.u.y * y;
  let v = outline.vy * y;
  let falloff = u * u + v * v;
  return min(falloff.x, falloff.y) <= outline.level;
}

// Whether the ellipse meets the square of these pixels' centres.
fn touchesSquare(outline: Outline, cornerPx: vec2f, sidePx: f32) -> bool {
  let low = cornerPx + 0.5 - outline.center;
  return touchesBox(outline, low, low + (sidePx - 1.0));
}
