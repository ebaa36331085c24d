// Lights the filled cuts. A ray meets its cap as it enters what the sections keep, so nothing can hide one.
import package::frame::lens::{isInDepthRange, storedDepthOf};
import super::display::linearFromSrgb;
import super::lighting::{displayOpaque, plainSurface};
import super::sections::passageOf;
import super::view::{SAMPLES_X, SAMPLES_Y, coveringCorner, pixelRay, view};

const ROUGHNESS = 0.8;

@group(0) @binding(11) var capColors: texture_multisampled_2d<f32>;

struct Output {
  @location(0) color: vec4f,
  @builtin(sample_mask) samples: u32,
  @builtin(frag_depth) depth: f32,
}

@vertex
fn vertexMain(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return coveringCorner(corner);
}

@fragment
fn fragmentMain(@builtin(position) position: vec4f) -> Output {
  var sum = vec4f(0.0);
  var samples = 0u;
  for (var i = 0u; i < 4u; i++) {
    let filled = textureLoad(capColors, vec2u(position.xy), i);
    if (filled.a == 0.0) { continue; }
    let passage = passageOf(pixelRay(position.xy + vec2f(SAMPLES_X[i], SAMPLES_Y[i])));
    if (passage.enters > passage.leaves) { continue; }
    sum += filled;
    samples |= 1u << i;
  }
  let ray = pixelRay(position.xy);
  let passage = passageOf(ray);
  if (samples == 0u || !isInDepthRange(view.lens, passage.enters)) { return Output(); }
  let surface = plainSurface(linearFromSrgb(sum.rgb / sum.a), 0.0, ROUGHNESS, view.sections[passage.section].xyz);
  let color = displayOpaque(surface, ray.origin + passage.enters * ray.direction);
  return Output(color, samples, storedDepthOf(view.lens, passage.enters));
}
