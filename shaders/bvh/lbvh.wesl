// The binary radix tree over sorted codes (Karras 2012). Each branch finds its own children, with no help from others.
// WebGPU orders nothing between workgroups, so it cannot wait for their boxes either. It reads the box of its range of
// leaves from a pyramid instead: the leaves' boxes, followed by the box of every FAN of those, and so on.
import constants::{WORKGROUP_SIZE, FAN};
import package::gpu::dispatch::divideRoundingUp;
import super::binary::{LEAF, setBranch, sortedBoxes};
import super::box::{Box, merged};
import super::forest::{Tree, forest, trees, treeIndexOf};
import super::slice::{slice, itemOf};

// A storey of the pyramid. The next follows it directly.
struct Storey {
  first: u32,
  count: u32,
}

@group(0) @binding(0) var<storage, read> sortedCodes: array<vec2u>;
// Receives each tree's root.
@group(0) @binding(1) var<storage, read_write> clusters: array<vec2u>;
@group(0) @binding(2) var<uniform> below: Storey;

fn grown(box: Box, first: u32, end: u32) -> Box {
  var result = box;
  for (var i = first; i < end; i++) {
    result = merged(result, sortedBoxes[i]);
  }
  return result;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn addStorey(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item < slice.end {
    let first = below.first + item * FAN;
    let end = below.first + below.count;
    sortedBoxes[end + item] = grown(sortedBoxes[first], first + 1u, min(first + FAN, end));
  }
}

fn boxOfLeaves(firstLeaf: u32, lastLeaf: u32) -> Box {
  var box = sortedBoxes[firstLeaf];
  var range = vec2u(firstLeaf + 1u, lastLeaf + 1u);
  var storey = Storey(0u, forest.itemCount);
  while range.y - range.x >= 2u * FAN {
    let above = vec2u(divideRoundingUp(range.x, FAN), range.y / FAN);
    box = grown(box, storey.first + range.x, storey.first + above.x * FAN);
    box = grown(box, storey.first + above.y * FAN, storey.first + range.y);
    range = above;
    storey = Storey(storey.first + storey.count, divideRoundingUp(storey.count, FAN));
  }
  return grown(box, storey.first + range.x, storey.first + range.y);
}

// How many leading bits two leaves' codes share, or -1 if `other` is outside the tree. The leaf's index continues its
// code, so equal codes get a balanced subtree.
fn sharedBits(tree: Tree, leaf: i32, code: vec2u, other: i32) -> i32 {
  if u32(other) >= tree.count {
    return -1;
  }
  let differing = code ^ sortedCodes[tree.first + u32(other)];
  let low = select(vec2u(64u, u32(leaf ^ other)), vec2u(32u, differing.x), differing.x != 0u);
  let first = select(low, vec2u(0u, differing.y), differing.y != 0u);
  return i32(first.x + countLeadingZeros(first.y));
}

// How far one can go from `leaf`, short of `limit`, among leaves that share more than `bits` with it. The limit is a
// power of two.
fn reach(tree: Tree, leaf: i32, code: vec2u, direction: i32, bits: i32, limit: i32) -> i32 {
  var reached = 0;
  for (var stride = limit >> 1u; stride > 0; stride >>= 1u) {
    if sharedBits(tree, leaf, code, leaf + (reached + stride) * direction) > bits {
      reached += stride;
    }
  }
  return reached;
}

// Branch i has leaf i at one end of its range.
fn linkBranch(tree: Tree, leaf: i32) {
  let code = sortedCodes[tree.first + u32(leaf)];
  let withNext = sharedBits(tree, leaf, code, leaf + 1);
  let withPrevious = sharedBits(tree, leaf, code, leaf - 1);
  let direction = select(-1, 1, withNext > withPrevious);
  let withOutside = min(withNext, withPrevious);
  var limit = 2;
  while sharedBits(tree, leaf, code, leaf + limit * direction) > withOutside {
    limit *= 2;
  }
  let otherEnd = leaf + direction * reach(tree, leaf, code, direction, withOutside, limit);
  let withAll = sharedBits(tree, leaf, code, otherEnd);
  let split = leaf + direction * reach(tree, leaf, code, direction, withAll, limit) + min(direction, 0);
  let children = vec2i(split, split + 1);
  let ends = vec2i(min(leaf, otherEnd), max(leaf, otherEnd));
  let named = (tree.first + vec2u(children)) | select(vec2u(0u), vec2u(LEAF), children == ends);
  let box = boxOfLeaves(tree.first + u32(ends.x), tree.first + u32(ends.y));
  setBranch(tree.first + u32(leaf), named.x, named.y, box, u32(ends.y - ends.x + 1));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn link(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item >= slice.end {
    return;
  }
  let treeIndex = treeIndexOf(item);
  let tree = trees[treeIndex];
  if item == tree.first {
    clusters[treeIndex].x = item | select(0u, LEAF, tree.count == 1u);
  }
  if item + 1u < tree.first + tree.count {
    linkBranch(tree, i32(item - tree.first));
  }
}
