// Gives wide nodes their boxes, for a build and a refit alike. WebGPU orders nothing between workgroups, so it goes from the
// deepest level up, a level a dispatch.
import constants::WORKGROUP_SIZE;
import super::box::{Box, areaOf, emptyBox, merged};
import super::forest::{Tree, trees, treeIndexOf};
import super::node::{Links, Node, Record, SLOTS, childIn, holdsChild, isUsed, leafCountIn, leafIn, nodeFrom, recordOfNode};
import super::slice::{slice, itemOf};

struct Fitting {
  level: u32,
  // Added to the leaves' indices in the nodes. The top level's leaves follow its nodes in one buffer.
  leafOffset: u32,
}

@group(0) @binding(0) var<uniform> fitting: Fitting;
@group(0) @binding(1) var<storage, read> builtLinks: array<Links>;
@group(0) @binding(2) var<storage, read_write> nodes: array<Record>;
// In leaf order.
@group(0) @binding(3) var<storage, read> boxes: array<Box>;
@group(0) @binding(4) var<storage, read_write> nodeBoxes: array<Box>;
// For each tree, how many nodes and leaves a random ray through its box is expected to test.
@group(0) @binding(5) var<storage, read_write> costs: array<f32>;

// Copies a new tree's links to its nodes.
@compute @workgroup_size(WORKGROUP_SIZE)
fn plant(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item < slice.end {
    let tree = trees[treeIndexOf(item)];
    var node: Node;
    node.links = builtLinks[tree.firstLink + item - tree.first];
    node.links.firstLeaf += fitting.leafOffset;
    nodes[tree.firstNode + item - tree.first] = recordOfNode(node);
  }
}

fn contentOf(tree: Tree, links: Links, slot: u32) -> Box {
  if holdsChild(links, slot) {
    return nodeBoxes[tree.first + childIn(links, slot)];
  }
  var box = emptyBox();
  let count = leafCountIn(links, slot);
  for (var which = 0u; which < count; which++) {
    box = merged(box, boxes[tree.firstLeaf + leafIn(links, slot, which) - fitting.leafOffset]);
  }
  box.cost = select(0.0, f32(count) * areaOf(box), count > 0u);
  return box;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fitLevel(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item >= slice.end {
    return;
  }
  let treeIndex = treeIndexOf(item);
  let tree = trees[treeIndex];
  let index = tree.firstNode + item - tree.first;
  let links = nodeFrom(nodes[index]).links;
  if links.level != fitting.level {
    return;
  }
  var contents: array<Box, SLOTS>;
  var box = emptyBox();
  var cost = 0.0;
  for (var slot = 0u; slot < SLOTS; slot++) {
    contents[slot] = contentOf(tree, links, slot);
    box = merged(box, contents[slot]);
    cost += contents[slot].cost;
  }
  box.cost = cost + areaOf(box);
  nodeBoxes[item] = box;
  if item == tree.first {
    costs[treeIndex] = box.cost / max(areaOf(box), 1e-37);
  }

  // Rounded up to the 16 bits that a node keeps.
  let least = max((box.high - box.low) / 254.99, vec3f(1e-30));
  let stride = bitcast<vec3f>((bitcast<vec3u>(least) + vec3u(0xffffu)) & vec3u(0xffff0000u));
  var node = Node(links, box.low, stride, vec4u(), vec4u(), vec4u());
  for (var slot = 0u; slot < SLOTS; slot++) {
    if isUsed(links, slot) {
      let shift = vec3u(8u * (slot % 4u));
      let low = vec3u(floor((contents[slot].low - box.low) / stride)) << shift;
      let high = vec3u(min(ceil((contents[slot].high - box.low) / stride), vec3f(255.0))) << shift;
      let words = select(vec4u(1u, 0u, 1u, 0u), vec4u(0u, 1u, 0u, 1u), slot >= 4u);
      node.x |= words * vec4u(low.xx, high.xx);
      node.y |= words * vec4u(low.yy, high.yy);
      node.z |= words * vec4u(low.zz, high.zz);
    }
  }
  nodes[index] = recordOfNode(node);
}
