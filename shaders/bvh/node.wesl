// The binary tree of both levels. Leaves are numbered from left to right, so every node covers a range of them.

// A child is the index of a node, or LEAF plus the index of a leaf. Both count from the tree's start, where its root
// is, so a finished tree can be moved by copying it.
struct Node {
  low: vec3f,
  left: u32,
  high: vec3f,
  right: u32,
}

struct Box {
  low: vec3f,
  high: vec3f,
}

const LEAF = 0x80000000u;
// The right child of the root of a tree with one leaf.
const NO_CHILD = 0xffffffffu;

fn isLeaf(child: u32) -> bool {
  return child >= LEAF;
}

fn merged(a: Box, b: Box) -> Box {
  return Box(min(a.low, b.low), max(a.high, b.high));
}
