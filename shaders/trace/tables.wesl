// What the tracer knows of the scene beside its BVH. `engine/trace/traced-scene.ts` fills these.
import package::raster::effects::EffectFactors;

const ABSENT = 0xffffffffu;

// One instance of the BVH. The offsets are into `attributeWords`, or ABSENT.
struct Placement {
  look: u32,
  object: u32,
  indices: u32,
  normals: u32,
  colors: u32,
  firstUvs: u32,
  secondUvs: u32,
  // Only of an emitter.
  positions: u32,
  vertexCount: u32,
  elementCount: u32,
  // How many poses `normals` holds.
  steps: u32,
  // Of splats, whose shapes start at `colors`.
  shQuad: u32,
  shQuadsPerRow: u32,
  hasPalette: u32,
  // Emitters come first in the list. This is the chance of choosing this one, and of this or an earlier one.
  emitterChance: f32,
  emitterChanceSoFar: f32,
  // By rows.
  sceneFromEmitter: mat3x4f,
}

// A rectangle of the atlas, and how it is read. Its size is zero if the material has no such texture.
struct AtlasSlot {
  transform: mat3x2f,
  corner: vec2f,
  size: vec2f,
  wrap: vec2u,
  layer: u32,
  uvSet: u32,
  nearest: u32,
}

const BASE_COLOR_SLOT = 0u;
const METALLIC_ROUGHNESS_SLOT = 1u;
const NORMAL_SLOT = 2u;
const EMISSIVE_SLOT = 3u;
const TRANSMISSION_SLOT = 4u;
const CLEARCOAT_SLOT = 5u;
// Seven more, in the order of `EffectTexels`.
const FIRST_EFFECT_SLOT = 6u;

const OPAQUE = 0u;
const MASK = 1u;

// A material, with its object's overrides.
struct Look {
  baseColor: vec4f,
  emissive: vec3f,
  metallic: f32,
  absorption: vec3f,
  roughness: f32,
  normalScale: f32,
  alphaMode: u32,
  alphaCutoff: f32,
  unlit: u32,
  specular: f32,
  ior: f32,
  transmission: f32,
  solid: u32,
  clearcoat: f32,
  clearcoatRoughness: f32,
  subsurface: f32,
  subsurfaceRadius: f32,
  fogDensity: f32,
  // Counts the objects that hold a fog.
  fogIndex: u32,
  slots: array<AtlasSlot, 13>,
  effects: EffectFactors,
}

@group(2) @binding(0) var<storage, read> placementTable: array<Placement>;
@group(2) @binding(1) var<storage, read> lookTable: array<Look>;
@group(2) @binding(2) var<storage, read> attributeWords: array<u32>;
@group(2) @binding(3) var textureAtlas: texture_2d_array<f32>;
@group(2) @binding(4) var atlasSampler: sampler;
