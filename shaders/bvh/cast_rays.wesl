// One closest hit for each of a list of rays. It runs once per page, in order.
import super::closest_hit::{Ray, Hit, noHit, closestHit};
import super::scene::boundPage;
import constants::WORKGROUP_SIZE;
import package::gpu::dispatch::workgroupIndex;

@group(0) @binding(0) var<uniform> rayCount: u32;
@group(0) @binding(1) var<storage, read> rays: array<Ray>;
@group(0) @binding(2) var<storage, read_write> hits: array<Hit>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if index >= rayCount {
    return;
  }
  var known = noHit(rays[index]);
  if boundPage > 0u {
    known = hits[index];
  }
  hits[index] = closestHit(rays[index], known);
}
