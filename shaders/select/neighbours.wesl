// Counts each splat's neighbours within a radius, exactly, up to a number that is enough. `link` chains some splats by the
// hash of their cell, `count` looks every splat up in those chains, and `mark` turns the counts into a mask.
//
// A lone splat beside a dense cell would walk a chain of thousands, one link at a time. It gives up instead. Then `link`
// chains the few that gave up, and `credit` has every splat look them up, which all can do at once.
import constants::LOG_SCALE_RANGE;
import package::splats::stored::storedCenters;
import super::page::{Page, THREADS, bitOf, isPresent, threadIndex};

// In a count.
const GAVE_UP = 0x80000000u;

struct Search {
  // To a space that all pages share, in units of the cell's side: twice the radius.
  cellsFromStored: mat4x4f,
  page: Page,
  // `count` and `credit` take the page in slices.
  firstIndex: u32,
  // The slot of the node's first splat in `counts`, and that of the first link.
  firstSlot: u32,
  firstLinkSlot: u32,
  enough: u32,
  // How many links a splat follows before it gives up.
  patience: u32,
  hashMask: u32,
  isMasked: u32,
  linksDoubtful: u32,
  marksLonely: u32,
  // Only splats whose largest stored log scale lies above the first and up to the second look at this radius.
  logScales: vec2f,
}

struct Link {
  position: vec3f,
  // One more than the next link of the chain, or 0.
  next: u32,
}

@group(0) @binding(0) var<uniform> search: Search;
@group(0) @binding(1) var<storage, read> among: array<u32>;
@group(0) @binding(2) var<storage, read_write> heads: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> links: array<Link>;
@group(0) @binding(4) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> hits: array<atomic<u32>>;

fn hashOf(cell: vec3i) -> u32 {
  let mixed = dot(bitcast<vec3u>(cell), vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
  return (((mixed ^ (mixed >> 15u)) * 0x2c1b3c6du) >> 8u) & search.hashMask;
}

fn inCells(center: vec4u) -> vec3f {
  return clamp((search.cellsFromStored * vec4f(bitcast<vec3f>(center.xyz), 1.0)).xyz, vec3f(-1e9), vec3f(1e9));
}

fn slotOf(i: u32) -> u32 {
  return search.firstSlot + search.page.firstBit + i;
}

fn looksAtThisRadius(center: vec4u) -> bool {
  let logScale = unpack2x16snorm(center.w).x * LOG_SCALE_RANGE;
  return logScale > search.logScales.x && logScale <= search.logScales.y;
}

// One of the eight cells that the radius reaches into. Its own comes first, where it is likeliest to find enough.
fn cellNear(position: vec3f, corner: u32) -> vec3i {
  let side = select(vec3i(-1), vec3i(1), fract(position) >= vec3f(0.5));
  return vec3i(floor(position)) + side * vec3i((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
}

// Two of the cells may share a chain.
fn isNeighbour(other: Link, position: vec3f, cell: vec3i) -> bool {
  return distance(other.position, position) <= 0.5 && all(vec3i(floor(other.position)) == cell);
}

@compute @workgroup_size(THREADS)
fn link(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  let index = search.page.firstBit + i;
  if i >= search.page.count || !isPresent(storedCenters[i]) || (search.isMasked != 0u && (among[index / 32u] & bitOf(index)) == 0u) {
    return;
  }
  if search.linksDoubtful != 0u {
    let found = atomicLoad(&counts[slotOf(i)]);
    if found < GAVE_UP || found - GAVE_UP >= search.enough || !looksAtThisRadius(storedCenters[i]) {
      return;
    }
    atomicStore(&counts[slotOf(i)], 0u);
  }
  let position = inCells(storedCenters[i]);
  let own = slotOf(i) - search.firstLinkSlot;
  links[own] = Link(position, atomicExchange(&heads[hashOf(vec3i(floor(position)))], own + 1u));
}

@compute @workgroup_size(THREADS)
fn count(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = search.firstIndex + threadIndex(id, thread);
  if i >= search.page.count || !isPresent(storedCenters[i]) || !looksAtThisRadius(storedCenters[i]) {
    return;
  }
  let before = atomicLoad(&counts[slotOf(i)]);
  var found = before & ~GAVE_UP;
  var patience = search.patience;
  let position = inCells(storedCenters[i]);
  for (var corner = 0u; corner < 8u && found < search.enough; corner++) {
    let cell = cellNear(position, corner);
    for (var at = atomicLoad(&heads[hashOf(cell)]); at != 0u && found < search.enough && patience > 0u; patience--) {
      let other = links[at - 1u];
      found += u32(isNeighbour(other, position, cell));
      at = other.next;
    }
  }
  atomicStore(&counts[slotOf(i)], found | select(before & GAVE_UP, GAVE_UP, patience == 0u));
}

@compute @workgroup_size(THREADS)
fn credit(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = search.firstIndex + threadIndex(id, thread);
  if i >= search.page.count || !isPresent(storedCenters[i]) {
    return;
  }
  let position = inCells(storedCenters[i]);
  for (var corner = 0u; corner < 8u; corner++) {
    let cell = cellNear(position, corner);
    for (var at = atomicLoad(&heads[hashOf(cell)]); at != 0u; ) {
      let other = links[at - 1u];
      let slot = search.firstLinkSlot + at - 1u;
      if isNeighbour(other, position, cell) && atomicLoad(&counts[slot]) < search.enough {
        atomicAdd(&counts[slot], 1u);
      }
      at = other.next;
    }
  }
}

@compute @workgroup_size(THREADS)
fn mark(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i >= search.page.count || !isPresent(storedCenters[i]) {
    return;
  }
  if ((atomicLoad(&counts[slotOf(i)]) & ~GAVE_UP) < search.enough) == (search.marksLonely != 0u) {
    let index = search.page.firstBit + i;
    atomicOr(&hits[index / 32u], bitOf(index));
  }
}
