// Where the depth maps put the surface: a few of its points, and the bricks that lie near it.
import package::remesh::band::{grid, keyOf};
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::views::{depthIn, facingIn, pointAt, View, wordAt};

const MIN_FACING = 0.2;

struct Marking {
  origin: vec3f,
  voxelSize: f32,
  // In voxels.
  reach: f32,
}

@group(0) @binding(10) var<storage, read> views: array<View>;
@group(0) @binding(11) var<storage, read> depths: array<u32>;
@group(0) @binding(12) var<storage, read_write> samples: array<vec4f>;
@group(0) @binding(13) var<storage, read_write> occupied: array<atomic<u32>>;
@group(0) @binding(14) var<uniform> marking: Marking;
@group(0) @binding(15) var<uniform> viewIndex: u32;
@group(0) @binding(16) var<uniform> samplesEach: u32;

// With the depth in w, or zero.
fn surfaceAt(view: View, pixel: vec2u) -> vec4f {
  let word = depths[wordAt(view, pixel)];
  return vec4f(pointAt(view, pixel, depthIn(word)), select(0.0, depthIn(word), facingIn(word) > MIN_FACING));
}

@compute @workgroup_size(THREADS)
fn takeSamples(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item != NONE {
    let view = views[item / samplesEach];
    // Multiples of these two spread evenly over a square (Roberts's R2 sequence).
    let share = vec2f((item * vec2u(3242174889u, 2447445414u)) >> vec2u(16u)) / 65536.0;
    samples[item] = surfaceAt(view, vec2u(share * vec2f(view.size)));
  }
}

@compute @workgroup_size(THREADS)
fn markBricks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let view = views[viewIndex];
  let point = surfaceAt(view, vec2u(item % view.size.x, item / view.size.x));
  let corner = (point.xyz - marking.origin) / marking.voxelSize;
  if point.w == 0.0 || any(corner < vec3f()) || any(corner > vec3f(4u * grid.bricks)) {
    return;
  }
  let low = max(vec3i(corner - marking.reach) / 4, vec3i(1));
  let high = min(vec3i(corner + marking.reach + 1.0) / 4, vec3i(grid.bricks) - 2);
  for (var z = low.z; z <= high.z; z++) {
    for (var y = low.y; y <= high.y; y++) {
      for (var x = low.x; x <= high.x; x++) {
        let key = keyOf(vec3i(x, y, z));
        if (atomicLoad(&occupied[key >> 5u]) & (1u << (key & 31u))) == 0u {
          atomicOr(&occupied[key >> 5u], 1u << (key & 31u));
        }
      }
    }
  }
}
