// Stage 2, after the depth sort: lays the footprints of one page out front to back, and counts each one's tiles.
import package::gpu::dispatch::workgroupIndex;
import package::primitives::count::elementCount;
import super::footprint::{Footprint, tileSpanOf};

const WORKGROUP_SIZE = 256u;

struct Page {
  first: u32,
  count: u32,
}

@group(0) @binding(0) var<uniform> page: Page;
@group(0) @binding(1) var<storage, read> slotFromRank: array<u32>;
@group(0) @binding(2) var<storage, read> footprints: array<Footprint>;
@group(0) @binding(3) var<storage, read_write> rankedFootprints: array<Footprint>;
@group(0) @binding(4) var<storage, read_write> spanAreas: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let rank = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if rank >= elementCount() {
    return;
  }
  let index = slotFromRank[rank] - page.first;
  if index >= page.count {
    return;
  }
  let footprint = footprints[index];
  let span = tileSpanOf(footprint);
  let size = span.last - span.first + 1u;
  rankedFootprints[rank] = footprint;
  spanAreas[rank] = size.x * size.y;
}
