// Gives each vertex the colour of the visible samples around it, and measures how far it is from them.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::samples::{Surfel, sortedSamples, searchAround, nextSample, falloff, distanceToDisc};

@group(0) @binding(10) var<storage, read> surfels: array<Surfel>;
@group(0) @binding(11) var<storage, read> positions: array<f32>;
@group(0) @binding(12) var<storage, read_write> colors: array<u32>;
@group(0) @binding(13) var<storage, read_write> errors: array<f32>;

const SMALLEST_RADIUS = 1.9;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let point = vec3f(positions[3u * item], positions[3u * item + 1u], positions[3u * item + 2u]);
  var sum = vec4f(0.0);
  var error = 2048.0;
  var found = 0u;
  for (var radius = SMALLEST_RADIUS; found < 6u && radius < 1024.0; radius *= 2.0) {
    var search = searchAround(point, radius);
    for (var index = nextSample(&search); index != NONE; index = nextSample(&search)) {
      let sample = sortedSamples[index];
      let near = falloff(sample.position - point, radius);
      if near > 0.0 && surfels[index].area > 0.0 {
        var disc = surfels[index];
        disc.center = sample.position;
        sum += f32(search.stride) * near * disc.area * vec4f(unpack4x8unorm(sample.color).rgb, 1.0);
        error = min(error, distanceToDisc(point, disc, 0.5 * disc.radius));
        found++;
      }
    }
  }
  colors[item] = pack4x8unorm(vec4f(sum.rgb / max(sum.w, 1e-30), 1.0));
  errors[item] = error;
}
