// Each point is one triangle around a disc that faces the camera.
import super::fragment::Output;
import super::sections::isCutAway;
import super::vertex_shading::{covering, shadeVertex};
import super::vertices::{vertexPack, storedPosition};
import super::view::{SAMPLES_X, SAMPLES_Y, NOWHERE, clipPosition, displaced, eyePosition, highlighted, meanScale, sampleMask, slotOf, view};

const SMALLEST_RADIUS_PX = 1.0;
const LARGEST_RADIUS_PX = 4.0;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) offsetPx: vec2f,
  @location(1) @interpolate(flat) radiusPx: f32,
  @location(2) @interpolate(flat) color: vec4f,
}

@vertex
fn vertexMain(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  let vertex = index / 3u;
  let drawn = slotOf(instance, 0u);
  let placement = drawn.placement;
  let inEye = eyePosition(placement, storedPosition(vertex));
  if (drawn.isEmpty || isCutAway(inEye)) { return Varyings(NOWHERE, vec2f(0.0), 0.0, vec4f(0.0)); }
  let clip = clipPosition(inEye);
  let naturalPx = vertexPack.pointRadius * meanScale(placement) * view.lens.focalPx.y / max(clip.w, 1e-30);
  let radiusPx = clamp(naturalPx, SMALLEST_RADIUS_PX, LARGEST_RADIUS_PX);
  let corner = index % 3u;
  let offsetPx = radiusPx * vec2f(sqrt(3.0) * (f32(corner) - 1.0), select(1.0, -2.0, corner == 1u));
  // The first corner alone gives the flat colour.
  var color = vec4f(0.0);
  if (corner == 0u) { color = shadeVertex(vertex, placement, inEye); }
  color = vec4f(highlighted(color, drawn.highlight).rgb, color.a);
  return Varyings(displaced(clip, offsetPx, radiusPx), offsetPx, radiusPx, color);
}

@fragment
fn fragmentMain(in: Varyings) -> Output {
  let x = in.offsetPx.x + SAMPLES_X;
  let y = in.offsetPx.y + SAMPLES_Y;
  return covering(in.color, sampleMask(x * x + y * y <= vec4f(in.radiusPx * in.radiusPx)), in.clip);
}
