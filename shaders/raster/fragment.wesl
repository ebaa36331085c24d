// What the fragments of surfaces and lines hand on. Under PEEL, they keep only the samples that lie in front of
// the solid surfaces and behind the layer that was peeled before.
import super::view::{SAMPLES_X, SAMPLES_Y, sampleMask};

const ALL_SAMPLES = 0xfu;

@group(0) @binding(7) var solidDepth: texture_depth_multisampled_2d;
@group(0) @binding(8) var peeledDepth: texture_depth_multisampled_2d;

struct Output {
  // Premultiplied.
  @location(0) color: vec4f,
  @if(PARTIAL) @builtin(sample_mask) samples: u32,
  // That of the pixel's centre for all its samples, so that the next pass finds the very same number.
  @if(PEEL) @builtin(frag_depth) depth: f32,
}

fn depthsAt(depths: texture_depth_multisampled_2d, pixel: vec2u) -> vec4f {
  return vec4f(
    textureLoad(depths, pixel, 0), textureLoad(depths, pixel, 1), textureLoad(depths, pixel, 2), textureLoad(depths, pixel, 3)
  );
}

fn peelingDepth(position: vec4f) -> f32 {
  return clamp(position.z, 1e-30, 0.9999999);
}

fn unpeeledSamples(position: vec4f) -> u32 {
  // A decal in the plane of a wall must pass.
  let lift = 1e-6 * position.z + 0.05 * fwidth(position.z);
  let own = position.z + lift + dpdx(position.z) * SAMPLES_X + dpdy(position.z) * SAMPLES_Y;
  let pixel = vec2u(position.xy);
  return sampleMask((own >= depthsAt(solidDepth, pixel)) & (vec4f(peelingDepth(position)) < depthsAt(peeledDepth, pixel)));
}

fn outputOf(color: vec4f, samples: u32, position: vec4f) -> Output {
  var out: Output;
  out.color = color;
  @if(PARTIAL) { out.samples = samples; }
  @if(PEEL) {
    out.depth = peelingDepth(position);
    out.samples &= unpeeledSamples(position) * u32(color.a > 0.5 / 255.0);
  }
  return out;
}
