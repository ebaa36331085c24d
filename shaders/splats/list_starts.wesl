// Stage 4, after the sort by tile: where each tile's list starts. One more than the last tile gives the end.
import package::primitives::count::elementCount;

@group(0) @binding(0) var<uniform> tileCount: u32;
@group(0) @binding(1) var<storage, read> entryTiles: array<u32>;
@group(0) @binding(2) var<storage, read_write> listStarts: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x > tileCount {
    return;
  }
  var low = 0u;
  var high = elementCount();
  while low < high {
    let middle = low + (high - low) / 2u;
    if entryTiles[middle] < id.x {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  listStarts[id.x] = low;
}
