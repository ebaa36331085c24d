// The two stages that read a geometry: `measure` before the tree is shaped, and `store` after, and again for a refit.
import constants::WORKGROUP_SIZE;
@if(SPLATS) import package::splats::stored::{loadCenter, loadShape, storedShapes};
import super::box::{Box, boxOf, emptyBox, merged};
import super::element::{Element, TRIANGLE, CURVE, FAINTEST, SPLAT_REACH, boxOfShape, elementOf, indexOf, shapeOf};
import super::slice::{slice, itemOf};

// A run of a geometry's elements that goes into one tree.
struct Part {
  kind: u32,
  first: u32,
  steps: u32,
  vertexCount: u32,
  // Negative if there are `radii`.
  radius: f32,
  // Added to each stored index.
  member: u32,
  // Where the run starts in the forest, and where its tree does, there and in the page.
  firstBox: u32,
  firstLeaf: u32,
  firstElement: u32,
  // The page has the elements already, and their order stays.
  refits: u32,
}

@group(0) @binding(0) var<uniform> part: Part;
@group(0) @binding(1) var<storage, read> positions: array<f32>;
@group(0) @binding(2) var<storage, read> indices: array<u32>;
@group(0) @binding(3) var<storage, read> radii: array<f32>;
@group(0) @binding(4) var<storage, read> leafOrder: array<u32>;
@group(0) @binding(5) var<storage, read_write> boxes: array<Box>;
@group(0) @binding(6) var<storage, read_write> elements: array<Element>;

struct Measured {
  element: Element,
  box: Box,
}

// A pose may overflow. One NaN in a box would hide all its neighbours.
fn finite(v: vec3f) -> vec3f {
  return select(vec3f(), v, (bitcast<vec3u>(v) & vec3u(0x7fffffffu)) < vec3u(0x7e000000u));
}

fn positionOf(vertex: u32, motionStep: u32) -> vec3f {
  let at = 3u * (motionStep * part.vertexCount + vertex);
  return finite(vec3f(positions[at], positions[at + 1u], positions[at + 2u]));
}

@if(!SPLATS)
fn load(index: u32, motionStep: u32) -> Measured {
  var ends = vec2u(index);
  var third: vec3f;
  if part.kind == TRIANGLE {
    ends = vec2u(indices[3u * index], indices[3u * index + 1u]);
    third = positionOf(indices[3u * index + 2u], motionStep);
  } else {
    if part.kind == CURVE {
      ends = vec2u(indices[2u * index], indices[2u * index + 1u]);
    }
    third = abs(finite(select(vec3f(part.radius), vec3f(radii[ends.x], radii[ends.y], 0.0), part.radius < 0.0)));
  }
  let element = elementOf(positionOf(ends.x, motionStep), positionOf(ends.y, motionStep), bitcast<vec3u>(third), part.member + index);
  return Measured(element, boxOfShape(part.kind, shapeOf(element)));
}

// A dropped or deleted splat has no opacity, and so no size.
@if(SPLATS)
fn load(index: u32, motionStep: u32) -> Measured {
  let center = loadCenter(index);
  let position = finite(center.position);
  if center.opacity < FAINTEST {
    return Measured(elementOf(position, vec3f(1.0), vec3u(0x7fffu, 0u, 0u), index), boxOf(position, position));
  }
  let axes = loadShape(index, center.largestScale).axes;
  let reach = 1.001 * min(SPLAT_REACH, sqrt(2.0 * log(center.opacity / FAINTEST)) + 0.01);
  let extent = reach * sqrt(axes[0] * axes[0] + axes[1] * axes[1] + axes[2] * axes[2]);
  let perScale = 1.0 / vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
  let rest = vec3u(storedShapes[5u * index], storedShapes[5u * index + 1u], bitcast<u32>(center.opacity));
  return Measured(elementOf(position, perScale, rest, index), boxOf(position - extent, position + extent));
}

// Writes the boxes in the geometry's order. Each holds its element at all times.
@compute @workgroup_size(WORKGROUP_SIZE)
fn measure(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item >= slice.end {
    return;
  }
  var box = emptyBox();
  for (var i = 0u; i < part.steps; i++) {
    box = merged(box, load(part.first + item, i).box);
  }
  boxes[part.firstBox + item] = box;
}

// Writes the boxes and the elements in leaf order.
@compute @workgroup_size(WORKGROUP_SIZE)
fn store(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item >= slice.end {
    return;
  }
  var leaf = item;
  var index = part.first + item;
  if part.refits != 0u {
    index = indexOf(elements[part.firstElement + leaf * part.steps]);
  } else {
    leaf = leafOrder[part.firstBox + item] - part.firstLeaf;
  }
  let stored = part.firstElement + leaf * part.steps;
  var box = emptyBox();
  for (var i = 0u; i < part.steps; i++) {
    let measured = load(index, i);
    elements[stored + i] = measured.element;
    box = merged(box, measured.box);
  }
  boxes[part.firstLeaf + leaf] = box;
}
