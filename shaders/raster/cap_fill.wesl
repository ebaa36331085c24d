// Hatches a body's cut, where the stencil found it. The blend constant gives the colour.
import super::sections::passageOf;
import super::view::{SAMPLES_X, SAMPLES_Y, coveringCorner, pixelRay, view};

const HATCH_SPACING_PX = 9.0;
const HATCH_DEPTH = 0.22;

struct Varyings {
  @builtin(position) clip: vec4f,
  // Twice the section's index, plus 1 for hatching that leans the other way.
  @location(0) @interpolate(flat) style: u32,
}

@vertex
fn vertexMain(@builtin(vertex_index) corner: u32, @builtin(instance_index) style: u32) -> Varyings {
  return Varyings(coveringCorner(corner), style);
}

@fragment
fn fragmentMain(in: Varyings, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
  let samplePx = floor(in.clip.xy) + 0.5 + vec2f(SAMPLES_X[sample], SAMPLES_Y[sample]);
  if (passageOf(pixelRay(samplePx)).section != in.style / 2u) { return vec4f(0.0); }
  let px = samplePx - view.lens.principalPx;
  let phase = (px.x + px.y * select(1.0, -1.0, in.style % 2u == 1u)) / HATCH_SPACING_PX;
  let ink = saturate(1.25 - HATCH_SPACING_PX * abs(fract(phase) - 0.5));
  return vec4f(vec3f(1.0 - HATCH_DEPTH * ink), 1.0);
}
