// Finds creases and outlines in the depth. Each of a pixel's four samples is judged among the same samples of its
// neighbours, which anti-aliases the lines.
import super::finishing::{drawnDepthAt, finishing, storedPerPixel};

// In radians. The facets of a CAD file's curved faces meet at up to 0.35.
const CREASE = 0.55;
// A surface that steps by this many pixel widths more than it slopes has ended.
const LEAST_STEP_PX = 6.0;

// Whether a sample is the one nearest to an edge, among those before and after it in one direction.
fn crossesEdge(pixel: vec2i, sample: u32, along: vec2i, here: f32) -> bool {
  let others = vec4f(
    drawnDepthAt(pixel - 2 * along, sample), drawnDepthAt(pixel - along, sample),
    drawnDepthAt(pixel + along, sample), drawnDepthAt(pixel + 2 * along, sample),
  );
  let line = f32(finishing.linePx);
  // How much nearer the surface comes over each of the four steps, as a tangent.
  let rises = (vec4f(others.y, here, others.zw) - vec4f(others.xy, here, others.z)) / (line * storedPerPixel(here));
  let isStep = vec2(
    abs(rises.y) > LEAST_STEP_PX / line + 2.0 * min(abs(rises.x), abs(rises.z)),
    abs(rises.z) > LEAST_STEP_PX / line + 2.0 * min(abs(rises.y), abs(rises.w)),
  );
  // An outline belongs to the nearer surface.
  if (any(isStep)) { return (isStep.x && rises.y > 0.0) || (isStep.y && rises.z < 0.0); }
  // A crease between two samples shares its angle between them.
  let angles = atan(rises);
  let bends = abs(angles.yzw - angles.xyz);
  let beside = select(bends.xz, vec2f(0.0), abs(rises.xw) > LEAST_STEP_PX / line + 2.0 * abs(rises.yz));
  // A lone sample off its plane, as a sliver leaves it, bends the surface and bends it back.
  let lasts = abs(angles.w - angles.x) > 0.6 * CREASE;
  return lasts && bends.y >= max(beside.x, beside.y) && bends.y + max(beside.x, beside.y) > CREASE;
}

fn isOnEdge(pixel: vec2i, sample: u32, here: f32) -> bool {
  let line = finishing.linePx;
  return crossesEdge(pixel, sample, vec2i(line, 0), here) || crossesEdge(pixel, sample, vec2i(0, line), here);
}
