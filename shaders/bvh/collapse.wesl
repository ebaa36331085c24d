// Turns binary trees into trees of eight slots a node, from the top down, a level a dispatch. A node opens its largest
// branches until it is full. It gets only its links here; `fit` gives it boxes.
import constants::WORKGROUP_SIZE;
import super::binary::{LEAF, branches, boxBelow, isLeaf, leavesBelow, sortedBoxes};
import super::box::{areaOf, centerOf};
import super::forest::{forest, trees};
import super::node::{Links, SLOTS, EVERY_BYTE, childIn, holdsChild, leafCountIn, leafIn};
import super::slice::{slice, itemOf};

struct Descent {
  level: u32,
  // The most leaves in a slot: 1 to 3.
  slotLeaves: u32,
  // Levels take turns with the two halves of `jobs`.
  jobCapacity: u32,
}

// A branch that is to become a node. The node and its first leaf count from the tree's start.
struct Job {
  branch: u32,
  node: u32,
  firstLeaf: u32,
  tree: u32,
}

struct Tally {
  nodeCount: atomic<u32>,
  depth: atomic<u32>,
}

struct Tallies {
  // The jobs of each level, modulo 3.
  jobCounts: array<atomic<u32>, 3>,
  clusterCount: u32,
  perTree: array<Tally>,
}

@group(0) @binding(0) var<uniform> descent: Descent;
@group(0) @binding(1) var<storage, read> clusters: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> jobs: array<Job>;
@group(0) @binding(3) var<storage, read_write> tallies: Tallies;
@group(0) @binding(4) var<storage, read_write> builtLinks: array<Links>;
// For each box that the trees were built over, its leaf in the wide ones.
@group(0) @binding(5) var<storage, read_write> leafOrder: array<u32>;
@group(0) @binding(6) var<storage, read> clusterCount: u32;

@compute @workgroup_size(WORKGROUP_SIZE)
fn startRoots(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let tree = itemOf(id, thread);
  if tree >= slice.end {
    return;
  }
  jobs[tree] = Job(clusters[tree].x, 0u, 0u, tree);
  atomicStore(&tallies.perTree[tree].nodeCount, 1u);
  atomicStore(&tallies.perTree[tree].depth, 1u);
  if tree == 0u {
    // Nothing is collapsed until the binary trees are whole.
    tallies.clusterCount = clusterCount;
    atomicStore(&tallies.jobCounts[0], select(0u, forest.treeCount, clusterCount == forest.treeCount));
    atomicStore(&tallies.jobCounts[1], 0u);
  }
}

var<private> opened: array<u32, SLOTS>;
var<private> areas: array<f32, SLOTS>;
// From the middle of the node.
var<private> offsets: array<vec3f, SLOTS>;
var<private> inSlot: array<u32, SLOTS>;

const NOTHING = 0xffffffffu;

fn setOpened(index: u32, child: u32, middle: vec3f) {
  let box = boxBelow(child);
  opened[index] = child;
  // Among boxes without area, the fuller goes first, which keeps the tree shallow.
  areas[index] = select(max(areaOf(box), 1e-37 * f32(leavesBelow(child))), -1.0, isLeaf(child));
  offsets[index] = centerOf(box) - middle;
}

// Returns how many children it has put in `opened`.
fn openBranches(root: u32) -> u32 {
  let middle = centerOf(boxBelow(root));
  setOpened(0u, root, middle);
  var count = 1u;
  for (; count < SLOTS; count++) {
    var largest = 0u;
    for (var i = 1u; i < count; i++) {
      largest = select(largest, i, areas[i] > areas[largest]);
    }
    if isLeaf(opened[largest]) {
      break;
    }
    let branch = branches[opened[largest]];
    setOpened(largest, branch.left, middle);
    setOpened(count, branch.right, middle);
  }
  return count;
}

// Greedily, the child that lies farthest towards a free slot's corner takes it.
fn assignSlots(count: u32) {
  inSlot = array(NOTHING, NOTHING, NOTHING, NOTHING, NOTHING, NOTHING, NOTHING, NOTHING);
  var taken = 0u;
  for (var left = count; left > 0u; left--) {
    var best = vec2u(NOTHING);
    var farthest = 0.0;
    for (var child = 0u; child < left; child++) {
      let offset = offsets[child];
      for (var slot = 0u; slot < SLOTS; slot++) {
        let towards = dot(offset, vec3f(vec3u(slot, slot >> 1u, slot >> 2u) & vec3u(1u)) - 0.5);
        if ((taken >> slot) & 1u) == 0u && (best.x == NOTHING || towards > farthest) {
          farthest = towards;
          best = vec2u(child, slot);
        }
      }
    }
    taken |= 1u << best.y;
    inSlot[best.y] = opened[best.x];
    opened[best.x] = opened[left - 1u];
    offsets[best.x] = offsets[left - 1u];
  }
}

fn nthLeaf(root: u32, which: u32) -> u32 {
  var child = root;
  var rest = which;
  while !isLeaf(child) {
    let onLeft = leavesBelow(branches[child].left);
    child = select(branches[child].left, branches[child].right, rest >= onLeft);
    rest -= select(0u, onLeft, rest >= onLeft);
  }
  return child - LEAF;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn descend(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  let level = descent.level;
  if item == 0u {
    atomicStore(&tallies.jobCounts[(level + 2u) % 3u], 0u);
  }
  if item >= slice.end || item >= atomicLoad(&tallies.jobCounts[level % 3u]) {
    return;
  }
  let job = jobs[(level % 2u) * descent.jobCapacity + item];
  assignSlots(openBranches(job.branch));
  var links = Links(0u, job.firstLeaf, 0u, level);
  for (var slot = 0u; slot < SLOTS; slot++) {
    if inSlot[slot] != NOTHING {
      let size = leavesBelow(inSlot[slot]);
      links.slots |= select(1u, (EVERY_BYTE >> (32u - 8u * size)) << 8u, size <= descent.slotLeaves) << slot;
    }
  }
  let childCount = countOneBits(links.slots & 0xffu);
  var nextJob = ((level + 1u) % 2u) * descent.jobCapacity;
  if childCount > 0u {
    links.firstChild = atomicAdd(&tallies.perTree[job.tree].nodeCount, childCount);
    nextJob += atomicAdd(&tallies.jobCounts[(level + 1u) % 3u], childCount);
    atomicStore(&tallies.perTree[job.tree].depth, level + 2u);
  }
  let tree = trees[job.tree];
  builtLinks[tree.firstLink + job.node] = links;
  // A node's own leaves come first, then those of each child, so that neighbours in space are neighbours in memory.
  var nextLeaf = job.firstLeaf + countOneBits(links.slots >> 8u);
  for (var slot = 0u; slot < SLOTS; slot++) {
    if holdsChild(links, slot) {
      jobs[nextJob] = Job(inSlot[slot], childIn(links, slot), nextLeaf, job.tree);
      nextJob++;
      nextLeaf += leavesBelow(inSlot[slot]);
    }
    for (var which = 0u; which < leafCountIn(links, slot); which++) {
      leafOrder[sortedBoxes[nthLeaf(inSlot[slot], which)].source] = tree.firstLeaf + leafIn(links, slot, which);
    }
  }
}
