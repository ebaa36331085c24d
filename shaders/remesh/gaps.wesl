// The flood was kept out of gaps by plugs around the source's open edges. Here inside and outside take the plugs back,
// a corner per step, so that they meet at the surface where there is one and in the middle of the gap where there is none.
import super::band::{brickAt, placeOf, unit};
import super::mask::{Mask, EMPTY, fromAbove, fromBelow};
import super::slice::{THREADS, NONE, itemOf};

@group(0) @binding(10) var<storage, read> blocked: array<Mask>;
@group(0) @binding(11) var<storage, read> plugs: array<Mask>;
@group(0) @binding(12) var<storage, read> outside: array<Mask>;
@group(0) @binding(13) var<storage, read_write> nextPlugs: array<Mask>;
@group(0) @binding(14) var<storage, read_write> nextOutside: array<Mask>;

// The corners that are inside, then those that are outside.
fn sides(brick: u32) -> vec4u {
  if brick == NONE {
    return vec4u(0u);
  }
  return vec4u(~(plugs[brick] | outside[brick]), outside[brick]);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let place = placeOf(brick);
  let own = sides(brick);
  var inner = EMPTY;
  var outer = EMPTY;
  for (var axis = 0u; axis < 3u; axis++) {
    let previous = brickAt(place - unit(axis));
    let above = sides(brickAt(place + unit(axis)));
    let below = sides(previous);
    let up = ~blocked[3u * brick + axis];
    let down = fromBelow(up, ~blocked[3u * min(previous, brick) + axis], axis);
    inner |= (fromAbove(own.xy, above.xy, axis) & up) | (fromBelow(own.xy, below.xy, axis) & down);
    outer |= (fromAbove(own.zw, above.zw, axis) & up) | (fromBelow(own.zw, below.zw, axis) & down);
  }
  nextOutside[brick] = own.zw | (plugs[brick] & outer & ~inner);
  nextPlugs[brick] = plugs[brick] & ~(inner | outer);
}
