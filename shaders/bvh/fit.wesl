// Fits every node's box to its range of leaves. WebGPU orders nothing between workgroups, so a node cannot wait for its
// children. It reads a pyramid instead: the leaves' boxes, followed by the box of every FAN of those, and so on.
import constants::{WORKGROUP_SIZE, FAN};
import package::gpu::dispatch::divideRoundingUp;
import super::forest::{forest, trees, treeIndexOf, hasNode};
import super::node::{Node, Box, LEAF, NO_CHILD, isLeaf, merged};
import super::slice::{slice, itemOf};

// A storey of the pyramid. The next follows it directly.
struct Storey {
  first: u32,
  count: u32,
}

@group(0) @binding(0) var<storage, read_write> boxes: array<Box>;
@group(0) @binding(1) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(2) var<uniform> below: Storey;

fn grown(box: Box, first: u32, end: u32) -> Box {
  var result = box;
  for (var i = first; i < end; i++) {
    result = merged(result, boxes[i]);
  }
  return result;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn addStorey(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item < slice.end {
    let first = below.first + item * FAN;
    let end = below.first + below.count;
    boxes[end + item] = grown(boxes[first], first + 1u, min(first + FAN, end));
  }
}

fn boxOfLeaves(firstLeaf: u32, lastLeaf: u32) -> Box {
  var box = boxes[firstLeaf];
  var range = vec2u(firstLeaf + 1u, lastLeaf + 1u);
  var storey = Storey(0u, forest.leafCount);
  while range.y - range.x >= 2u * FAN {
    let above = vec2u(divideRoundingUp(range.x, FAN), range.y / FAN);
    box = grown(box, storey.first + range.x, storey.first + above.x * FAN);
    box = grown(box, storey.first + above.y * FAN, storey.first + range.y);
    range = above;
    storey = Storey(storey.first + storey.count, divideRoundingUp(storey.count, FAN));
  }
  return grown(box, storey.first + range.x, storey.first + range.y);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fitNodes(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = itemOf(id, thread);
  if slot >= slice.end {
    return;
  }
  let tree = trees[treeIndexOf(slot)];
  if !hasNode(tree, slot - tree.firstLeaf) {
    return;
  }
  let root = forest.firstNode + tree.firstLeaf;
  let own = forest.firstNode + slot;
  var leftmost = nodes[own].left;
  while !isLeaf(leftmost) {
    leftmost = nodes[root + leftmost].left;
  }
  var rightmost = select(nodes[own].right, leftmost, nodes[own].right == NO_CHILD);
  while !isLeaf(rightmost) {
    rightmost = nodes[root + rightmost].right;
  }
  let box = boxOfLeaves(tree.firstLeaf + (leftmost - LEAF), tree.firstLeaf + (rightmost - LEAF));
  nodes[own].low = box.low;
  nodes[own].high = box.high;
}
