// The items that one submission covers. Every kernel of this folder runs one thread per item.
import package::gpu::dispatch::workgroupIndex;

struct Slice {
  first: u32,
  count: u32,
}

const THREADS = 64u;
const NONE = 0xffffffffu;

@group(0) @binding(0) var<uniform> slice: Slice;

// NONE for the surplus threads.
fn itemOf(workgroup: vec3u, thread: u32) -> u32 {
  let index = workgroupIndex(workgroup) * THREADS + thread;
  return select(NONE, slice.first + index, index < slice.count);
}
