// What a mesh looks like at given points of its triangles. One dispatch serves one placement of one piece.
// TEXTURED reads the material's textures.
import package::gpu::dispatch::workgroupIndex;
import package::raster::display::srgbFromLinear;
import package::raster::material::{
  TextureSlot, material, slotUv, baseColorTexture, baseColorSampler, metallicRoughnessTexture, metallicRoughnessSampler,
  normalTexture, normalSampler, occlusionTexture, occlusionSampler, emissiveTexture, emissiveSampler
};
import package::raster::vertices::{indices, linearColor, storedNormal, storedPosition, storedUvs};
import constants::WORKGROUP_SIZE;

struct Run {
  modelFromPart: mat3x3f,
  first: u32,
  end: u32,
  // Where the piece's triangles start in `indices`.
  firstElement: u32,
  // The distance between neighbouring samples, which chooses the textures' mip levels.
  spacing: f32,
  brightestGlow: f32,
  blends: u32,
}

@group(0) @binding(0) var<uniform> run: Run;
// Each comes as (triangle, u, v, whether it lends its normal), and leaves as the LOOK of `geometry/looks/appearance.ts`.
@group(0) @binding(1) var<storage, read_write> samples: array<vec4u>;

// A point of a triangle. Both sets of texture coordinates are given there, and as they change along the two edges.
struct Spot {
  edges: mat2x3f,
  uvs: vec4f,
  uvEdges: mat2x4f,
}

fn unit(vector: vec3f) -> vec3f {
  let largest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
  return select(vec3f(), normalize(vector / largest), largest > 1e-37);
}

@if(TEXTURED)
fn slotEdges(slot: TextureSlot, spot: Spot) -> mat2x2f {
  let start = slotUv(slot, vec4f());
  return mat2x2f(slotUv(slot, spot.uvEdges[0]) - start, slotUv(slot, spot.uvEdges[1]) - start);
}

@if(TEXTURED)
fn texelAt(slot: TextureSlot, image: texture_2d<f32>, filtering: sampler, spot: Spot) -> vec4f {
  if slot.present == 0u {
    return vec4f(1.0);
  }
  let size = vec2f(textureDimensions(image));
  let texels = abs(determinant(slotEdges(slot, spot))) * size.x * size.y;
  let sampleCount = length(cross(spot.edges[0] / run.spacing, spot.edges[1] / run.spacing));
  let level = 0.5 * log2(max(texels / max(sampleCount, 1e-12), 1.0));
  return textureSampleLevel(image, filtering, slotUv(slot, spot.uvs), level);
}

// In the frame that `raster/surface.wesl` uses.
@if(TEXTURED)
fn withBumps(normal: vec3f, spot: Spot) -> vec3f {
  if material.normalSlot.present == 0u {
    return normal;
  }
  let texel = texelAt(material.normalSlot, normalTexture, normalSampler, spot).xyz * 2.0 - 1.0;
  let uv = slotEdges(material.normalSlot, spot);
  let orientation = sign(determinant(uv));
  let alongU = orientation * (spot.edges * vec2f(uv[1].y, -uv[0].y));
  let alongV = orientation * (spot.edges * vec2f(-uv[1].x, uv[0].x));
  let right = unit(alongU - normal * dot(normal, alongU));
  let across = cross(normal, right);
  let up = across * -sign(dot(across, unit(alongV)));
  return unit(material.normalScale * (texel.x * right + texel.y * up) + max(texel.z, 1e-3) * normal);
}

fn shadingNormal(corners: vec3u, weights: vec3f, spot: Spot) -> vec3f {
  let stored = mat3x3f(storedNormal(corners.x), storedNormal(corners.y), storedNormal(corners.z)) * weights;
  let m = run.modelFromPart;
  // Cross products turn over in a mirror, and the outside does not.
  let side = sign(dot(cross(unit(m[0]), unit(m[1])), m[2]));
  if dot(stored, stored) < 1e-8 {
    return side * unit(cross(unit(spot.edges[0]), unit(spot.edges[1])));
  }
  return side * unit(mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * stored);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let at = run.first + workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if at >= run.end {
    return;
  }
  let asked = samples[at];
  let corner = 3u * (run.firstElement + asked.x);
  let corners = vec3u(indices[corner], indices[corner + 1u], indices[corner + 2u]);
  let along = bitcast<vec2f>(asked.yz);
  let weights = vec3f(1.0 - along.x - along.y, along);
  let start = storedPosition(corners.x);
  let startUvs = storedUvs(corners.x);
  let uvEdges = mat2x4f(storedUvs(corners.y) - startUvs, storedUvs(corners.z) - startUvs);
  let edges = run.modelFromPart * mat2x3f(storedPosition(corners.y) - start, storedPosition(corners.z) - start);
  let spot = Spot(edges, startUvs + uvEdges * along, uvEdges);

  var base = material.baseColor * (mat3x4f(linearColor(corners.x), linearColor(corners.y), linearColor(corners.z)) * weights);
  var finish = vec3f(1.0, material.roughness, material.metallic);
  var glow = material.emissive / run.brightestGlow;
  var normal = shadingNormal(corners, weights, spot);
  @if(TEXTURED) {
    base *= texelAt(material.baseColorSlot, baseColorTexture, baseColorSampler, spot);
    let openness = texelAt(material.occlusionSlot, occlusionTexture, occlusionSampler, spot).r;
    let mapped = texelAt(material.metallicRoughnessSlot, metallicRoughnessTexture, metallicRoughnessSampler, spot);
    finish *= vec3f(mix(1.0, openness, material.occlusionStrength), mapped.gb);
    glow *= texelAt(material.emissiveSlot, emissiveTexture, emissiveSampler, spot).rgb;
    normal = withBumps(normal, spot);
  }
  // An opaque material's cut-off is zero.
  let alpha = select(step(material.alphaCutoff, base.a), base.a, run.blends != 0u);
  let bits = vec3u(round(511.5 * (normal + 1.0)));
  samples[at] = vec4u(
    pack4x8unorm(vec4f(srgbFromLinear(base.rgb), alpha)),
    pack4x8unorm(vec4f(finish, 1.0)),
    pack4x8unorm(vec4f(srgbFromLinear(glow), 1.0)),
    select(0u, bits.x | (bits.y << 10u) | (bits.z << 20u), asked.w != 0u),
  );
}
