// The narrow band: the bricks of 4 x 4 x 4 grid corners that lie near the surface, numbered in order of z, y, x.
// Coordinates are in voxels, with corners at whole numbers. The grid's outermost bricks are never in the band.
import super::mask::bitOf;
import super::slice::NONE;

struct Grid {
  // Along each axis.
  bricks: vec3u,
}

// The layers of bricks whose per-corner arrays are in memory.
struct Slab {
  firstBrick: u32,
  endBrick: u32,
  firstCell: u32,
  firstVertex: u32,
  // The first and the last plane of corners in use.
  lowZ: i32,
  highZ: i32,
}

@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<uniform> slab: Slab;
// For each 32 keys: which are in the band, and how many bricks of the band come before.
@group(0) @binding(3) var<storage, read> brickMap: array<vec2u>;
@group(0) @binding(4) var<storage, read> brickKeys: array<u32>;

fn unit(axis: u32) -> vec3i {
  return vec3i(vec3u(axis) == vec3u(0u, 1u, 2u));
}

// The corners of a cell are numbered x + 2 y + 4 z.
fn cornerOffset(index: u32) -> vec3i {
  return vec3i(vec3u(index, index >> 1u, index >> 2u) & vec3u(1u));
}

fn keyOf(place: vec3i) -> u32 {
  return u32(place.x) + grid.bricks.x * (u32(place.y) + grid.bricks.y * u32(place.z));
}

fn placeOf(brick: u32) -> vec3i {
  let key = brickKeys[brick];
  let row = key / grid.bricks.x;
  return vec3i(vec3u(key % grid.bricks.x, row % grid.bricks.y, row / grid.bricks.y));
}

fn bricksBefore(key: u32) -> u32 {
  let entry = brickMap[key >> 5u];
  return entry.y + countOneBits(entry.x & ((1u << (key & 31u)) - 1u));
}

// NONE outside the band.
fn brickAt(place: vec3i) -> u32 {
  let key = keyOf(place);
  let entry = brickMap[key >> 5u];
  let bit = 1u << (key & 31u);
  return select(NONE, entry.y + countOneBits(entry.x & (bit - 1u)), (entry.x & bit) != 0u);
}

fn brickOfCorner(corner: vec3i) -> u32 {
  return brickAt(corner >> vec3u(2u));
}

// The corner's index in the slab's arrays, or NONE.
fn slotOf(corner: vec3i) -> u32 {
  let brick = brickOfCorner(corner);
  let resident = brick >= slab.firstBrick && brick < slab.endBrick;
  return select(NONE, 64u * (brick - slab.firstBrick) + bitOf(corner), resident);
}
