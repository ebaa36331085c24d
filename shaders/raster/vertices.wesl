// Group 1: one pack's arrays. Shaders fetch vertices themselves, so that one pipeline serves every mix of attributes.
import super::display::linearFromSrgb;

struct Pack {
  // It holds several pieces.
  isJoined: u32,
  hasNormals: u32,
  hasColors: u32,
  uvSets: u32,
  // For points, in the primitive's units.
  pointRadius: f32,
  // The centre and radius of a ball across which points and lines darken with distance. A radius of zero turns it off.
  depthCue: vec4f,
}

@group(1) @binding(0) var<uniform> vertexPack: Pack;
@group(1) @binding(1) var<storage, read> positions: array<f32>;
@group(1) @binding(2) var<storage, read> indices: array<u32>;
@group(1) @binding(3) var<storage, read> normals: array<f32>;
@group(1) @binding(4) var<storage, read> colors: array<u32>;
@group(1) @binding(5) var<storage, read> firstUvs: array<vec2f>;
@group(1) @binding(6) var<storage, read> secondUvs: array<vec2f>;
@group(1) @binding(7) var<storage, read> radii: array<f32>;
// For a vertex of a curve, as `strandShading` in geometry/strands.ts makes them.
@group(1) @binding(8) var<storage, read> strandWords: array<vec2u>;
@group(1) @binding(9) var<storage, read> pieceOfVertex: array<u32>;

fn pieceOf(vertex: u32) -> u32 {
  if (vertexPack.isJoined == 0u) { return 0u; }
  return pieceOfVertex[vertex];
}

fn storedPosition(vertex: u32) -> vec3f {
  return vec3f(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]);
}

// Zero where there is none.
fn storedNormal(vertex: u32) -> vec3f {
  if (vertexPack.hasNormals == 0u) { return vec3f(0.0); }
  return vec3f(normals[3u * vertex], normals[3u * vertex + 1u], normals[3u * vertex + 2u]);
}

fn linearColor(vertex: u32) -> vec4f {
  if (vertexPack.hasColors == 0u) { return vec4f(1.0); }
  let stored = unpack4x8unorm(colors[vertex]);
  return vec4f(linearFromSrgb(stored.rgb), stored.a);
}

// Both sets. The first stands in for a missing second.
fn storedUvs(vertex: u32) -> vec4f {
  if (vertexPack.uvSets == 0u) { return vec4f(0.0); }
  let first = firstUvs[vertex];
  if (vertexPack.uvSets == 1u) { return vec4f(first, first); }
  return vec4f(first, secondUvs[vertex]);
}
