// Finds the bricks of the band and numbers them.
import super::band::keyOf;
import super::slice::{THREADS, NONE, itemOf};
import super::triangle::{sourcePositions, loadTriangle};
import super::walk::{walk, loadRow, depthSpan, rowCorner, rowSpan, longestAxis};

// A point is `start + scale * (position - origin)` in voxels.
struct Placing {
  origin: vec3f,
  scale: f32,
  start: vec3f,
}

@group(0) @binding(9) var<uniform> placing: Placing;
@group(0) @binding(10) var<storage, read_write> counts: array<u32>;
@group(0) @binding(11) var<storage, read_write> occupied: array<atomic<u32>>;
@group(0) @binding(12) var<storage, read> starts: array<u32>;
@group(0) @binding(13) var<storage, read_write> newMap: array<vec2u>;
@group(0) @binding(14) var<storage, read_write> newKeys: array<u32>;
@group(0) @binding(15) var<storage, read_write> voxels: array<f32>;

// An item is one coordinate.
@compute @workgroup_size(THREADS)
fn toVoxels(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item != NONE {
    voxels[item] = placing.start[item % 3u] + placing.scale * (sourcePositions[item] - placing.origin[item % 3u]);
  }
}

@compute @workgroup_size(THREADS)
fn countRows(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index == NONE {
    return;
  }
  let t = loadTriangle(index);
  let span = rowSpan(t, longestAxis(t));
  counts[index] = u32(span.y - span.x + 1.0);
}

// Reach is measured along each axis here, so that every cell which the surface can touch has all its corners.
@compute @workgroup_size(THREADS)
fn markBricks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let row = loadRow(item);
  let slack = walk.reach * dot(abs(row.triangle.normal), vec3f(1.0));
  for (var column = row.columns.x; column <= row.columns.y; column += 1.0) {
    let span = depthSpan(row, column, slack);
    for (var depth = span.x; depth <= span.y; depth = 4.0 * floor(0.25 * depth) + 4.0) {
      let key = keyOf(vec3i(rowCorner(row, column, depth)) >> vec3u(2u));
      let bit = 1u << (key & 31u);
      if (atomicLoad(&occupied[key >> 5u]) & bit) == 0u {
        atomicOr(&occupied[key >> 5u], bit);
      }
    }
  }
}

@compute @workgroup_size(THREADS)
fn countBricks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let word = itemOf(id, thread);
  if word != NONE {
    counts[word] = countOneBits(atomicLoad(&occupied[word]));
  }
}

@compute @workgroup_size(THREADS)
fn listBricks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let word = itemOf(id, thread);
  if word == NONE {
    return;
  }
  var bits = atomicLoad(&occupied[word]);
  newMap[word] = vec2u(bits, starts[word]);
  for (var brick = starts[word]; bits != 0u; brick++) {
    newKeys[brick] = 32u * word + firstTrailingBit(bits);
    bits &= bits - 1u;
  }
}
