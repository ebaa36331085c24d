// The binary radix tree over sorted codes (Karras 2012). Each node finds its own children, with no help from others.
import constants::WORKGROUP_SIZE;
import super::forest::{Tree, forest, trees, treeIndexOf, hasNode};
import super::node::{Node, LEAF, NO_CHILD, isLeaf};
import super::slice::{slice, itemOf};

@group(0) @binding(0) var<storage, read> sortedCodes: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(2) var<storage, read_write> depths: array<atomic<u32>>;

// How many leading bits two leaves' codes share, or -1 if `other` is outside the tree. The leaf's index continues its
// code, so equal codes get a balanced subtree.
fn sharedBits(tree: Tree, leaf: i32, code: vec2u, other: i32) -> i32 {
  if u32(other) >= tree.leafCount {
    return -1;
  }
  let differing = code ^ sortedCodes[tree.firstLeaf + u32(other)];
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

// Node i has leaf i at one end of its range.
fn childrenOf(tree: Tree, leaf: i32) -> vec2u {
  if tree.leafCount == 1u {
    return vec2u(LEAF, NO_CHILD);
  }
  let code = sortedCodes[tree.firstLeaf + u32(leaf)];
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
  return vec2u(children) | select(vec2u(0u), vec2u(LEAF), children == ends);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn link(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = itemOf(id, thread);
  if slot >= slice.end {
    return;
  }
  let tree = trees[treeIndexOf(slot)];
  if hasNode(tree, slot - tree.firstLeaf) {
    let children = childrenOf(tree, i32(slot - tree.firstLeaf));
    nodes[forest.firstNode + slot].left = children.x;
    nodes[forest.firstNode + slot].right = children.y;
  }
}

// Counts the nodes on each tree's longest path. Such a path ends at a node with two leaves.
@compute @workgroup_size(WORKGROUP_SIZE)
fn measureDepth(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = itemOf(id, thread);
  if slot >= slice.end {
    return;
  }
  let treeIndex = treeIndexOf(slot);
  let tree = trees[treeIndex];
  let root = forest.firstNode + tree.firstLeaf;
  let goal = slot - tree.firstLeaf;
  if !hasNode(tree, goal) || !isLeaf(nodes[root + goal].left & nodes[root + goal].right) {
    return;
  }
  var depth = 1u;
  for (var at = 0u; at != goal; depth++) {
    let split = nodes[root + at].left & ~LEAF;
    at = split + u32(goal > split);
  }
  if depth > atomicLoad(&depths[treeIndex]) {
    atomicMax(&depths[treeIndex], depth);
  }
}
