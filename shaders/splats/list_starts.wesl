// Stage 4, after the sort by tile: where each tile's list starts, and the order in which to blend the tiles. Long
// lists go first, so that the GPU is not left waiting for one of them at the end.
import package::primitives::count::elementCount;

// A list is long when it has this many times the mean length.
const LONG = 4u;

// How many tiles have been placed at either end of the order. They start as zeros.
struct Placed {
  long: atomic<u32>,
  short: atomic<u32>,
}

@group(0) @binding(0) var<uniform> tileCount: u32;
@group(0) @binding(1) var<storage, read> entryTiles: array<u32>;
@group(0) @binding(2) var<storage, read_write> listStarts: array<u32>;
@group(0) @binding(3) var<storage, read_write> tileOrder: array<u32>;
@group(0) @binding(4) var<storage, read_write> placed: Placed;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let tile = id.x;
  if tile >= tileCount {
    return;
  }
  // Two binary searches side by side: for the list's start, and for its end.
  let entries = elementCount();
  var below = vec2u(0u);
  for (var step = (1u << firstLeadingBit(entries | 1u)); step > 0u; step /= 2u) {
    let next = min(below + step, vec2u(entries));
    let tiles = vec2u(entryTiles[max(next.x, 1u) - 1u], entryTiles[max(next.y, 1u) - 1u]);
    below = select(below, next, tiles < vec2u(tile, tile + 1u));
  }
  listStarts[tile] = below.x;
  if tile == tileCount - 1u {
    listStarts[tileCount] = entries;
  }
  if below.y - below.x > LONG * (entries / tileCount) {
    tileOrder[atomicAdd(&placed.long, 1u)] = tile;
  } else {
    tileOrder[tileCount - 1u - atomicAdd(&placed.short, 1u)] = tile;
  }
}
