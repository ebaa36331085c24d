// The part of a build stage that one dispatch does. See `build-steps.ts`.
import constants::WORKGROUP_SIZE;
import package::gpu::dispatch::workgroupIndex;

struct Slice {
  first: u32,
  end: u32,
}

@group(1) @binding(4) var<uniform> slice: Slice;

// At or past `slice.end` for the surplus threads.
fn itemOf(workgroupId: vec3u, thread: u32) -> u32 {
  return slice.first + workgroupIndex(workgroupId) * WORKGROUP_SIZE + thread;
}
