// Before and after the sort that puts samples in Morton order.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::samples::{Sample, cellOf, mortonKey};

@group(0) @binding(10) var<storage, read> unsorted: array<Sample>;
@group(0) @binding(11) var<storage, read_write> keys: array<u32>;
@group(0) @binding(12) var<storage, read> order: array<u32>;
@group(0) @binding(13) var<storage, read_write> reordered: array<Sample>;

@compute @workgroup_size(THREADS)
fn makeKeys(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item != NONE {
    keys[item] = mortonKey(cellOf(unsorted[item].position));
  }
}

@compute @workgroup_size(THREADS)
fn reorder(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item != NONE {
    reordered[item] = unsorted[order[item]];
  }
}
