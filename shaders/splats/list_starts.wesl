// Stage 4, after the sort by tile: where each tile's list starts, and the order in which to blend the tiles. Longer lists
// go first, so that the GPU is not left waiting for one of them at the end.
import constants::LENGTH_CLASSES;
import package::primitives::count::elementCount;
import super::entry_key::TILE_BITS;

@group(0) @binding(0) var<uniform> tileCount: u32;
@group(0) @binding(1) var<storage, read> entryTiles: array<u32>;
@group(0) @binding(2) var<storage, read_write> listStarts: array<u32>;
@group(0) @binding(3) var<storage, read_write> tileOrder: array<u32>;
// How many lists each class of lengths has. They start as zeros.
@group(0) @binding(4) var<storage, read_write> classSizes: array<atomic<u32>, LENGTH_CLASSES>;
@group(0) @binding(6) var<storage, read> finalSizes: array<u32, LENGTH_CLASSES>;
// For each tile, its list's class and its place within that.
@group(0) @binding(5) var<storage, read_write> classPlaces: array<vec2u>;

// Two classes to each doubling, from the float's exponent and its first digit.
fn classOf(length: u32) -> u32 {
  return min((bitcast<u32>(f32(length + 1u)) >> 22u) - 254u, LENGTH_CLASSES - 1u);
}

@compute @workgroup_size(64)
fn findStarts(@builtin(global_invocation_id) id: vec3u) {
  let tile = id.x;
  if tile >= tileCount {
    return;
  }
  // Two binary searches side by side: for the list's start, and for its end.
  let entries = elementCount();
  var below = vec2u(0u);
  for (var step = (1u << firstLeadingBit(entries | 1u)); step > 0u; step /= 2u) {
    let next = min(below + step, vec2u(entries));
    let tiles = vec2u(entryTiles[max(next.x, 1u) - 1u], entryTiles[max(next.y, 1u) - 1u]) & vec2u(TILE_BITS);
    below = select(below, next, tiles < vec2u(tile, tile + 1u));
  }
  listStarts[tile] = below.x;
  if tile == tileCount - 1u {
    listStarts[tileCount] = entries;
  }
  let lengthClass = classOf(below.y - below.x);
  classPlaces[tile] = vec2u(lengthClass, atomicAdd(&classSizes[lengthClass], 1u));
}

@compute @workgroup_size(64)
fn orderTiles(@builtin(global_invocation_id) id: vec3u) {
  let tile = id.x;
  if tile >= tileCount {
    return;
  }
  var turn = classPlaces[tile].y;
  for (var other = 0u; other < LENGTH_CLASSES; other++) {
    turn += select(0u, finalSizes[other], other > classPlaces[tile].x);
  }
  tileOrder[turn] = tile;
}
