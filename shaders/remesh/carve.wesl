// Shapes a body by its signs.
import super::band::placeOf;
import super::cutters::{cutters, heightOf, awayFromDrain, inDrain};
import super::mask::{Mask, onlyBit, cornerOfBit};
import super::slice::{THREADS, NONE, itemOf};

// All ones or all zeros for a corner that is in neither mask, the first only, the second only, and both.
@group(0) @binding(10) var<uniform> truthTable: vec4u;
@group(0) @binding(11) var<storage, read> firstMask: array<Mask>;
@group(0) @binding(12) var<storage, read> secondMask: array<Mask>;
@group(0) @binding(13) var<storage, read> body: array<Mask>;
@group(0) @binding(14) var<storage, read_write> output: array<Mask>;

// From the middle of a brick to its furthest corner, rounded up.
const BRICK_RADIUS = 2.7;

@compute @workgroup_size(THREADS)
fn combine(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick != NONE {
    let a = firstMask[brick];
    let b = secondMask[brick];
    output[brick] = (~a & ~b & truthTable.xx) | (a & ~b & truthTable.yy) | (~a & b & truthTable.zz) | (a & b & truthTable.ww);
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
    if heightOf(vec3f(cornerOfBit(place, bit))) < 0.0 {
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
