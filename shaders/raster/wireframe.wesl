// Draws the triangles a second time, and inks each pixel by its distance from their edges. Unlike line primitives, this
// lies exactly on the surface, and it knows each triangle's size on screen.
import super::fragment::{Output, outputOf};
import super::sections::keptSamples;
import super::vertices::{indices, pieceOf, storedPosition};
import super::view::{NOWHERE, clipPosition, eyePosition, slotOf};

const INK = vec3f(0.03, 0.13, 0.32);
const HALF_WIDTH_PX = 0.5;

struct Varyings {
  @builtin(position) @invariant clip: vec4f,
  @location(0) barycentric: vec3f,
  @location(1) inEye: vec3f,
}

@vertex
fn vertexMain(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Varyings {
  let vertex = indices[corner];
  let drawn = slotOf(instance, pieceOf(vertex));
  if (drawn.isEmpty) { return Varyings(NOWHERE, vec3f(), vec3f()); }
  let inEye = eyePosition(drawn.placement, storedPosition(vertex));
  return Varyings(clipPosition(inEye), vec3f(vec3u(corner % 3u) == vec3u(0u, 1u, 2u)), inEye);
}

@fragment
fn fragmentMain(in: Varyings) -> Output {
  let acrossX = dpdx(in.barycentric);
  let acrossY = dpdy(in.barycentric);
  let perPx = max(sqrt(acrossX * acrossX + acrossY * acrossY), vec3f(1e-12));
  let distancesPx = abs(in.barycentric) / perPx;
  let coverage = saturate(HALF_WIDTH_PX + 0.5 - min(distancesPx.x, min(distancesPx.y, distancesPx.z)));
  // Where triangles shrink to the width of their edges, ink would hide the shading; there it thins to a tint.
  let inradiusPx = 1.0 / (perPx.x + perPx.y + perPx.z);
  let alpha = coverage * mix(0.3, 0.9, smoothstep(0.3, 3.0, inradiusPx));
  return outputOf(alpha * vec4f(INK, 1.0), keptSamples(in.inEye), in.clip);
}
