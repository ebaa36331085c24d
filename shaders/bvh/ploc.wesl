// Parallel locally-ordered clustering (Meister and Bittner 2018), with the search and the merge in one kernel (Benthin et
// al. 2022). Clusters lie in Morton order. In each round, two that are each other's best partner within RADIUS merge.
import constants::{WORKGROUP_SIZE, RADIUS};
import package::gpu::dispatch::workgroupIndex;
import package::primitives::workgroup_scan::workgroupScan;
import super::binary::{branches, boxBelow, isLeaf, leavesBelow, setBranch};
import super::box::{Box, areaOf, boxOf, merged};
import super::forest::{forest, treeIndexOf};

// A workgroup loads a margin on both sides of the clusters that it owns: their partners, and the rivals for those.
const OWNED = WORKGROUP_SIZE - 4u * RADIUS;
const NO_TREE = 0xffffffffu;
// Marks a cluster that was made in this round.
const FRESH = 0x80000000u;

struct Round {
  index: u32,
  blockCount: u32,
  // Shapes such as nested shells merge one pair a round. Late rounds therefore pair plain neighbours.
  forced: u32,
}

@group(0) @binding(0) var<uniform> clustering: Round;
// A cluster is a child, and the place of its first leaf. A merge frees the second's place, which names the new branch.
@group(0) @binding(1) var<storage, read_write> clusters: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> survivors: array<vec2u>;
// Each count is bound twice, since only what is read-only may decide whether a barrier is reached.
@group(0) @binding(3) var<storage, read> clusterCount: u32;
@group(0) @binding(4) var<storage, read_write> nextClusterCount: u32;
@group(0) @binding(5) var<storage, read> blockSizes: array<u32>;
@group(0) @binding(6) var<storage, read_write> nextBlockSizes: array<u32>;

var<workgroup> lows: array<vec3f, WORKGROUP_SIZE>;
var<workgroup> highs: array<vec3f, WORKGROUP_SIZE>;
var<workgroup> treeIndices: array<u32, WORKGROUP_SIZE>;
var<workgroup> partners: array<u32, WORKGROUP_SIZE>;

// Of equal areas the nearer wins, then the one that makes an even pair. Both sides agree on that, so some pair always merges.
fn bestPartner(thread: u32, own: Box, tree: u32) -> u32 {
  var best = thread;
  var least = 3e38;
  for (var i = 0u; i < 2u * RADIUS; i++) {
    let gap = i / 2u + 1u;
    let upFirst = thread % 2u == 0u || gap > 1u;
    let other = select(thread - gap, thread + gap, (i % 2u == 0u) == upFirst);
    let area = select(areaOf(merged(own, boxOf(lows[other], highs[other]))), 0.0, clustering.forced != 0u);
    if area < least && treeIndices[other] == tree {
      least = area;
      best = other;
    }
  }
  return best;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn mergePairs(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = workgroupIndex(id);
  let count = select(clusterCount, forest.itemCount, clustering.index == 0u);
  if block * OWNED >= count {
    if thread == 0u && block < clustering.blockCount {
      nextBlockSizes[block] = 0u;
    }
    return;
  }
  // Before the first cluster this wraps round, and is past the last.
  let place = block * OWNED + thread - 2u * RADIUS;
  var cluster = vec2u();
  var box = Box();
  var tree = NO_TREE;
  if place < count {
    cluster = clusters[place];
    box = boxBelow(cluster.x);
    tree = treeIndexOf(cluster.y);
  }
  lows[thread] = box.low;
  highs[thread] = box.high;
  treeIndices[thread] = tree;
  workgroupBarrier();
  var partner = thread;
  if place < count && thread >= RADIUS && thread < WORKGROUP_SIZE - RADIUS {
    partner = bestPartner(thread, box, tree);
  }
  partners[thread] = partner;
  workgroupBarrier();
  let merges = partner != thread && partners[partner] == thread;
  let survives = place < count && thread - 2u * RADIUS < OWNED && !(merges && partner < thread);
  if survives && merges {
    let other = clusters[place + partner - thread];
    let both = merged(box, boxOf(lows[partner], highs[partner]));
    setBranch(other.y, cluster.x, other.x, both, leavesBelow(cluster.x) + leavesBelow(other.x));
    cluster = vec2u(other.y, cluster.y | FRESH);
  }
  let scanned = workgroupScan(thread, u32(survives));
  if survives {
    survivors[block * OWNED + scanned.before] = cluster;
  }
  if thread == 0u {
    nextBlockSizes[block] = scanned.total;
  }
}

fn join(index: u32, left: u32, right: u32) {
  setBranch(index, left, right, merged(boxBelow(left), boxBelow(right)), leavesBelow(left) + leavesBelow(right));
}

// Swaps a child with a grandchild, or two grandchildren, if that saves area (Kensler 2008). The branch's own box stays.
// Returns the child that has changed, or the branch itself.
fn rotate(index: u32) -> u32 {
  let sides = vec2u(branches[index].left, branches[index].right);
  var best = index;
  var saving = 0.0;
  // The new children of `best`, and its new sibling.
  var trio = vec3u();
  for (var i = 0u; i < 4u; i++) {
    let opened = sides[i / 2u];
    if !isLeaf(opened) {
      let pair = vec2u(branches[opened].left, branches[opened].right);
      let option = vec3u(sides[1u - i / 2u], pair[i % 2u], pair[1u - i % 2u]);
      let saved = areaOf(boxBelow(opened)) - areaOf(merged(boxBelow(option.x), boxBelow(option.y)));
      if saved > saving {
        saving = saved;
        best = opened;
        trio = option;
      }
    }
  }
  var four = vec4u();
  if !isLeaf(sides.x | sides.y) {
    let present = vec4u(branches[sides.x].left, branches[sides.x].right, branches[sides.y].left, branches[sides.y].right);
    for (var i = 0u; i < 2u; i++) {
      let option = select(present.xzyw, present.xwyz, i == 1u);
      let area = areaOf(merged(boxBelow(option.x), boxBelow(option.y))) + areaOf(merged(boxBelow(option.z), boxBelow(option.w)));
      let saved = areaOf(boxBelow(sides.x)) + areaOf(boxBelow(sides.y)) - area;
      if saved > saving {
        saving = saved;
        four = option;
      }
    }
  }
  if four.x != four.y {
    join(sides.x, four.x, four.y);
    join(sides.y, four.z, four.w);
    return sides.x;
  }
  if best != index {
    join(best, trio.x, trio.y);
    branches[index].left = best;
    branches[index].right = trio.z;
  }
  return best;
}

const MAX_ROTATIONS = 4u;

// Closes the gaps between the blocks' survivors. No other thread reads a new branch here, so it may be improved.
@compute @workgroup_size(WORKGROUP_SIZE)
fn closeGaps(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = workgroupIndex(id);
  if block >= clustering.blockCount || blockSizes[block] == 0u {
    return;
  }
  // The first block needs no offset, and counts all instead.
  var sum = 0u;
  for (var other = thread; other < select(block, clustering.blockCount, block == 0u); other += WORKGROUP_SIZE) {
    sum += blockSizes[other];
  }
  let total = workgroupScan(thread, sum).total;
  if block == 0u && thread == 0u {
    nextClusterCount = total;
  }
  if thread >= blockSizes[block] {
    return;
  }
  let cluster = survivors[block * OWNED + thread];
  clusters[select(total, 0u, block == 0u) + thread] = vec2u(cluster.x, cluster.y & ~FRESH);
  @if(ROTATIONS) if cluster.y >= FRESH && clustering.forced == 0u {
    var branch = cluster.x;
    for (var i = 0u; i < MAX_ROTATIONS; i++) {
      let changed = rotate(branch);
      if changed == branch {
        break;
      }
      branch = changed;
    }
  }
}
