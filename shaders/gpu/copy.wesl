// Copies a buffer, 16 bytes a thread: as fast as a kernel can read and write memory.
import super::dispatch::workgroupIndex;

@group(0) @binding(0) var<storage, read> original: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> copied: array<vec4u>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = 256u * workgroupIndex(group) + thread;
  if index < arrayLength(&copied) {
    copied[index] = original[index];
  }
}
