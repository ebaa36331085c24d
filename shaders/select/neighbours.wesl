// Counts each splat's neighbours within a radius, exactly, up to a number that is enough. `link` chains one page's splats
// by the hash of their cell, `count` looks every splat up in those chains, and `mark` turns the counts into a mask.
import constants::LOG_SCALE_RANGE;
import package::splats::stored::storedCenters;
import super::page::{Page, THREADS, bitOf, isPresent, threadIndex};

struct Search {
  // To a space that all pages share, in units of the cell's side: twice the radius.
  cellsFromStored: mat4x4f,
  page: Page,
  // `count` takes the page in slices.
  firstIndex: u32,
  // The slot of the node's first splat in `counts`.
  firstSlot: u32,
  enough: u32,
  hashMask: u32,
  isMasked: u32,
  marksLonely: u32,
  // Only splats whose largest stored log scale lies above the first and up to the second look at this radius.
  logScales: vec2f,
}

struct Link {
  position: vec3f,
  // One more than the next splat of the chain, or 0.
  next: u32,
}

@group(0) @binding(0) var<uniform> search: Search;
@group(0) @binding(1) var<storage, read> among: array<u32>;
@group(0) @binding(2) var<storage, read_write> heads: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> links: array<Link>;
@group(0) @binding(4) var<storage, read_write> counts: array<u32>;
@group(0) @binding(5) var<storage, read_write> hits: array<atomic<u32>>;

fn hashOf(cell: vec3i) -> u32 {
  let mixed = dot(bitcast<vec3u>(cell), vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
  return (((mixed ^ (mixed >> 15u)) * 0x2c1b3c6du) >> 8u) & search.hashMask;
}

fn inCells(center: vec4u) -> vec3f {
  return clamp((search.cellsFromStored * vec4f(bitcast<vec3f>(center.xyz), 1.0)).xyz, vec3f(-1e9), vec3f(1e9));
}

@compute @workgroup_size(THREADS)
fn link(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  let index = search.page.firstBit + i;
  if i >= search.page.count || !isPresent(storedCenters[i]) || (search.isMasked != 0u && (among[index / 32u] & bitOf(index)) == 0u) {
    return;
  }
  let position = inCells(storedCenters[i]);
  links[i] = Link(position, atomicExchange(&heads[hashOf(vec3i(floor(position)))], i + 1u));
}

@compute @workgroup_size(THREADS)
fn count(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = search.firstIndex + threadIndex(id, thread);
  if i >= search.page.count {
    return;
  }
  let center = storedCenters[i];
  let logScale = unpack2x16snorm(center.w).x * LOG_SCALE_RANGE;
  if !isPresent(center) || logScale <= search.logScales.x || logScale > search.logScales.y {
    return;
  }
  let slot = search.firstSlot + search.page.firstBit + i;
  var found = counts[slot];
  let position = inCells(center);
  let side = select(vec3i(-1), vec3i(1), fract(position) >= vec3f(0.5));
  // Its own cell comes first, where it is likeliest to find enough.
  for (var corner = 0u; corner < 8u && found < search.enough; corner++) {
    let cell = vec3i(floor(position)) + side * vec3i((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    for (var at = atomicLoad(&heads[hashOf(cell)]); at != 0u && found < search.enough; ) {
      let other = links[at - 1u];
      // Two of the cells may share a chain.
      found += u32(distance(other.position, position) <= 0.5 && all(vec3i(floor(other.position)) == cell));
      at = other.next;
    }
  }
  counts[slot] = found;
}

@compute @workgroup_size(THREADS)
fn mark(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  let index = search.page.firstBit + i;
  if i < search.page.count && isPresent(storedCenters[i]) && (counts[search.firstSlot + index] < search.enough) == (search.marksLonely != 0u) {
    atomicOr(&hits[index / 32u], bitOf(index));
  }
}
