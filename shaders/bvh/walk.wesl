// Lists the leaves of a tree that a ray may hit, nearest branch first. A query is a loop over `nextLeaf`.
// STACK_SIZE comes from the trees' measured depths, so the stack cannot overflow.
import constants::STACK_SIZE;
import super::intersect::{MISS, Slabs, enterBox};
import super::node::{Node, LEAF, NO_CHILD, isLeaf};
import super::scene::{topNodes, bottomNodes};

// As a walk's `firstNode`.
const TOP_LEVEL = 0xffffffffu;
const NO_LEAF = 0xffffffffu;

struct Walk {
  firstNode: u32,
  // The ray, in the tree's space.
  origin: vec3f,
  slabs: Slabs,
  tMin: f32,
  // Walks nest, and share the stack. This one owns the entries from here up.
  stackBase: u32,
}

struct Branch {
  child: u32,
  tEnter: f32,
}

var<private> pendingBranches: array<Branch, STACK_SIZE>;
var<private> pendingCount: u32;

fn nodeOf(walk: Walk, index: u32) -> Node {
  if walk.firstNode == TOP_LEVEL {
    return topNodes[index];
  }
  return bottomNodes[walk.firstNode + index];
}

// A leaf has no box of its own, and is taken to start where its parent does.
fn branchTo(walk: Walk, child: u32, tParent: f32, tMax: f32) -> Branch {
  if isLeaf(child) {
    return Branch(child, select(tParent, MISS, child == NO_CHILD));
  }
  let node = nodeOf(walk, child);
  return Branch(child, enterBox(walk.slabs, node.low - walk.origin, node.high - walk.origin, walk.tMin, tMax));
}

fn postpone(branch: Branch) {
  if branch.tEnter < MISS {
    pendingBranches[pendingCount] = branch;
    pendingCount++;
  }
}

fn startWalk(firstNode: u32, origin: vec3f, slabs: Slabs, tMin: f32, tMax: f32) -> Walk {
  let walk = Walk(firstNode, origin, slabs, tMin, pendingCount);
  postpone(branchTo(walk, 0u, tMin, tMax));
  return walk;
}

// NO_LEAF once the walk is over. `tMax` may shrink from call to call.
fn nextLeaf(walk: Walk, tMax: f32) -> u32 {
  while pendingCount > walk.stackBase {
    pendingCount--;
    let branch = pendingBranches[pendingCount];
    if branch.tEnter > tMax {
      continue;
    }
    if isLeaf(branch.child) {
      return branch.child - LEAF;
    }
    let node = nodeOf(walk, branch.child);
    var near = branchTo(walk, node.left, branch.tEnter, tMax);
    var far = branchTo(walk, node.right, branch.tEnter, tMax);
    if far.tEnter < near.tEnter {
      let nearer = far;
      far = near;
      near = nearer;
    }
    postpone(far);
    postpone(near);
  }
  return NO_LEAF;
}
