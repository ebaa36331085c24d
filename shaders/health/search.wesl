// Lists the faces of one bottom level of the BVH that may meet a box, or a ray. It works in the mesh's own coordinates, since the
// checks depend on the exact corners.
import package::bvh::box::largestOf;
import package::bvh::element::{indexOf, shapeOf};
import package::bvh::node::{EVERY_BYTE, bitsBelow, nodeFrom, slotBox};
import package::bvh::scene::{bvhElements, bvhNodes};
import package::gpu::bits::lowestBit;
import package::mesh::ranges::{rangeOf, rangeStarts};
import package::remesh::slice::NONE;

struct TreePlace {
  firstNode: u32,
  firstElement: u32,
}

@group(0) @binding(1) var<uniform> searchedTree: TreePlace;
@group(0) @binding(2) var<storage, read> meshPositions: array<f32>;
@group(0) @binding(3) var<storage, read> meshIndices: array<u32>;
// A byte for each face: the kinds of `geometry/health/findings.ts`.
@group(0) @binding(4) var<storage, read> faceKinds: array<u32>;

const DEGENERATE = 1u;
const FLIPPED = 2u;
const CUT_UP = 4u;

// No tree is deeper: a Morton code has 48 bits, and equal codes get a balanced subtree.
var<private> waitingChildren: array<vec2u, 80>;

struct Search {
  low: vec3f,
  high: vec3f,
  // If it is not zero, the box is swept along a ray, whose direction is one over this, for `reach`.
  perDirection: vec3f,
  reach: f32,
  // The faces of one body.
  faces: vec2u,
  height: u32,
  // Each group is a first node or leaf, the bits of all the slots that hold one, and those of the slots still to be visited.
  children: vec3u,
  leaves: vec3u,
}

struct Found {
  face: u32,
  corners: mat3x3f,
}

fn kindOf(face: u32) -> u32 {
  return (faceKinds[face / 4u] >> (8u * (face % 4u))) & 255u;
}

fn positionAt(corner: u32) -> vec3f {
  let at = 3u * meshIndices[corner];
  return vec3f(meshPositions[at], meshPositions[at + 1u], meshPositions[at + 2u]);
}

fn cornersOf(face: u32) -> mat3x3f {
  return mat3x3f(positionAt(3u * face), positionAt(3u * face + 1u), positionAt(3u * face + 2u));
}

// Among the faces of the body that `face` belongs to.
fn searchAround(face: u32, low: vec3f, high: vec3f) -> Search {
  let body = rangeOf(face);
  return Search(low, high, vec3f(), 0.0, vec2u(rangeStarts[body], rangeStarts[body + 1u]), 0u, vec3u(0u, 1u, 1u), vec3u());
}

fn meets(search: Search, low: vec3f, high: vec3f) -> bool {
  let ahead = low - search.high;
  let behind = high - search.low;
  let enters = largestOf(min(ahead * search.perDirection, behind * search.perDirection));
  let leaves = -largestOf(-max(ahead * search.perDirection, behind * search.perDirection));
  let overlaps = all(ahead <= vec3f()) & all(behind >= vec3f());
  return select(overlaps, max(enters, 0.0) <= 1.00001 * min(leaves, search.reach), search.reach > 0.0);
}

// Takes one from a group, and returns its index.
fn takeFrom(group: ptr<function, vec3u>) -> u32 {
  let left = (*group).z;
  (*group).z = left & (left - 1u);
  return (*group).x + bitsBelow((*group).y, lowestBit(left));
}

fn openNextNode(search: ptr<function, Search>) {
  var children = (*search).children;
  let node = nodeFrom(bvhNodes[searchedTree.firstNode + takeFrom(&children)]);
  if children.z != 0u {
    waitingChildren[(*search).height] = vec2u(children.x, (children.y << 8u) | children.z);
    (*search).height++;
  }
  let slots = node.links.slots;
  var met = 0u;
  for (var used = (slots | (slots >> 8u)) & 255u; used != 0u; used &= used - 1u) {
    let box = slotBox(node, lowestBit(used));
    met |= select(0u, EVERY_BYTE << lowestBit(used), meets(*search, box.low, box.high));
  }
  (*search).leaves = vec3u(node.links.firstLeaf, slots >> 8u, (slots & met) >> 8u);
  (*search).children = vec3u(node.links.firstChild, slots & 255u, slots & met & 255u);
  if (*search).children.z == 0u && (*search).height > 0u {
    (*search).height--;
    let waiting = waitingChildren[(*search).height];
    (*search).children = vec3u(waiting.x, waiting.y >> 8u, waiting.y & 255u);
  }
}

// The next face that has an area, or NONE.
fn nextFace(search: ptr<function, Search>) -> Found {
  loop {
    while (*search).leaves.z == 0u && (*search).children.z != 0u {
      openNextNode(search);
    }
    var leaves = (*search).leaves;
    if leaves.z == 0u {
      break;
    }
    let element = bvhElements[searchedTree.firstElement + takeFrom(&leaves)];
    (*search).leaves = leaves;
    let face = indexOf(element);
    let corners = shapeOf(element);
    let isNear = meets(*search, min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2])));
    if isNear && face >= (*search).faces.x && face < (*search).faces.y && (kindOf(face) & DEGENERATE) == 0u {
      return Found(face, corners);
    }
  }
  return Found(NONE, mat3x3f());
}
