// The two stages that read a geometry: `measure` before the sort, and `store` after it.
import constants::WORKGROUP_SIZE;
import super::element::{POINT, elementWords};
import super::node::{Box, merged};
import super::slice::{slice, itemOf};

// A run of a geometry's elements that becomes one tree.
struct Part {
  cornerCount: u32,
  firstElement: u32,
  // In the forest.
  firstLeaf: u32,
  // In `elements`.
  firstWord: u32,
}

@group(0) @binding(0) var<uniform> part: Part;
@group(0) @binding(1) var<storage, read> positions: array<f32>;
@group(0) @binding(2) var<storage, read> indices: array<u32>;
@group(0) @binding(3) var<storage, read> order: array<u32>;
@group(0) @binding(4) var<storage, read_write> boxes: array<Box>;
@group(0) @binding(5) var<storage, read_write> elements: array<u32>;

fn cornerOf(element: u32, corner: u32) -> vec3f {
  var vertex = element;
  if part.cornerCount != POINT {
    vertex = indices[element * part.cornerCount + corner];
  }
  return vec3f(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]);
}

fn boxOf(element: u32) -> Box {
  let first = cornerOf(element, 0u);
  var box = Box(first, first);
  for (var corner = 1u; corner < part.cornerCount; corner++) {
    let position = cornerOf(element, corner);
    box = merged(box, Box(position, position));
  }
  return box;
}

// Writes the boxes in the geometry's order.
@compute @workgroup_size(WORKGROUP_SIZE)
fn measure(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item < slice.end {
    boxes[part.firstLeaf + item] = boxOf(part.firstElement + item);
  }
}

// Writes the boxes and the elements in leaf order.
@compute @workgroup_size(WORKGROUP_SIZE)
fn store(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let leaf = itemOf(id, thread);
  if leaf >= slice.end {
    return;
  }
  let element = part.firstElement + order[part.firstLeaf + leaf] - part.firstLeaf;
  boxes[part.firstLeaf + leaf] = boxOf(element);
  let word = part.firstWord + leaf * elementWords(part.cornerCount);
  elements[word] = element;
  for (var corner = 0u; corner < part.cornerCount; corner++) {
    let bits = bitcast<vec3u>(cornerOf(element, corner));
    let at = word + 1u + 3u * corner;
    elements[at] = bits.x;
    elements[at + 1u] = bits.y;
    elements[at + 2u] = bits.z;
  }
}
