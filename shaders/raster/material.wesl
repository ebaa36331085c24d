// Group 2: one material.
import super::lighting::{Surface, plainSurface};

struct TextureSlot {
  // Takes (u, v, 1) of the chosen set to the place that is read.
  transform: mat3x2f,
  uvSet: u32,
  present: u32,
}

struct Material {
  baseColor: vec4f,
  emissive: vec3f,
  metallic: f32,
  roughness: f32,
  normalScale: f32,
  occlusionStrength: f32,
  // Alpha below this is cut away in the passes that write depth. Zero for an opaque material.
  alphaCutoff: f32,
  unlit: u32,
  // Whether alpha is coverage, and not only a cut.
  blends: u32,
  reflectance: f32,
  transmission: f32,
  // The exponents of what a volume absorbs on the way through it, where it is placed at a scale of 1 in the world.
  opticalDepth: vec3f,
  clearcoat: f32,
  clearcoatRoughness: f32,
  ior: f32,
  @align(16) baseColorSlot: TextureSlot,
  @align(16) metallicRoughnessSlot: TextureSlot,
  @align(16) normalSlot: TextureSlot,
  @align(16) occlusionSlot: TextureSlot,
  @align(16) emissiveSlot: TextureSlot,
  @align(16) transmissionSlot: TextureSlot,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var baseColorTexture: texture_2d<f32>;
@group(2) @binding(2) var baseColorSampler: sampler;
@group(2) @binding(3) var metallicRoughnessTexture: texture_2d<f32>;
@group(2) @binding(4) var metallicRoughnessSampler: sampler;
@group(2) @binding(5) var normalTexture: texture_2d<f32>;
@group(2) @binding(6) var normalSampler: sampler;
@group(2) @binding(7) var occlusionTexture: texture_2d<f32>;
@group(2) @binding(8) var occlusionSampler: sampler;
@group(2) @binding(9) var emissiveTexture: texture_2d<f32>;
@group(2) @binding(10) var emissiveSampler: sampler;
@group(2) @binding(11) var transmissionTexture: texture_2d<f32>;
@group(2) @binding(12) var transmissionSampler: sampler;

// From the factors alone, and without transmission.
fn materialSurface(color: vec3f, normal: vec3f) -> Surface {
  var surface = plainSurface(color, material.metallic, material.roughness, normal);
  surface.emissive = material.emissive;
  surface.reflectance = material.reflectance;
  surface.clearcoat = material.clearcoat;
  surface.clearcoatRoughness = material.clearcoatRoughness;
  return surface;
}

fn slotUv(slot: TextureSlot, uvs: vec4f) -> vec2f {
  return slot.transform * vec3f(select(uvs.xy, uvs.zw, slot.uvSet == 1u), 1.0);
}

// White, which changes no factor, where the material has no such texture.
fn slotTexel(slot: TextureSlot, image: texture_2d<f32>, filtering: sampler, uvs: vec4f) -> vec4f {
  if (slot.present == 0u) { return vec4f(1.0); }
  return textureSample(image, filtering, slotUv(slot, uvs));
}
