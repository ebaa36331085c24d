// Points and lines are a few pixels wide, so they are shaded once per vertex.
import super::fragment::{Output, outputOf};
import super::lighting::{displayLit, displayUnlit};
import super::material::{material, materialSurface};
import super::vertices::{linearColor, vertexPack, storedNormal, strandWords};
import super::view::{eyeNormal, eyePosition, meanScale, towardsEye, unitOrZero, unitRows};

// From light at the front to dark at the back, within greys that stand out from a dark and from a light background.
fn depthCue(placement: u32, inEye: vec3f) -> f32 {
  if (vertexPack.depthCue.w == 0.0) { return 1.0; }
  let beyondCenter = length(inEye) - length(eyePosition(placement, vertexPack.depthCue.xyz));
  let brightness = 0.6 - 0.35 * clamp(beyondCenter / (vertexPack.depthCue.w * meanScale(placement)), -1.0, 1.0);
  return brightness * brightness;
}

// The display colour, and alpha.
fn shadeVertex(vertex: u32, placement: u32, inEye: vec3f) -> vec4f {
  return shadeColor(material.baseColor * linearColor(vertex), depthCue(placement, inEye), vertex, placement, inEye);
}

// As `shadeVertex`, with another base colour. `cue` darkens a vertex that has no normal.
fn shadeColor(base: vec4f, cue: f32, vertex: u32, placement: u32, inEye: vec3f) -> vec4f {
  let stored = storedNormal(vertex);
  if (material.unlit != 0u) { return vec4f(displayUnlit(base.rgb), base.a); }
  if (all(stored == vec3f(0.0))) {
    return vec4f(displayUnlit(base.rgb * cue + material.emissive), base.a);
  }
  let normal = eyeNormal(placement, stored);
  let facing = select(normal, -normal, dot(normal, towardsEye(inEye)) < 0.0);
  return vec4f(displayLit(materialSurface(base.rgb, facing), inEye), base.a);
}

// Each strand is lit as one line along its cylinder, and no two take the same. Together they show the whole cylinder's
// light, with the highlight that runs across hair.
fn shadeStrand(vertex: u32, placement: u32, inEye: vec3f) -> vec4f {
  let base = material.baseColor * linearColor(vertex);
  if (material.unlit != 0u) { return vec4f(displayUnlit(base.rgb), base.a); }
  let strand = unpack4x8snorm(strandWords[vertex].x);
  let tangent = unitOrZero(strand.xyz * unitRows(placement));
  let toEye = towardsEye(inEye);
  let aside = unitOrZero(cross(tangent, toEye));
  let normal = unitOrZero(strand.w * aside + sqrt(1.0 - strand.w * strand.w) * cross(aside, tangent) + 1e-3 * toEye);
  var surface = materialSurface(base.rgb, normal);
  surface.occlusion = bitcast<f32>(strandWords[vertex].y);
  return vec4f(displayLit(surface, inEye), base.a);
}

// Applies the material's alpha mode to a fragment that covers these samples.
fn covering(color: vec4f, samples: u32, position: vec4f) -> Output {
  @if(BLEND) return outputOf(vec4f(color.rgb, 1.0) * saturate(color.a), samples, position);
  @else return outputOf(vec4f(color.rgb, 1.0), select(0u, samples, color.a >= material.alphaCutoff), position);
}
