// Gives every leaf a 64-bit code, low word first: its tree's index, above the 48-bit Morton code of its box's centre.
// One sort by that code then orders the leaves of all trees, and keeps each tree's leaves where they were.
import constants::{WORKGROUP_SIZE, RUN};
import super::binary::{LEAF, sortedBoxes};
import super::box::{Box, boxOf, centerOf, emptyBox, largestOf, merged};
import super::forest::{forest, trees, treeIndexOf};
import super::slice::{slice, itemOf};

@group(0) @binding(0) var<storage, read> boxes: array<Box>;
@group(0) @binding(1) var<storage, read_write> codes: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> keys: array<u32>;
@group(0) @binding(4) var<storage, read_write> sortedCodes: array<vec2u>;
@group(0) @binding(5) var<uniform> keyShift: u32;
// Six for each tree, which start as zeros: the greatest of its centres along -x, -y, -z, x, y and z, as `ordered` bits.
@group(0) @binding(6) var<storage, read_write> growingExtents: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read> extents: array<u32>;
@group(0) @binding(8) var<storage, read_write> clusters: array<vec2u>;

// Bits that compare as the floats do.
fn ordered(v: vec3f) -> vec3u {
  let bits = bitcast<vec3u>(v);
  return select(bits | vec3u(0x80000000u), ~bits, bits >= vec3u(0x80000000u));
}

fn extentAt(at: u32) -> vec3f {
  let bits = vec3u(extents[at], extents[at + 1u], extents[at + 2u]);
  return bitcast<vec3f>(select(~bits, bits & vec3u(0x7fffffffu), bits >= vec3u(0x80000000u)));
}

// A thread takes RUN leaves, so that few meet at the atomics.
@compute @workgroup_size(WORKGROUP_SIZE)
fn measureCenters(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let run = itemOf(id, thread);
  let end = select(0u, min(forest.itemCount, (run + 1u) * RUN), run < slice.end);
  for (var leaf = run * RUN; leaf < end;) {
    let treeIndex = treeIndexOf(leaf);
    var box = emptyBox();
    for (; leaf < min(end, trees[treeIndex].first + trees[treeIndex].count); leaf++) {
      let center = centerOf(boxes[leaf]);
      box = merged(box, boxOf(center, center));
    }
    for (var axis = 0u; axis < 3u; axis++) {
      atomicMax(&growingExtents[6u * treeIndex + axis], ordered(-box.low)[axis]);
      atomicMax(&growingExtents[6u * treeIndex + 3u + axis], ordered(box.high)[axis]);
    }
  }
}

const CELLS = 65536.0;

// Interleaves three bytes into 24 bits.
fn interleaved(bytes: vec3u) -> u32 {
  var bits = (bytes | (bytes << vec3u(8u))) & vec3u(0x00f00fu);
  bits = (bits | (bits << vec3u(4u))) & vec3u(0x0c30c3u);
  bits = (bits | (bits << vec3u(2u))) & vec3u(0x249249u);
  return (bits.x << 2u) | (bits.y << 1u) | bits.z;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn encode(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let leaf = itemOf(id, thread);
  if leaf >= slice.end {
    return;
  }
  let treeIndex = treeIndexOf(leaf);
  let corner = -extentAt(6u * treeIndex);
  // A cube, not the box itself, or a flat model would spend a third of its splits on its thickness.
  let inCube = (centerOf(boxes[leaf]) - corner) / max(largestOf(extentAt(6u * treeIndex + 3u) - corner), 1e-30);
  let cell = min(vec3u(saturate(inCube) * CELLS), vec3u(u32(CELLS) - 1u));
  let coarse = interleaved(cell >> vec3u(8u));
  let fine = interleaved(cell & vec3u(0xffu));
  codes[leaf] = vec2u((coarse << 24u) | fine, (treeIndex << 16u) | (coarse >> 8u));
  order[leaf] = leaf;
}

// The codes' bits from `keyShift` up, in the order so far, for one round of the sort.
@compute @workgroup_size(WORKGROUP_SIZE)
fn extractKeys(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let leaf = itemOf(id, thread);
  if leaf < slice.end {
    let code = codes[order[leaf]];
    keys[leaf] = select(code.x, code.y, keyShift >= 32u) >> (keyShift % 32u);
  }
}

// For a small forest, the whole sort: a leaf's place is the number of leaves that come before it.
@compute @workgroup_size(WORKGROUP_SIZE)
fn rankCodes(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let leaf = itemOf(id, thread);
  if leaf >= slice.end {
    return;
  }
  let code = codes[leaf];
  var rank = 0u;
  for (var other = 0u; other < forest.itemCount; other++) {
    let rival = codes[other];
    rank += u32(select(select(other < leaf, rival.x < code.x, rival.x != code.x), rival.y < code.y, rival.y != code.y));
  }
  order[rank] = leaf;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn gatherLeaves(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let leaf = itemOf(id, thread);
  if leaf < slice.end {
    let source = order[leaf];
    sortedCodes[leaf] = codes[source];
    sortedBoxes[leaf] = Box(boxes[source].low, source, boxes[source].high, 0.0);
    clusters[leaf] = vec2u(LEAF | leaf, leaf);
  }
}
