// Area, volume and bounds, for a run of faces a thread. The CPU adds the runs up in double precision.
import constants::RUN;
import package::remesh::slice::{THREADS, NONE, itemOf};

struct Measures {
  low: vec3f,
  twiceArea: f32,
  high: vec3f,
  // Six times the volume of the cones from `apex`, which is near the faces, so that little cancels.
  cones: f32,
  // Twice the sum of the faces' normals, weighted by area.
  normal: vec3f,
  apex: vec3f,
}

struct Sizes {
  faceCount: u32,
  // Lengths are multiplied by this power of two.
  scale: f32,
}

@group(0) @binding(1) var<storage, read> positions: array<f32>;
@group(0) @binding(2) var<storage, read> indices: array<u32>;
@group(0) @binding(3) var<storage, read_write> runs: array<Measures>;
@group(0) @binding(4) var<uniform> sizes: Sizes;

fn positionAt(corner: u32) -> vec3f {
  let at = 3u * indices[corner];
  return vec3f(positions[at], positions[at + 1u], positions[at + 2u]);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let run = itemOf(id, thread);
  if run == NONE {
    return;
  }
  let apex = positionAt(3u * RUN * run);
  var sum = Measures(apex, 0.0, apex, 0.0, vec3f(), apex);
  for (var face = RUN * run; face < min(RUN * run + RUN, sizes.faceCount); face++) {
    let a = positionAt(3u * face);
    let b = positionAt(3u * face + 1u);
    let c = positionAt(3u * face + 2u);
    let normal = cross((b - a) * sizes.scale, (c - a) * sizes.scale);
    sum.low = min(min(sum.low, a), min(b, c));
    sum.high = max(max(sum.high, a), max(b, c));
    sum.twiceArea += length(normal);
    sum.cones += dot((a - apex) * sizes.scale, normal);
    sum.normal += normal;
  }
  runs[run] = sum;
}
