// Lists the triangles of the places that were thickened as sheets or wires.
import super::cell::loadCell;
import super::slice::{THREADS, NONE, itemOf};
import super::solid::{halfOf, loadQuad};
import super::vertex_state::cellOfVertex;

@group(0) @binding(10) var<storage, read_write> counts: array<u32>;
@group(0) @binding(11) var<storage, read> starts: array<u32>;
@group(0) @binding(12) var<storage, read_write> triangles: array<u32>;

@compute @workgroup_size(THREADS)
fn count(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item != NONE {
    counts[item] = u32(loadCell(cellOfVertex(loadQuad(item).x)).thickened != 0u);
  }
}

@compute @workgroup_size(THREADS)
fn list(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE || starts[item] == starts[item + 1u] {
    return;
  }
  let quad = loadQuad(item);
  for (var i = 0u; i < 6u; i++) {
    triangles[6u * starts[item] + i] = halfOf(quad, i / 3u)[i % 3u];
  }
}
