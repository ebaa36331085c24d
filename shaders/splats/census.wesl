// For a region whose lists do not fit: how many entries each of its tiles would take. A span adds to its four corners
// of a table one larger than the region each way, and running sums along both axes turn those into the counts.
import package::gpu::dispatch::workgroupIndex;
import super::footprint::{Footprint, tileSpanOf};

const WORKGROUP_SIZE = 256u;
const UNSEEN = 0xffffffffu;

struct Census {
  firstSlot: u32,
  count: u32,
  cornersPerRow: u32,
}

@group(0) @binding(0) var<uniform> census: Census;
@group(0) @binding(1) var<storage, read> depthKeys: array<u32>;
@group(0) @binding(2) var<storage, read> footprints: array<Footprint>;
@group(0) @binding(3) var<storage, read_write> corners: array<atomic<i32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if i >= census.count || depthKeys[census.firstSlot + i] == UNSEEN {
    return;
  }
  let span = tileSpanOf(footprints[i]);
  let rows = vec2u(span.first.y, span.last.y + 1u) * census.cornersPerRow;
  atomicAdd(&corners[rows.x + span.first.x], 1);
  atomicAdd(&corners[rows.x + span.last.x + 1u], -1);
  atomicAdd(&corners[rows.y + span.first.x], -1);
  atomicAdd(&corners[rows.y + span.last.x + 1u], 1);
}
