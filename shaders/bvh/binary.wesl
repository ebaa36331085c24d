// The binary trees that a builder makes, before they are collapsed. Leaves are in Morton order.
import super::box::{Box, boxOf};

// A child is the index of a branch, or LEAF plus the index of a leaf, in the whole forest.
struct Branch {
  low: vec3f,
  left: u32,
  high: vec3f,
  right: u32,
}

const LEAF = 0x80000000u;

@group(2) @binding(0) var<storage, read_write> branches: array<Branch>;
// How many leaves each branch has below it.
@group(2) @binding(1) var<storage, read_write> branchSizes: array<u32>;
@group(2) @binding(2) var<storage, read_write> sortedBoxes: array<Box>;

fn isLeaf(child: u32) -> bool {
  return child >= LEAF;
}

fn boxBelow(child: u32) -> Box {
  if isLeaf(child) {
    return sortedBoxes[child - LEAF];
  }
  return boxOf(branches[child].low, branches[child].high);
}

fn leavesBelow(child: u32) -> u32 {
  if isLeaf(child) {
    return 1u;
  }
  return branchSizes[child];
}

fn setBranch(index: u32, left: u32, right: u32, box: Box, size: u32) {
  branches[index] = Branch(box.low, left, box.high, right);
  branchSizes[index] = size;
}
