// A counting sort of the points that the probes found, by instance, since `look.wesl` can bind only one material's textures.
import package::remesh::slice::{THREADS, NONE, itemOf};

// As `bvh/find_points.wesl` leaves them.
@group(0) @binding(1) var<storage, read> foundIds: array<vec2u>;
@group(0) @binding(2) var<storage, read> foundPlaces: array<vec4f>;
// By instance: first how many samples it has, and then where they start.
@group(0) @binding(3) var<storage, read_write> groups: array<atomic<u32>>;
// By probe: first its place among its instance's samples, and then among all.
@group(0) @binding(4) var<storage, read_write> slots: array<u32>;
@group(0) @binding(5) var<storage, read_write> samples: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> looks: array<vec4u>;
// A surface that is farther than this lends no normal.
@group(0) @binding(7) var<uniform> normalReach: f32;

@compute @workgroup_size(THREADS)
fn countSamples(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let probe = itemOf(id, thread);
  if probe != NONE {
    slots[probe] = atomicAdd(&groups[foundIds[probe].x], 1u);
  }
}

@compute @workgroup_size(THREADS)
fn placeSamples(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let probe = itemOf(id, thread);
  if probe != NONE {
    let place = foundPlaces[probe];
    slots[probe] += atomicLoad(&groups[foundIds[probe].x]);
    samples[slots[probe]] = vec4u(foundIds[probe].y, bitcast<vec2u>(place.xy), u32(place.z <= normalReach));
  }
}

@compute @workgroup_size(THREADS)
fn collectLooks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let probe = itemOf(id, thread);
  if probe != NONE {
    looks[probe] = samples[slots[probe]];
  }
}
