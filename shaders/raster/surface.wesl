// Triangles. TEXTURED reads the material's textures; MASK cuts by alpha, and CUT by the section planes; BLEND hands alpha
// to the blender. EFFECTS adds those of `effects.wesl`, and VOLUME tints glass by its thickness. MESH_VIEW shows one of
// `mesh_views.wesl` in place of the material.
import super::effect_maps::{effectsAt, thicknessAt};
import super::effects::textureFrame;
import super::fragment::{ALL_SAMPLES, Output, outputOf, unpeeledSamples};
import super::lighting::{displayClear, displayOpaque, displayUnlit};
import super::material::{
  material, slotTexel, slotUv, baseColorTexture, baseColorSampler, metallicRoughnessTexture, metallicRoughnessSampler,
  normalTexture, normalSampler, occlusionTexture, occlusionSampler, emissiveTexture, emissiveSampler,
  transmissionTexture, transmissionSampler, materialSurface
};
import super::mesh_views::displayMeshView;
import super::sections::keptSamples;
import super::vertices::{linearColor, pieceOf, storedNormal, storedPosition, storedUvs};
import super::view::{NOWHERE, clipPosition, eyeNormal, eyePosition, highlighted, meanScale, slotOf, towardsEye, unitOrZero};

struct Varyings {
  // Invariant, because later passes over the same triangles compare against this depth.
  @builtin(position) @invariant clip: vec4f,
  @location(0) inEye: vec3f,
  // At the centroid, since a pixel's centre may lie far outside a sliver that covers one of its samples.
  @location(1) @interpolate(perspective, centroid) normal: vec3f,
  @location(2) @interpolate(perspective, centroid) color: vec4f,
  @if(TEXTURED || EFFECTS || THICKNESS_MAP || MESH_VIEW) @location(3) uvs: vec4f,
  @if(VOLUME) @location(4) @interpolate(flat) scale: f32,
  @location(5) @interpolate(flat) highlight: f32,
}

@vertex
fn vertexMain(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
  var out: Varyings;
  out.clip = NOWHERE;
  let drawn = slotOf(instance, pieceOf(vertex));
  if (drawn.isEmpty) { return out; }
  let placement = drawn.placement;
  out.highlight = drawn.highlight;
  out.inEye = eyePosition(placement, storedPosition(vertex));
  out.clip = clipPosition(out.inEye);
  let stored = storedNormal(vertex);
  if (any(stored != vec3f(0.0))) { out.normal = eyeNormal(placement, stored); }
  out.color = linearColor(vertex);
  @if(TEXTURED || EFFECTS || THICKNESS_MAP || MESH_VIEW) { out.uvs = storedUvs(vertex); }
  @if(VOLUME) { out.scale = meanScale(placement); }
  return out;
}

// Applies the normal map in a frame taken from how position and texture coordinates change across the pixel.
// `side` is -1 on the back of the surface, where the bumps of the front are dents.
@if(TEXTURED)
fn bumped(normal: vec3f, side: f32, acrossX: vec3f, acrossY: vec3f, uvs: vec4f) -> vec3f {
  if (material.normalSlot.present == 0u) { return normal; }
  let uv = slotUv(material.normalSlot, uvs);
  let texel = textureSample(normalTexture, normalSampler, uv).xyz * 2.0 - 1.0;
  let frame = textureFrame(normal, mat2x3f(acrossX, acrossY), mat2x2f(dpdx(uv), dpdy(uv)));
  return normalize(side * material.normalScale * (frame * texel.xy) + max(texel.z, 1e-3) * normal);
}

// Covers more of the four samples the further the pixel lies inside the cut, which anti-aliases the cut's edge.
@if(MASK)
fn samplesInside(alpha: f32) -> u32 {
  let change = fwidth(alpha);
  let excess = alpha - material.alphaCutoff;
  let coverage = select(step(0.0, excess), saturate(excess / change + 0.5), change > 1e-4);
  return (1u << u32(4.0 * coverage + 0.5)) - 1u;
}

@fragment
fn fragmentMain(in: Varyings) -> Output {
  // Most fragments of the later passes are peeled already, and need no shading.
  @if(PEEL) if (unpeeledSamples(in.clip) == 0u) { discard; }
  var base = material.baseColor * in.color;
  @if(TEXTURED) { base *= slotTexel(material.baseColorSlot, baseColorTexture, baseColorSampler, in.uvs); }

  var alpha = 1.0;
  var samples = ALL_SAMPLES;
  @if(BLEND) { alpha = select(step(material.alphaCutoff, base.a), saturate(base.a), material.blends != 0u); }
  @if(MASK) { samples = samplesInside(base.a); }
  @if(CUT) { samples &= keptSamples(in.inEye); }
  @if(!MESH_VIEW) if (material.unlit != 0u) { return outputOf(alpha * highlighted(vec4f(displayUnlit(base.rgb), 1.0), in.highlight), samples, in.clip); }

  let acrossX = dpdx(in.inEye);
  let acrossY = dpdy(in.inEye);
  let toEye = towardsEye(in.inEye);
  // With y running down the screen, this one always faces the camera.
  let facet = unitOrZero(cross(unitOrZero(acrossY), unitOrZero(acrossX)) + 1e-6 * toEye);
  // The side in view is told by the facet, not by the winding, which scans and soups get wrong.
  let side = select(1.0, -1.0, dot(in.normal, facet) < 0.0);
  let normal = select(facet, side * normalize(in.normal), dot(in.normal, in.normal) > 1e-8);

  var surface = materialSurface(base.rgb, normal);
  @if(LIGHT_SHADOWS) { surface.facet = facet; }
  @if(TEXTURED) {
    let finish = slotTexel(material.metallicRoughnessSlot, metallicRoughnessTexture, metallicRoughnessSampler, in.uvs);
    surface.roughness *= finish.g;
    surface.metallic *= finish.b;
    let openness = slotTexel(material.occlusionSlot, occlusionTexture, occlusionSampler, in.uvs).r;
    surface.occlusion = mix(1.0, openness, material.occlusionStrength);
    surface.emissive *= slotTexel(material.emissiveSlot, emissiveTexture, emissiveSampler, in.uvs).rgb;
    surface.normal = bumped(normal, side, acrossX, acrossY, in.uvs);
  }
  @if(EFFECTS) { surface.effects = effectsAt(surface.normal, mat2x3f(acrossX, acrossY), in.uvs); }
  @if(MESH_VIEW) {
    var shown = displayMeshView(surface, in.uvs.xy, in.inEye);
    @if(BLEND) { shown.a = 1.0; }
    return outputOf(alpha * highlighted(shown, in.highlight), samples, in.clip);
  }
  @if(BLEND && !MESH_VIEW) {
    surface.transmission = material.transmission;
    @if(TEXTURED) {
      surface.transmission *= slotTexel(material.transmissionSlot, transmissionTexture, transmissionSampler, in.uvs).r;
    }
    var opticalDepth = vec3f();
    @if(VOLUME) { opticalDepth = material.opticalDepth * in.scale; }
    @if(THICKNESS_MAP) { opticalDepth *= thicknessAt(in.uvs); }
    return outputOf(alpha * highlighted(displayClear(surface, in.inEye, exp(-opticalDepth)), in.highlight), samples, in.clip);
  }
  @if(!BLEND && !MESH_VIEW) { return outputOf(highlighted(displayOpaque(surface, in.inEye), in.highlight), samples, in.clip); }
}
