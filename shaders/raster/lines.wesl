// Each segment is two triangles: a strip of constant width on screen.
import super::vertex_shading::{Output, covering, shadeVertex};
import super::vertices::{indices, storedPosition};
import super::view::{clipPosition, displaced, eyePosition, view};

const WIDTH_PX = 1.5;

// A bit for each of the six corners: whether it is at the second end, and whether it is on the left.
const AT_SECOND_END = 0x32u;
const ON_LEFT = 0x2cu;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(perspective, centroid) color: vec4f,
}

// How far from `start` towards `end` the segment comes out from behind the near plane, where z equals w.
fn hiddenShare(start: vec4f, end: vec4f) -> f32 {
  let behind = start.z - start.w;
  return select(0.0, behind / (behind + end.w - end.z), behind > 0.0);
}

fn onNearPlaneOrBeyond(clip: vec4f) -> vec4f {
  return vec4f(clip.xyz, max(clip.w, clip.z));
}

@vertex
fn vertexMain(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  let corner = index % 6u;
  let end = (AT_SECOND_END >> corner) & 1u;
  let vertex = indices[index / 6u * 2u + end];
  let otherVertex = indices[index / 6u * 2u + 1u - end];
  let inEye = eyePosition(instance, storedPosition(vertex));
  let otherInEye = eyePosition(instance, storedPosition(otherVertex));
  let own = clipPosition(inEye);
  let other = clipPosition(otherInEye);
  if (own.w <= own.z && other.w <= other.z) { return Varyings(vec4f(0.0, 0.0, -1.0, 1.0), vec4f(0.0)); }

  // An end behind the camera has no place on screen, so the segment is cut before it is widened.
  let hidden = hiddenShare(own, other);
  let here = onNearPlaneOrBeyond(mix(own, other, hidden));
  let there = onNearPlaneOrBeyond(mix(other, own, hiddenShare(other, own)));
  var color = shadeVertex(vertex, instance, inEye);
  if (hidden > 0.0) { color = mix(color, shadeVertex(otherVertex, instance, otherInEye), hidden); }

  let spanPx = (there.xy / there.w - here.xy / here.w) * view.sizePx * vec2f(0.5, -0.5) * (1.0 - 2.0 * f32(end));
  let along = spanPx / max(length(spanPx), 1e-12);
  let side = f32((ON_LEFT >> corner) & 1u) - 0.5;
  return Varyings(displaced(here, WIDTH_PX * side * vec2f(along.y, -along.x), WIDTH_PX), color);
}

@fragment
fn fragmentMain(in: Varyings) -> Output {
  return covering(in.color, 0xfu);
}
