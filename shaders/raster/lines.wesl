// Each segment is two triangles: a strip of constant width on screen, or under ROUND the outline of a round cone.
import super::fragment::{ALL_SAMPLES, Output};
import super::sections::cutShare;
import super::vertex_shading::{covering, shadeStrand, shadeVertex};
import super::vertices::{indices, pieceOf, radii, storedPosition};
import super::view::{SAMPLES_X, SAMPLES_Y, NOWHERE, clipPosition, displaced, eyePosition, highlighted, meanScale, sampleMask, slotOf, view};

const WIDTH_PX = 1.5;
// A thinner strand would fall between the samples, and break into dots.
const SMALLEST_RADIUS_PX = 0.25;
const LARGEST_RADIUS_PX = 4096.0;

// A bit for each of the six corners: whether it is at the second end, and whether it is on the left.
const AT_SECOND_END = 0x32u;
const ON_LEFT = 0x2cu;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(perspective, centroid) color: vec4f,
  // From the first end, on screen.
  @if(ROUND) @location(1) @interpolate(linear) offsetPx: vec2f,
  // The way to the second end, and the radius at each.
  @if(ROUND) @location(2) @interpolate(flat) conePx: vec4f,
}

// How far from `start` towards `end` the segment comes out from behind the near plane, where z equals w.
fn hiddenShare(start: vec4f, end: vec4f) -> f32 {
  let behind = start.z - start.w;
  return select(0.0, behind / (behind + max(end.w - end.z, 0.0)), behind > 0.0);
}

fn onNearPlaneOrBeyond(clip: vec4f) -> vec4f {
  return vec4f(clip.xyz, max(clip.w, clip.z));
}

fn shadeEnd(vertex: u32, placement: u32, inEye: vec3f) -> vec4f {
  @if(ROUND) return shadeStrand(vertex, placement, inEye);
  @else return shadeVertex(vertex, placement, inEye);
}

@vertex
fn vertexMain(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  let corner = index % 6u;
  let end = (AT_SECOND_END >> corner) & 1u;
  let vertex = indices[index / 6u * 2u + end];
  let otherVertex = indices[index / 6u * 2u + 1u - end];
  var piece = 0u;
  // Curves are never joined, and have no binding to spare.
  @if(!ROUND) { piece = pieceOf(vertex); }
  let drawn = slotOf(instance, piece);
  let placement = drawn.placement;
  let inEye = eyePosition(placement, storedPosition(vertex));
  let otherInEye = eyePosition(placement, storedPosition(otherVertex));
  let own = clipPosition(inEye);
  let other = clipPosition(otherInEye);

  // An end behind the camera has no place on screen, so the segment is cut before it is widened.
  let hidden = max(hiddenShare(own, other), cutShare(inEye, otherInEye));
  let otherHidden = max(hiddenShare(other, own), cutShare(otherInEye, inEye));
  var out: Varyings;
  out.clip = NOWHERE;
  if (drawn.isEmpty || hidden + otherHidden >= 1.0) { return out; }
  let here = onNearPlaneOrBeyond(mix(own, other, hidden));
  let there = onNearPlaneOrBeyond(mix(other, own, otherHidden));
  out.color = shadeEnd(vertex, placement, inEye);
  if (hidden > 0.0) { out.color = mix(out.color, shadeEnd(otherVertex, placement, otherInEye), hidden); }
  out.color = vec4f(highlighted(out.color, drawn.highlight).rgb, out.color.a);

  let inwards = 1.0 - 2.0 * f32(end);
  let spanPx = (there.xy / there.w - here.xy / here.w) * view.sizePx * vec2f(0.5, -0.5) * inwards;
  let along = select(vec2f(1.0, 0.0), spanPx / length(spanPx), length(spanPx) > 1e-12);
  let across = (2.0 * f32((ON_LEFT >> corner) & 1u) - 1.0) * vec2f(along.y, -along.x);
  @if(ROUND) {
    let ends = vec2f(radii[vertex], radii[otherVertex]);
    let cutEnds = mix(ends, ends.yx, vec2f(hidden, otherHidden)) * meanScale(placement);
    let radiiPx = clamp(cutEnds * view.lens.focalPx.y / vec2f(here.w, there.w), vec2f(SMALLEST_RADIUS_PX), vec2f(LARGEST_RADIUS_PX));
    let outwardsPx = max(radiiPx.x, radiiPx.y) * (across - inwards * along);
    out.clip = displaced(here, outwardsPx, radiiPx.x);
    out.offsetPx = f32(end) * spanPx + outwardsPx;
    out.conePx = vec4f(spanPx, select(radiiPx, radiiPx.yx, end == 1u));
  }
  @else { out.clip = displaced(here, 0.5 * WIDTH_PX * across, WIDTH_PX); }
  return out;
}

@fragment
fn fragmentMain(in: Varyings) -> Output {
  @if(ROUND) {
    let span = in.conePx.xy;
    let x = in.offsetPx.x + SAMPLES_X;
    let y = in.offsetPx.y + SAMPLES_Y;
    let shares = saturate((x * span.x + y * span.y) / max(dot(span, span), 1e-12));
    let radiiPx = mix(vec4f(in.conePx.z), vec4f(in.conePx.w), shares);
    let offX = (x - shares * span.x) / radiiPx;
    let offY = (y - shares * span.y) / radiiPx;
    // A strand that is wide enough to show it darkens towards its outline.
    let aside = (in.offsetPx.x * span.y - in.offsetPx.y * span.x) / (max(length(span), 1e-6) * radiiPx.x);
    let rounding = 0.35 * saturate(radiiPx.x - 1.0) * (min(aside * aside, 1.0) - 0.2);
    let samples = sampleMask(offX * offX + offY * offY <= vec4f(1.0));
    return covering(vec4f(in.color.rgb * (1.0 - rounding), in.color.a), samples, in.clip);
  }
  @else { return covering(in.color, ALL_SAMPLES, in.clip); }
}
