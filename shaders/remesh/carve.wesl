// Shapes a body by its signs.
import super::band::placeOf;
import super::cutters::{cutters, heightOver, awayFromDrain, inDrain};
import super::mask::{Mask, FULL, onlyBit, cornerOfBit};
import super::slice::{THREADS, NONE, itemOf};

// Whether the first mask counts as full.
@group(0) @binding(10) var<uniform> keepsAll: u32;
@group(0) @binding(11) var<storage, read> firstMask: array<Mask>;
@group(0) @binding(12) var<storage, read> secondMask: array<Mask>;
@group(0) @binding(13) var<storage, read> body: array<Mask>;
@group(0) @binding(14) var<storage, read_write> output: array<Mask>;

// From the middle of a brick to its furthest corner, rounded up.
const BRICK_RADIUS = 2.7;

@compute @workgroup_size(THREADS)
fn subtract(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick != NONE {
    output[brick] = select(firstMask[brick], FULL, keepsAll != 0u) & ~secondMask[brick];
  }
}

@compute @workgroup_size(THREADS)
fn cut(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let place = placeOf(brick);
  var left = body[brick];
  for (var bit = 0u; bit < 64u; bit++) {
    let corner = vec3f(cornerOfBit(place, bit));
    if min(heightOver(0u, corner), heightOver(1u, corner)) < 0.0 {
      left &= ~onlyBit(bit);
    }
  }
  for (var index = 0u; index < cutters.drainCount; index++) {
    if length(awayFromDrain(index, vec3f(4 * place) + 1.5)) > cutters.drainRadius + BRICK_RADIUS {
      continue;
    }
    for (var bit = 0u; bit < 64u; bit++) {
      if inDrain(index, vec3f(cornerOfBit(place, bit))) {
        left &= ~onlyBit(bit);
      }
    }
  }
  output[brick] = left;
}
