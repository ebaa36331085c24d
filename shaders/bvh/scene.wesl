// What a query reads: the top level, and one page of bottom levels. Four storage buffers, in a group of their own.
import super::node::Node;

// Scene space is world space moved so that the scene is near zero. A position in it is the sum of two floats, which
// keeps an object accurate however far it is from the others.
struct FarPosition {
  rounded: vec3f,
  rest: vec3f,
}

// A leaf of the top level: one bottom level, placed.
struct Instance {
  geometryFromScene: mat3x3f,
  sceneFromGeometry: mat3x3f,
  origin: FarPosition,
  // The index that the caller knows the instance by.
  id: u32,
  cornerCount: u32,
  page: u32,
  firstNode: u32,
  firstWord: u32,
}

@group(1) @binding(0) var<storage, read> topNodes: array<Node>;
@group(1) @binding(1) var<storage, read> instances: array<Instance>;
@group(1) @binding(2) var<storage, read> bottomNodes: array<Node>;
@group(1) @binding(3) var<storage, read> elements: array<u32>;
@group(1) @binding(4) var<uniform> boundPage: u32;

fn difference(a: FarPosition, b: FarPosition) -> vec3f {
  // The `max` changes no value. It stops a compiler from reordering the sum, which would round the rests away.
  return max(a.rounded - b.rounded, vec3f(-3.0e38)) + (a.rest - b.rest);
}

// Of the element that starts at `word`.
fn storedCorner(word: u32, corner: u32) -> vec3f {
  let at = word + 1u + 3u * corner;
  return bitcast<vec3f>(vec3u(elements[at], elements[at + 1u], elements[at + 2u]));
}
