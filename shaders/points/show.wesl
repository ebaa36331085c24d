// Puts the scattered points into the meshes' picture, at their depths, with eye-dome lighting (Boucheny 2009).
import package::frame::lens::{isOrthographic, viewDepthOf};
import package::raster::view::{coveringCorner, view};
import super::pixels::{EYE_DOME, samplesIn};

@group(0) @binding(20) var<storage, read> scatteredDepths: array<f32>;
@group(0) @binding(21) var<storage, read> scatteredPaints: array<u32>;

const REACH_PX = 2;
// A step in depth counts by how many pixels wide it would look from the side, up to this many.
const DEEPEST_STEP_PX = 16.0;
const STRENGTH = 0.05;

struct Shown {
  @location(0) color: vec4f,
  @builtin(frag_depth) depth: f32,
  @builtin(sample_mask) samples: u32,
}

@vertex
fn vertexMain(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return coveringCorner(corner);
}

fn indexOfPixel(pixel: vec2i) -> i32 {
  let within = clamp(pixel, vec2i(0), vec2i(view.sizePx) - 1);
  return within.y * i32(view.sizePx.x) + within.x;
}

// A point is the darker, the farther it lies behind the points around it.
fn eyeDomeLight(pixel: vec2i, stored: f32) -> f32 {
  let own = viewDepthOf(view.lens, stored);
  let pxPerUnit = view.lens.focalPx.y / select(own, 1.0, isOrthographic(view.lens));
  var behindPx = 0.0;
  for (var i = 0; i < 4; i++) {
    let offset = select(vec2i(0, 1), vec2i(1, 0), i < 2) * select(REACH_PX, -REACH_PX, i % 2 == 0);
    let other = scatteredDepths[indexOfPixel(pixel + offset)];
    if (other > stored) { behindPx += min((own - viewDepthOf(view.lens, other)) * pxPerUnit, DEEPEST_STEP_PX); }
  }
  return exp(-STRENGTH * behindPx);
}

@fragment
fn fragmentMain(@builtin(position) position: vec4f) -> Shown {
  let pixel = vec2i(position.xy);
  let depth = scatteredDepths[indexOfPixel(pixel)];
  if (depth == 0.0) { discard; }
  let paint = scatteredPaints[indexOfPixel(pixel)];
  var color = unpack4x8unorm(paint).rgb;
  if ((paint & EYE_DOME) != 0u) { color *= eyeDomeLight(pixel, depth); }
  return Shown(vec4f(color, 1.0), depth, (1u << samplesIn(paint)) - 1u);
}
