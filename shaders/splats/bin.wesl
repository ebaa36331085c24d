// Stage 3: one entry for each tile of each splat's span, front to back. An entry's key is its tile, or DROPPED_KEY
// where the ellipse misses the tile, and the sort by tile then leaves those out. Workgroups share out the entries
// evenly rather than the splats, so a splat that fills the screen is spread over many.
import constants::{ENTRIES_PER_BLOCK, LENGTH_CLASSES};
import package::gpu::dispatch::{workgroupIndex, divideRoundingUp};
import super::entry_key::entryKeyOf;
import super::footprint::{Footprint, Region, TILE_PX, outlineOf, tileSpanOf, touchesSquare};

const WORKGROUP_SIZE = 256u;
const DROPPED_KEY = 0xffffffffu;
// This many spans of at most 2^16 tiles cannot add up to a whole turn of a u32.
const WRAP_STRIDE = 32768u;

struct Binning {
  region: Region,
  rankCapacity: u32,
  entryCapacity: u32,
  // Tiles per row of the mask, or 0 without one.
  maskWidth: u32,
  regionIndex: u32,
}

// What the region needed, whether or not it fitted. It starts as zeros.
struct Demand {
  visible: u32,
  entries: u32,
  entriesWrapped: atomic<u32>,
}

@group(0) @binding(0) var<uniform> binning: Binning;
@group(0) @binding(1) var<storage, read> visibleCount: u32;
@group(0) @binding(2) var<storage, read> entryCount: u32;
@group(0) @binding(3) var<storage, read> firstEntryFromRank: array<u32>;
@group(0) @binding(4) var<storage, read_write> rankFromBlock: array<u32>;
@group(0) @binding(5) var<storage, read_write> demands: array<Demand>;
// Cleared here for `list_starts`.
@group(0) @binding(6) var<storage, read_write> classSizes: array<u32, LENGTH_CLASSES>;
@group(0) @binding(7) var<storage, read> rankedFootprints: array<Footprint>;
@group(0) @binding(8) var<storage, read> tileMask: array<u32>;
@group(0) @binding(9) var<storage, read_write> entryTiles: array<vec4u>;
@group(0) @binding(10) var<storage, read_write> entryRanks: array<vec4u>;

fn rankHolding(entry: u32, firstRank: u32, ranks: u32) -> u32 {
  var low = firstRank;
  for (var size = ranks; size > 1u; size -= size / 2u) {
    let middle = low + size / 2u;
    low = select(low, middle, firstEntryFromRank[middle] <= entry);
  }
  return low;
}

// One thread per block of entries, and one more, finds the splat that the block starts in.
@compute @workgroup_size(WORKGROUP_SIZE)
fn plan(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  let ranks = min(visibleCount, binning.rankCapacity);
  let blocks = divideRoundingUp(min(entryCount, binning.entryCapacity), ENTRIES_PER_BLOCK);
  if block == 0u {
    demands[binning.regionIndex].visible = visibleCount;
    demands[binning.regionIndex].entries = entryCount;
  }
  if block < LENGTH_CLASSES {
    classSizes[block] = 0u;
  }
  if block < WORKGROUP_SIZE {
    for (var rank = block * WRAP_STRIDE; rank < ranks; rank += WORKGROUP_SIZE * WRAP_STRIDE) {
      let next = select(entryCount, firstEntryFromRank[min(rank + WRAP_STRIDE, ranks - 1u)], rank + WRAP_STRIDE < ranks);
      if next < firstEntryFromRank[rank] {
        atomicStore(&demands[binning.regionIndex].entriesWrapped, 1u);
      }
    }
  }
  if block > blocks {
    return;
  }
  rankFromBlock[block] = rankHolding(block * ENTRIES_PER_BLOCK, 0u, ranks);
}

fn isWanted(tile: vec2u) -> bool {
  if binning.maskWidth == 0u {
    return true;
  }
  let index = tile.y * binning.maskWidth + tile.x;
  return ((tileMask[index / 4u] >> (8u * (index % 4u))) & 255u) != 0u;
}

fn keyOf(entry: u32, rank: u32) -> u32 {
  let footprint = rankedFootprints[rank];
  let span = tileSpanOf(footprint);
  let width = span.last.x - span.first.x + 1u;
  let inSpan = entry - firstEntryFromRank[rank];
  // Exact for 16 bits by 9, and much cheaper than an integer division.
  let row = u32((f32(inSpan) + 0.5) / f32(width));
  let inRegion = span.first + vec2u(inSpan - row * width, row);
  let tile = binning.region.first + inRegion;
  let outline = outlineOf(footprint);
  let key = entryKeyOf(inRegion.y * binning.region.size.x + inRegion.x, outline, vec2f(tile * TILE_PX));
  return select(DROPPED_KEY, key, touchesSquare(outline, vec2f(tile * TILE_PX), f32(TILE_PX)) & isWanted(tile));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn emit(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = workgroupIndex(id);
  let entries = min(entryCount, binning.entryCapacity);
  if block * ENTRIES_PER_BLOCK >= entries {
    return;
  }
  let firstRank = rankFromBlock[block];
  // Every span has a tile, so a block meets no more splats than it has entries.
  let ranks = min(rankFromBlock[block + 1u] - firstRank + 1u, ENTRIES_PER_BLOCK);
  // A thread writes four entries in a row, which lie in the first one's splat or in the three after it.
  let first = block * ENTRIES_PER_BLOCK + 4u * thread;
  if first >= entries {
    return;
  }
  let own = first + vec4u(0u, 1u, 2u, 3u);
  let rank = rankHolding(first, firstRank, ranks);
  var held = vec4u(rank);
  for (var later = 1u; later < 4u; later++) {
    let start = select(0xffffffffu, firstEntryFromRank[rank + later], rank + later < firstRank + ranks);
    held += vec4u(vec4u(start) <= own);
  }
  entryTiles[first / 4u] = vec4u(keyOf(own.x, held.x), keyOf(own.y, held.y), keyOf(own.z, held.z), keyOf(own.w, held.w));
  entryRanks[first / 4u] = held;
}
