// Points of a mesh at which to measure its distance from the source, as the probes of `bvh/find_points.wesl`.
import super::slice::{THREADS, NONE, itemOf};
import super::triangle::{sourcePositions, sourceVertex};

struct Sampling {
  triangles: u32,
  // Turns a length into a unit whose squares sum to less than 2^32 over the mesh.
  scale: f32,
  // The first probes are spread by area. The others are at every `vertexStride`th vertex.
  byArea: u32,
  vertexStride: u32,
}

// The probes that `probes` and `foundPlaces` hold.
struct Batch {
  firstProbe: u32,
  probeCount: u32,
}

@group(0) @binding(9) var<uniform> batch: Batch;
@group(0) @binding(10) var<uniform> sampling: Sampling;
@group(0) @binding(11) var<storage, read_write> counts: array<u32>;
@group(0) @binding(12) var<storage, read> areaStarts: array<u32>;
@group(0) @binding(13) var<storage, read_write> probes: array<f32>;
@group(0) @binding(14) var<storage, read> foundPlaces: array<vec4f>;
// For each run of probes: the sum of the distances of those that are spread by area, and the greatest of all.
@group(0) @binding(15) var<storage, read_write> tallies: array<vec2f>;

const PROBES_PER_TALLY = 64u;

@compute @workgroup_size(THREADS)
fn countAreas(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index != NONE {
    let a = sourceVertex(3u * index);
    let normal = cross(sampling.scale * (sourceVertex(3u * index + 1u) - a), sampling.scale * (sourceVertex(3u * index + 2u) - a));
    counts[index] = u32(round(0.5 * length(normal)));
  }
}

fn pointByArea(sample: u32) -> vec3f {
  let covered = u32((f32(sample) + 0.5) / f32(sampling.byArea) * f32(areaStarts[sampling.triangles]));
  var index = 0u;
  for (var end = sampling.triangles; end - index > 1u;) {
    let middle = (index + end) / 2u;
    if areaStarts[middle] <= covered {
      index = middle;
    } else {
      end = middle;
    }
  }
  // Roberts's sequence of low discrepancy, folded onto the triangle.
  let square = vec2f(vec2u(3242174889u, 2447445414u) * sample) / 4294967296.0;
  let uv = select(square, 1.0 - square, square.x + square.y > 1.0);
  let a = sourceVertex(3u * index);
  return a + uv.x * (sourceVertex(3u * index + 1u) - a) + uv.y * (sourceVertex(3u * index + 2u) - a);
}

@compute @workgroup_size(THREADS)
fn place(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let probe = batch.firstProbe + item;
  var point: vec3f;
  if probe < sampling.byArea {
    point = pointByArea(probe);
  } else {
    let first = 3u * sampling.vertexStride * (probe - sampling.byArea);
    point = vec3f(sourcePositions[first], sourcePositions[first + 1u], sourcePositions[first + 2u]);
  }
  for (var axis = 0u; axis < 3u; axis++) {
    probes[6u * item + axis] = point[axis];
  }
}

@compute @workgroup_size(THREADS)
fn tally(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  var found = vec2f();
  for (var probe = PROBES_PER_TALLY * item; probe < min(PROBES_PER_TALLY * (item + 1u), batch.probeCount); probe++) {
    let gap = foundPlaces[probe].z;
    found = vec2f(found.x + select(0.0, gap, batch.firstProbe + probe < sampling.byArea), max(found.y, gap));
  }
  tallies[batch.firstProbe / PROBES_PER_TALLY + item] = found;
}
