// Averages the shade over a block of 4 x 4 texels, in which every pattern of taps occurs once, but not across an edge.
import super::finishing::{groundAt, offPlane, samplePx, shadeIn, shadeOut};

// A texel that lies this many pixel widths off the middle one's plane does not count.
const TOLERANCE_PX = 10.0;
// Any texel at about the same depth counts a little, for those on an outline that are like none of their neighbours.
const LEAST_WEIGHT = 0.08;

fn facingOf(shade: vec4f) -> vec3f {
  return normalize(vec3f(shade.zw, 1.0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(shadeOut);
  if (any(id.xy >= size)) { return; }
  let middle = textureLoad(shadeIn, id.xy, 0);
  if (middle.y == 0.0 && groundAt(samplePx(2 * vec2i(id.xy), 0u)).remoteness >= 1.0) {
    textureStore(shadeOut, id.xy, middle);
    return;
  }
  let facing = facingOf(middle);
  var sums = vec2f(0.0);
  // Five texels a side with the outer ones halved, so that the block is centred.
  for (var i = 0; i < 25; i++) {
    let away = vec2i(i % 5, i / 5) - 2;
    let texel = vec2u(vec2i(id.xy) + away);
    if (any(texel >= size)) { continue; }
    let other = textureLoad(shadeIn, texel, 0);
    let box = select(vec2f(1.0), vec2f(0.5), abs(away) == vec2i(2));
    let onPlane = saturate(2.0 - 2.0 * offPlane(middle, 2.0 * vec2f(away), other.y) / TOLERANCE_PX);
    let alike = smoothstep(0.4, 0.8, dot(facing, facingOf(other)));
    let isNear = offPlane(vec4f(middle.xy, 0.0, 0.0), vec2f(0.0), other.y) < 2.0 * TOLERANCE_PX;
    sums += box.x * box.y * max(onPlane * alike, LEAST_WEIGHT * f32(isNear)) * vec2f(other.x, 1.0);
  }
  textureStore(shadeOut, id.xy, vec4f(sums.x / sums.y, middle.yzw));
}
