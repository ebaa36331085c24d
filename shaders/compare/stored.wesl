// The surface that is compared against, and the slice of work that one dispatch does.
import package::gpu::dispatch::workgroupIndex;

const THREADS = 64u;

struct Slice {
  first: u32,
  count: u32,
}

@group(0) @binding(0) var<uniform> workSlice: Slice;
@group(0) @binding(1) var<storage, read> surfacePositions: array<f32>;
@group(0) @binding(2) var<storage, read> surfaceIndices: array<u32>;
// For each point, the normal of the plane through its neighbours, and the radius that they lie in.
@group(0) @binding(3) var<storage, read_write> surfacePlanes: array<vec4f>;

// Within the slice.
fn itemOf(id: vec3u, thread: u32) -> u32 {
  return workgroupIndex(id) * THREADS + thread;
}

fn surfacePosition(vertex: u32) -> vec3f {
  return vec3f(surfacePositions[3u * vertex], surfacePositions[3u * vertex + 1u], surfacePositions[3u * vertex + 2u]);
}
