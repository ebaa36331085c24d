// The node of both levels: eight slots with boxes of a byte per side, after Ylitie, Karras and Laine 2017. A slot's three
// bits say on which side of the middle it lies along x, y and z, so a ray's signs give the order to visit them in.
import super::box::{Box, boxOf};

// How nodes, and the top level's instances, are stored.
struct Record {
  a: vec4u,
  b: vec4u,
  c: vec4u,
  d: vec4u,
  e: vec4u,
}

// Indices count from the tree's start, where its root is, so a finished tree can be moved by copying it.
struct Links {
  firstChild: u32,
  firstLeaf: u32,
  // A bit per slot in each byte: it holds a node; it holds a first leaf; a second; a third. Children lie in the order of
  // their bits, and so do leaves.
  slots: u32,
  level: u32,
}

struct Node {
  links: Links,
  // A side of a slot's box is at origin + byte * step.
  origin: vec3f,
  step: vec3f,
  // The bytes along each axis: the low sides of slots 0 to 3 and 4 to 7, then the high sides.
  x: vec4u,
  y: vec4u,
  z: vec4u,
}

const SLOTS = 8u;
const EVERY_BYTE = 0x01010101u;

fn nodeFrom(record: Record) -> Node {
  let links = Links(record.b.x, record.b.y, record.b.z, record.b.w & 0xffffu);
  let step = bitcast<vec3f>(vec3u(record.a.w << 16u, record.a.w & 0xffff0000u, record.b.w & 0xffff0000u));
  return Node(links, bitcast<vec3f>(record.a.xyz), step, record.c, record.d, record.e);
}

// The low 16 bits of each step must be zero.
fn recordOfNode(node: Node) -> Record {
  let step = bitcast<vec3u>(node.step);
  let links = vec4u(node.links.firstChild, node.links.firstLeaf, node.links.slots, step.z | node.links.level);
  return Record(vec4u(bitcast<vec3u>(node.origin), step.y | (step.x >> 16u)), links, node.x, node.y, node.z);
}

fn bitsBelow(mask: u32, bit: u32) -> u32 {
  return countOneBits(mask & ((1u << bit) - 1u));
}

fn isUsed(links: Links, slot: u32) -> bool {
  return ((links.slots >> slot) & EVERY_BYTE) != 0u;
}

fn holdsChild(links: Links, slot: u32) -> bool {
  return ((links.slots >> slot) & 1u) != 0u;
}

fn childIn(links: Links, slot: u32) -> u32 {
  return links.firstChild + bitsBelow(links.slots, slot);
}

fn leafCountIn(links: Links, slot: u32) -> u32 {
  return countOneBits((links.slots >> (8u + slot)) & EVERY_BYTE);
}

fn leafIn(links: Links, slot: u32, which: u32) -> u32 {
  return links.firstLeaf + bitsBelow(links.slots >> 8u, 8u * which + slot);
}

fn slotBox(node: Node, slot: u32) -> Box {
  let shift = vec3u(8u * (slot % 4u));
  let low = select(vec3u(node.x.x, node.y.x, node.z.x), vec3u(node.x.y, node.y.y, node.z.y), slot >= 4u);
  let high = select(vec3u(node.x.z, node.y.z, node.z.z), vec3u(node.x.w, node.y.w, node.z.w), slot >= 4u);
  let from0 = vec3f((low >> shift) & vec3u(0xffu)) * node.step;
  let to0 = vec3f((high >> shift) & vec3u(0xffu)) * node.step;
  // Wider by more than the rounding of these sums.
  let slack = 2.5e-7 * (abs(node.origin) + 255.0 * node.step);
  return boxOf(node.origin + from0 - slack, node.origin + to0 + slack);
}
