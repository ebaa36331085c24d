// Finds where the source is too thin for the grid to hold, so that it can be thickened there and nowhere else.
import super::band::{brickAt, brickOfCorner, placeOf, unit};
import super::mask::{Mask, EMPTY, FULL, isEmpty, bitOf, hasBit, lowestBit, onlyBit, cornerOfBit, fromAbove, fromBelow};
import super::slice::{THREADS, NONE, itemOf};

struct Dilation {
  axis: u32,
  // At most 4.
  steps: u32,
}

@group(0) @binding(10) var<uniform> dilation: Dilation;
@group(0) @binding(11) var<storage, read> blocked: array<Mask>;
@group(0) @binding(12) var<storage, read> near: array<Mask>;
@group(0) @binding(13) var<storage, read> outside: array<Mask>;
@group(0) @binding(14) var<storage, read> input: array<Mask>;
@group(0) @binding(15) var<storage, read_write> output: array<Mask>;

fn inputAt(place: vec3i) -> Mask {
  let brick = brickAt(place);
  if brick == NONE {
    return EMPTY;
  }
  return input[brick];
}

fn outsideAt(place: vec3i) -> Mask {
  let brick = brickAt(place);
  if brick == NONE {
    return FULL;
  }
  return outside[brick];
}

@compute @workgroup_size(THREADS)
fn dilate(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let axis = dilation.axis;
  var below = inputAt(placeOf(brick) - unit(axis));
  var above = inputAt(placeOf(brick) + unit(axis));
  var own = input[brick];
  for (var done = 0u; done < dilation.steps; done++) {
    own |= fromBelow(own, below, axis) | fromAbove(own, above, axis);
    below |= fromBelow(below, EMPTY, axis);
    above |= fromAbove(above, EMPTY, axis);
  }
  output[brick] = own;
}

// The inside corners with two inside neighbours or more, unlike the crumbs that a wire leaves.
@compute @workgroup_size(THREADS)
fn findBodies(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let own = ~outside[brick];
  var once = EMPTY;
  var twice = EMPTY;
  for (var axis = 0u; axis < 3u; axis++) {
    let above = fromAbove(own, ~outsideAt(placeOf(brick) + unit(axis)), axis);
    let below = fromBelow(own, ~outsideAt(placeOf(brick) - unit(axis)), axis);
    twice |= (above & below) | (once & (above | below));
    once |= above | below;
  }
  output[brick] = own & twice;
}

// The corners near the source that `input`, the surroundings of the bodies, leaves out: wires and specks.
@compute @workgroup_size(THREADS)
fn findStrays(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick != NONE {
    output[brick] = near[brick] & outside[brick] & ~input[brick];
  }
}

// Whether an outside neighbour cannot be reached within the 27 corners around. An edge that only clips a crease has a
// way round, and an edge through a sheet has none.
fn facesSheet(centre: vec3i) -> bool {
  var open = 0u;
  var passable = vec3u(0u);
  for (var i = 0u; i < 27u; i++) {
    let offset = vec3u(i % 3u, (i / 3u) % 3u, i / 9u);
    let corner = centre + vec3i(offset) - 1;
    let brick = brickOfCorner(corner);
    if brick == NONE {
      continue;
    }
    let bit = bitOf(corner);
    let stopped = vec3<bool>(
      hasBit(blocked[3u * brick], bit),
      hasBit(blocked[3u * brick + 1u], bit),
      hasBit(blocked[3u * brick + 2u], bit),
    );
    open |= u32(hasBit(outside[brick], bit)) << i;
    passable |= vec3u(!stopped & (offset < vec3u(2u))) << vec3u(i);
  }
  let strides = vec3u(1u, 3u, 9u);
  var reached = 0u;
  for (var grown = 1u << 13u; grown != reached;) {
    reached = grown;
    let moved = ((vec3u(reached) & passable) << strides) | ((vec3u(reached) >> strides) & passable);
    grown |= open & (moved.x | moved.y | moved.z);
  }
  let neighbours = (1u << 4u) | (1u << 10u) | (1u << 12u) | (1u << 14u) | (1u << 16u) | (1u << 22u);
  return (neighbours & open & ~reached) != 0u;
}

// Adds to `input` the corners beside a sheet that has the outside on both sides.
@compute @workgroup_size(THREADS)
fn findSheets(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let place = placeOf(brick);
  let own = outside[brick];
  var pierced = EMPTY;
  for (var axis = 0u; axis < 3u; axis++) {
    let up = blocked[3u * brick + axis] & own;
    pierced |= up & fromAbove(own, outsideAt(place + unit(axis)), axis);
    let previous = brickAt(place - unit(axis));
    var below = EMPTY;
    if previous != NONE {
      below = blocked[3u * previous + axis] & outside[previous];
    }
    pierced |= own & fromBelow(up, below, axis);
  }
  var found = input[brick];
  for (pierced &= near[brick] & ~found; !isEmpty(pierced);) {
    let bit = lowestBit(pierced);
    pierced &= ~onlyBit(bit);
    if facesSheet(cornerOfBit(place, bit)) {
      found |= onlyBit(bit);
    }
  }
  output[brick] = found;
}

// What is inside once the source is thickened within `input`.
@compute @workgroup_size(THREADS)
fn thicken(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick != NONE {
    output[brick] = ~outside[brick] | (near[brick] & input[brick]);
  }
}

@compute @workgroup_size(THREADS)
fn invert(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick != NONE {
    output[brick] = ~input[brick];
  }
}
