// Lists the hits along a ray through both levels, roughly nearest first. A query is a loop over `advance`, which may lower
// `walk.ray.tMax` as it goes. Each turn tests at most one node and one element, so that threads stay in step.
// BVH_STACK_SIZE comes from the trees' measured depths, so the stack cannot overflow.
import constants::BVH_STACK_SIZE;
import package::gpu::bits::lowestBit;
import super::element::{TRIANGLE, SPLAT, gaussianOf, indexOf};
import super::instance::{FarPosition, difference, kindIn, memberAndIndex, placedFrom};
import super::intersect::{Contact, Cone, Shear, noContact, shearOf, hitRound, hitSegment, hitSplat, hitTriangle};
import super::node::{Record, EVERY_BYTE, bitsBelow, nodeFrom};
import super::ray::{Ray, Hit, ANY_OBJECT, MISS, noHit};
import super::scene::{bvhTop, bvhNodes, bvhElements, geometryFromSceneAt, isOnBoundPage, placementAt, sceneFromGeometryAt, shapeAt, storedAt};
import super::slabs::{Slabs, inRayOrder, slabsOf, slotsHit};

// The leaves of one node, in three bytes of slots: those still to take, in the ray's order, and all.
struct Leaves {
  first: u32,
  left: u32,
  slots: u32,
}

struct Walk {
  ray: Ray,
  going: bool,
  // The ray in the space of the tree that it is in.
  slabs: Slabs,
  direction: vec3f,
  shear: Shear,
  // The last node's first child. Then a byte of the slots still to visit, in the ray's order, and one of all with children.
  children: vec2u,
  // Those being tested, and those of a later node. Holding two lets a thread visit a node in nearly every turn.
  leaves: Leaves,
  waiting: Leaves,
  // How much of the stack is in use, and how much of that is the top level's: 0 outside an instance.
  height: u32,
  topHeight: u32,
  // Of the instance that it is in.
  flags: u32,
  firstNode: u32,
  firstElement: u32,
  instance: u32,
  placement: u32,
  // Nodes and elements tested.
  cost: u32,
}

var<private> bvhStack: array<vec2u, BVH_STACK_SIZE>;

// A parent of the root alone.
const ROOT = vec2u(0u, 1u);

fn sceneSlabs(ray: Ray) -> Slabs {
  // The instances' boxes are wide enough to make up for the rounded origin.
  var slabs = slabsOf(ray.origin, ray.direction, ray.anyHit);
  slabs.tAxis = ray.direction / dot(ray.direction, ray.direction);
  slabs.spread = vec3f(ray.radiusPerT);
  return slabs;
}

fn startWalk(ray: Ray) -> Walk {
  var walk: Walk;
  walk.ray = ray;
  walk.going = true;
  walk.slabs = sceneSlabs(ray);
  walk.children = ROOT;
  return walk;
}

fn takeLeaf(walk: ptr<function, Walk>) -> u32 {
  let leaves = (*walk).leaves;
  (*walk).leaves.left &= leaves.left - 1u;
  return leaves.first + bitsBelow(leaves.slots, lowestBit(leaves.left) ^ (*walk).slabs.octant);
}

// Enters the instance that the walk has come upon, if any.
fn enterInstance(walk: ptr<function, Walk>) {
  if ((*walk).leaves.left == 0u) | ((*walk).topHeight != 0u) {
    return;
  }
  let ray = (*walk).ray;
  let placed = placedFrom(bvhTop[takeLeaf(walk)]);
  var seen = (placed.flags & ray.mask) != 0u;
  if ray.object != ANY_OBJECT {
    seen = placementAt(placed.placement).object == ray.object;
  }
  @if(BVH_SPLATS) seen &= !select(ray.splatsOnly, ray.solidsOnly, kindIn(placed.flags) == SPLAT);
  if !(seen && isOnBoundPage(placed)) {
    return;
  }
  // A slot of the top level has one leaf at most, so what is left of them fits an entry.
  let height = (*walk).height;
  bvhStack[height] = (*walk).children;
  bvhStack[height + 1u] = vec2u((*walk).leaves.first, ((*walk).leaves.slots << 8u) | (*walk).leaves.left);
  (*walk).height = height + 2u;
  (*walk).topHeight = height + 2u;
  (*walk).children = ROOT;
  (*walk).leaves.left = 0u;
  (*walk).flags = placed.flags;
  (*walk).firstNode = placed.firstNode;
  (*walk).firstElement = placed.firstElement;
  (*walk).instance = placed.id;
  (*walk).placement = placed.placement;

  let frame = geometryFromSceneAt(placed, ray.time);
  let direction = frame.matrix * ray.direction;
  (*walk).slabs = slabsOf(frame.matrix * difference(FarPosition(ray.origin, ray.originRest), frame.origin), direction, ray.anyHit);
  (*walk).direction = direction;
  (*walk).shear = shearOf(direction);
  @if(BVH_CONES) if kindIn(placed.flags) != TRIANGLE {
    let rows = transpose(frame.matrix);
    (*walk).slabs.spread = ray.radiusPerT * vec3f(length(rows[0]), length(rows[1]), length(rows[2]));
    (*walk).slabs.tAxis = sceneSlabs(ray).tAxis * sceneFromGeometryAt(placed.placement, ray.time).matrix;
  }
}

fn isTreeDone(walk: ptr<function, Walk>) -> bool {
  let left = (*walk).leaves.left | (*walk).waiting.left | ((*walk).children.y & 0xffu);
  return (left == 0u) & ((*walk).height == (*walk).topHeight);
}

// Leaves an instance in which nothing is left, and ends the walk if nothing is left outside it either.
fn leaveInstance(walk: ptr<function, Walk>) {
  if isTreeDone(walk) & ((*walk).topHeight != 0u) {
    (*walk).height -= 2u;
    let leaves = bvhStack[(*walk).height + 1u];
    (*walk).leaves = Leaves(leaves.x, leaves.y & 0xffu, leaves.y >> 8u);
    (*walk).children = bvhStack[(*walk).height];
    (*walk).topHeight = 0u;
    (*walk).slabs = sceneSlabs((*walk).ray);
  }
  (*walk).going &= !isTreeDone(walk);
}

fn moveUpLeaves(walk: ptr<function, Walk>) {
  if (*walk).leaves.left == 0u {
    (*walk).leaves = (*walk).waiting;
    (*walk).waiting.left = 0u;
  }
}

// Visits the next node of the tree that the walk is in, if there is one and its leaves will find room.
fn visitNode(walk: ptr<function, Walk>) {
  moveUpLeaves(walk);
  if (((*walk).children.y & 0xffu) == 0u) & ((*walk).height > (*walk).topHeight) {
    (*walk).height--;
    (*walk).children = bvhStack[(*walk).height];
  }
  let children = (*walk).children;
  // The stack has room for the leaves of only one node of the top level.
  let inTheWay = select((*walk).waiting.left, (*walk).leaves.left, (*walk).topHeight == 0u);
  if (inTheWay != 0u) | ((children.y & 0xffu) == 0u) {
    return;
  }
  let octant = (*walk).slabs.octant;
  let index = children.x + bitsBelow(children.y >> 8u, lowestBit(children.y) ^ octant);
  let others = children.y & (children.y - 1u);
  if (others & 0xffu) != 0u {
    bvhStack[(*walk).height] = vec2u(children.x, others);
    (*walk).height++;
  }
  var record: Record;
  if (*walk).topHeight == 0u {
    record = bvhTop[index];
  } else {
    record = bvhNodes[(*walk).firstNode + index];
  }
  let node = nodeFrom(record);
  let hit = slotsHit((*walk).slabs, node, (*walk).ray.tMin, (*walk).ray.tMax);
  let toVisit = inRayOrder((hit * EVERY_BYTE) & node.links.slots, octant);
  (*walk).children = vec2u(node.links.firstChild, ((node.links.slots & 0xffu) << 8u) | (toVisit & 0xffu));
  (*walk).waiting = Leaves(node.links.firstLeaf, toVisit >> 8u, node.links.slots >> 8u);
  moveUpLeaves(walk);
  (*walk).cost++;
}

fn contactWith(walk: ptr<function, Walk>, kind: u32, stored: u32) -> Contact {
  let origin = (*walk).slabs.origin;
  @if(BVH_SPLATS) if kind == SPLAT {
    return hitSplat(origin, (*walk).direction, gaussianOf(bvhElements[stored]));
  }
  let ray = (*walk).ray;
  let shape = shapeAt(stored, (*walk).flags, ray.time);
  var contact = noContact();
  @if(BVH_CURVES || BVH_POINTS) if kind != TRIANGLE {
    contact = hitRound((*walk).direction, shape[0] - origin, shape[1] - shape[0], shape[2].xy, ray.tMin);
    @if(BVH_CONES) if contact.t == MISS {
      // The cone is tested in scene space, where it is round.
      let toScene = sceneFromGeometryAt((*walk).placement, ray.time).matrix;
      contact = hitSegment(Cone(ray.direction, ray.radiusPerT), toScene * (shape[0] - origin), toScene * (shape[1] - origin));
    }
    return contact;
  }
  @if(BVH_TRIANGLES) contact = hitTriangle((*walk).shear, shape[0] - origin, shape[1] - origin, shape[2] - origin);
  return contact;
}

// Tests the element that the walk has come upon, if any.
fn testElement(walk: ptr<function, Walk>) -> Hit {
  if ((*walk).leaves.left != 0u) & ((*walk).topHeight != 0u) {
    let flags = (*walk).flags;
    let stored = storedAt((*walk).firstElement, flags, takeLeaf(walk));
    let contact = contactWith(walk, kindIn(flags), stored);
    (*walk).cost++;
    if contact.t >= (*walk).ray.tMin && contact.t <= (*walk).ray.tMax {
      let ids = memberAndIndex(flags, indexOf(bvhElements[stored]));
      return Hit(contact.uv, contact.t, (*walk).instance + ids.x, ids.y, kindIn(flags), flags, (*walk).placement + ids.x, stored);
    }
  }
  return noHit();
}

// One turn of the walk, and the hit that it came upon, if any. Each of its steps may also be left for a later turn.
fn advance(walk: ptr<function, Walk>) -> Hit {
  leaveInstance(walk);
  enterInstance(walk);
  visitNode(walk);
  return testElement(walk);
}
