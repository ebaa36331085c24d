// Points and lines are a few pixels wide, so they are shaded once per vertex.
import super::lighting::{Surface, displayLit, displayUnlit};
import super::material::material;
import super::vertices::{linearColor, part, storedNormal};
import super::view::{eyeNormal, eyePosition, meanScale, unitOrZero};

// From light at the front to dark at the back, within greys that stand out from a dark and from a light background.
fn depthCue(instance: u32, inEye: vec3f) -> f32 {
  if (part.depthCue.w == 0.0) { return 1.0; }
  let beyondCenter = length(inEye) - length(eyePosition(instance, part.depthCue.xyz));
  let brightness = 0.6 - 0.35 * clamp(beyondCenter / (part.depthCue.w * meanScale(instance)), -1.0, 1.0);
  return brightness * brightness;
}

// The display colour, and alpha.
fn shadeVertex(vertex: u32, instance: u32, inEye: vec3f) -> vec4f {
  let base = material.baseColor * linearColor(vertex);
  let stored = storedNormal(vertex);
  if (material.unlit != 0u) { return vec4f(displayUnlit(base.rgb), base.a); }
  if (all(stored == vec3f(0.0))) {
    return vec4f(displayUnlit(base.rgb * depthCue(instance, inEye) + material.emissive), base.a);
  }
  let toEye = -unitOrZero(inEye);
  let normal = eyeNormal(instance, stored);
  let facing = select(normal, -normal, dot(normal, toEye) < 0.0);
  let surface = Surface(base.rgb, material.metallic, material.roughness, 1.0, material.emissive, facing);
  return vec4f(displayLit(surface, toEye), base.a);
}

struct Output {
  @location(0) color: vec4f,
  @builtin(sample_mask) samples: u32,
}

// Applies the material's alpha mode to a fragment that covers these samples.
fn covering(color: vec4f, samples: u32) -> Output {
  @if(BLEND) return Output(color, samples);
  @if(!BLEND) return Output(vec4f(color.rgb, 1.0), select(0u, samples, color.a >= material.alphaCutoff));
}
