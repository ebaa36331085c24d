// The closest point for each of a list of probes. It runs once per page, in order.
import super::closest_point::{Probe, Nearest, nothingNear, closestPoint};
import super::instance::FarPosition;
import super::scene::bvhPage;
import constants::WORKGROUP_SIZE;
import package::gpu::dispatch::workgroupIndex;

struct Search {
  // What the probes' positions are relative to.
  origin: FarPosition,
  probeCount: u32,
  backPenalty: f32,
  time: f32,
}

@group(0) @binding(0) var<uniform> search: Search;
// A position and a direction for each.
@group(0) @binding(1) var<storage, read> probes: array<f32>;
// Instance and element.
@group(0) @binding(2) var<storage, read_write> foundIds: array<vec2u>;
// u, v, distance and cost.
@group(0) @binding(3) var<storage, read_write> foundPlaces: array<vec4f>;

fn vectorAt(at: u32) -> vec3f {
  return vec3f(probes[at], probes[at + 1u], probes[at + 2u]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if index >= search.probeCount {
    return;
  }
  var known = nothingNear();
  if bvhPage > 0u {
    let place = foundPlaces[index];
    known = Nearest(place.xy, place.z, place.w, foundIds[index].x, foundIds[index].y);
  }
  let position = FarPosition(search.origin.rounded, search.origin.rest + vectorAt(6u * index));
  let best = closestPoint(Probe(position, vectorAt(6u * index + 3u), search.backPenalty, search.time), known);
  foundIds[index] = vec2u(best.instance, best.element);
  foundPlaces[index] = vec4f(best.uv, best.distance, best.cost);
}
