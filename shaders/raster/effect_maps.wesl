// Group 2, continued: the factors and textures of a material's effects. A pipeline has a condition for each texture, since
// all of them together would be more than a stage may bind.
import super::effects::{EffectFactors, EffectTexels, Effects, effectsOf, textureFrame};
import super::material::{TextureSlot, material, slotUv};

struct MaterialEffects {
  factors: EffectFactors,
  @align(16) specularSlot: TextureSlot,
  @align(16) specularColorSlot: TextureSlot,
  @align(16) sheenColorSlot: TextureSlot,
  @align(16) sheenRoughnessSlot: TextureSlot,
  @align(16) iridescenceSlot: TextureSlot,
  @align(16) iridescenceThicknessSlot: TextureSlot,
  @align(16) anisotropySlot: TextureSlot,
  @align(16) thicknessSlot: TextureSlot,
}

@group(2) @binding(13) var<uniform> materialEffects: MaterialEffects;
@group(2) @binding(14) var specularTexture: texture_2d<f32>;
@group(2) @binding(15) var specularSampler: sampler;
@group(2) @binding(16) var specularColorTexture: texture_2d<f32>;
@group(2) @binding(17) var specularColorSampler: sampler;
@group(2) @binding(18) var sheenColorTexture: texture_2d<f32>;
@group(2) @binding(19) var sheenColorSampler: sampler;
@group(2) @binding(20) var sheenRoughnessTexture: texture_2d<f32>;
@group(2) @binding(21) var sheenRoughnessSampler: sampler;
@group(2) @binding(22) var iridescenceTexture: texture_2d<f32>;
@group(2) @binding(23) var iridescenceSampler: sampler;
@group(2) @binding(24) var iridescenceThicknessTexture: texture_2d<f32>;
@group(2) @binding(25) var iridescenceThicknessSampler: sampler;
@group(2) @binding(26) var anisotropyTexture: texture_2d<f32>;
@group(2) @binding(27) var anisotropySampler: sampler;
@group(2) @binding(28) var thicknessTexture: texture_2d<f32>;
@group(2) @binding(29) var thicknessSampler: sampler;

fn mapTexel(slot: TextureSlot, image: texture_2d<f32>, filtering: sampler, uvs: vec4f) -> vec4f {
  return textureSample(image, filtering, slotUv(slot, uvs));
}

// `steps` are how the position changes across the pixel and down it.
fn effectsAt(normal: vec3f, steps: mat2x3f, uvs: vec4f) -> Effects {
  let white = vec4f(1.0);
  var texels = EffectTexels(white, white, white, white, white, white, white);
  @if(SPECULAR_MAP) {
    texels.specular = mapTexel(materialEffects.specularSlot, specularTexture, specularSampler, uvs);
  }
  @if(SPECULAR_COLOR_MAP) {
    texels.specularColor = mapTexel(materialEffects.specularColorSlot, specularColorTexture, specularColorSampler, uvs);
  }
  @if(SHEEN_COLOR_MAP) {
    texels.sheenColor = mapTexel(materialEffects.sheenColorSlot, sheenColorTexture, sheenColorSampler, uvs);
  }
  @if(SHEEN_ROUGHNESS_MAP) {
    texels.sheenRoughness = mapTexel(materialEffects.sheenRoughnessSlot, sheenRoughnessTexture, sheenRoughnessSampler, uvs);
  }
  @if(IRIDESCENCE_MAP) {
    texels.iridescence = mapTexel(materialEffects.iridescenceSlot, iridescenceTexture, iridescenceSampler, uvs);
  }
  @if(IRIDESCENCE_THICKNESS_MAP) {
    texels.iridescenceThickness = mapTexel(materialEffects.iridescenceThicknessSlot, iridescenceThicknessTexture, iridescenceThicknessSampler, uvs);
  }
  @if(ANISOTROPY_MAP) {
    texels.anisotropy = mapTexel(materialEffects.anisotropySlot, anisotropyTexture, anisotropySampler, uvs);
  }
  var frame: mat2x3f;
  @if(ANISOTROPY) {
    let uv = select(uvs.xy, uvs.zw, materialEffects.factors.grainUvSet == 1u);
    frame = textureFrame(normal, steps, mat2x2f(dpdx(uv), dpdy(uv)));
  }
  return effectsOf(materialEffects.factors, texels, material.ior, normal, frame);
}

// The share of a volume's thickness that lies under this place.
fn thicknessAt(uvs: vec4f) -> f32 {
  return mapTexel(materialEffects.thicknessSlot, thicknessTexture, thicknessSampler, uvs).g;
}
