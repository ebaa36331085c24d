// Matches the features of pairs of photos, one pair for each row of workgroups.
import constants::{MAX_RATIO, MAX_PAIRS};
import super::nearest::{Nearest, nearest};

const REJECTED = 0xffffffffu;

struct Batch {
  // The first descriptor and the count of one photo, and then of the other.
  pairs: array<vec4u, MAX_PAIRS>,
  // Each pair has this many elements of `matches`.
  stride: u32,
}

@group(0) @binding(1) var<uniform> batch: Batch;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
// The first photo's feature in the upper half, and the second's in the lower.
@group(0) @binding(3) var<storage, read_write> matches: array<u32>;

fn standsOut(found: Nearest) -> bool {
  return found.best < f32(MAX_RATIO) * f32(MAX_RATIO) * found.second;
}

// Lists the features whose nearest in the second photo is much nearer than the next.
@compute @workgroup_size(64)
fn propose(@builtin(global_invocation_id) id: vec3u) {
  let pair = batch.pairs[id.y];
  if id.x >= pair.y {
    return;
  }
  let found = nearest(pair.x + id.x, pair.z, pair.w);
  if standsOut(found) {
    matches[id.y * batch.stride + atomicAdd(&counts[id.y], 1u)] = (id.x << 16u) | found.index;
  }
}

// Searches the other way, but only from those few.
@compute @workgroup_size(64)
fn confirm(@builtin(global_invocation_id) id: vec3u) {
  let pair = batch.pairs[id.y];
  if id.x >= atomicLoad(&counts[id.y]) {
    return;
  }
  let at = id.y * batch.stride + id.x;
  let found = nearest(pair.z + (matches[at] & 0xffffu), pair.x, pair.y);
  if found.index != matches[at] >> 16u || !standsOut(found) {
    matches[at] = REJECTED;
  }
}
