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

// The corners with at least one, two and three of their six neighbours inside.
fn withInsideNeighbours(brick: u32) -> array<Mask, 3> {
  let own = ~outside[brick];
  var atLeast: array<Mask, 3>;
  for (var axis = 0u; axis < 3u; axis++) {
    let above = fromAbove(own, ~outsideAt(placeOf(brick) + unit(axis)), axis);
    let below = fromBelow(own, ~outsideAt(placeOf(brick) - unit(axis)), axis);
    atLeast[2] |= (atLeast[1] & (above | below)) | (atLeast[0] & above & below);
    atLeast[1] |= (atLeast[0] & (above | below)) | (above & below);
    atLeast[0] |= above | below;
  }
  return atLeast;
}

// The inside corners with two inside neighbours or more, unlike the crumbs that a wire leaves.
@compute @workgroup_size(THREADS)
fn findBodies(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  output[brick] = ~outside[brick] & withInsideNeighbours(brick)[1];
}

// The corners near the source that `input`, the surroundings of the bodies, leaves out: wires and specks.
@compute @workgroup_size(THREADS)
fn findStrays(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick != NONE {
    output[brick] = near[brick] & outside[brick] & ~input[brick];
  }
}

// Whether an outside neighbour cannot be reached within the 5 x 5 x 5 corners around. An edge that only clips a crease
// has a way round, and an edge through a sheet has none. Each layer of the window is a word, with bits at x + 5 y.
fn facesSheet(centre: vec3i) -> bool {
  var open: array<u32, 5>;
  var passable: array<vec3u, 5>;
  for (var i = 0u; i < 125u; i++) {
    let offset = vec3u(i % 5u, (i / 5u) % 5u, i / 25u);
    let corner = centre + vec3i(offset) - 2;
    let brick = brickOfCorner(corner);
    var isOpen = true;
    var free = offset < vec3u(4u);
    if brick != NONE {
      let bit = bitOf(corner);
      isOpen = hasBit(outside[brick], bit);
      free &= !vec3<bool>(
        hasBit(blocked[3u * brick], bit),
        hasBit(blocked[3u * brick + 1u], bit),
        hasBit(blocked[3u * brick + 2u], bit),
      );
    }
    open[offset.z] |= u32(isOpen) << (i % 25u);
    passable[offset.z] |= vec3u(free) << vec3u(i % 25u);
  }
  const MIDDLE = 1u << 12u;
  let strides = vec2u(1u, 5u);
  var reached = array<u32, 5>(0u, 0u, MIDDLE, 0u, 0u);
  for (var growing = true; growing;) {
    growing = false;
    for (var z = 0u; z < 5u; z++) {
      let own = vec2u(reached[z]);
      let sideways = ((own & passable[z].xy) << strides) | ((own >> strides) & passable[z].xy);
      let below = max(z, 1u) - 1u;
      let upright = (reached[below] & passable[below].z) | (reached[min(z + 1u, 4u)] & passable[z].z);
      reached[z] |= open[z] & (sideways.x | sideways.y | upright);
      growing |= reached[z] != own.x;
    }
  }
  const AROUND = (MIDDLE << 1u) | (MIDDLE >> 1u) | (MIDDLE << 5u) | (MIDDLE >> 5u);
  return ((AROUND & open[2] & ~reached[2]) | (MIDDLE & ((open[1] & ~reached[1]) | (open[3] & ~reached[3])))) != 0u;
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
  // A sheet that happens to lie on a grid plane pierces no edge. Its corners are inside, walled in on all six sides,
  // with the outside on both sides along one axis and on neither along the others.
  var walledIn = ~own;
  var exposed = EMPTY;
  for (var axis = 0u; axis < 3u; axis++) {
    let previous = brickAt(place - unit(axis));
    let up = blocked[3u * brick + axis];
    let down = fromBelow(up, select(blocked[3u * min(previous, brick) + axis], EMPTY, previous == NONE), axis);
    let above = fromAbove(own, outsideAt(place + unit(axis)), axis);
    let below = fromBelow(own, outsideAt(place - unit(axis)), axis);
    pierced |= own & ((up & above) | (down & below));
    walledIn &= up & down & ~(above ^ below) & ~(exposed & above);
    exposed |= above;
  }
  var found = input[brick] | (walledIn & exposed);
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

fn isInside(corner: vec3i) -> bool {
  return !hasBit(outsideAt(corner >> vec3u(2u)), bitOf(corner));
}

// Whether contouring joins two inside corners of one cell. Across a face's diagonal it does unless `classifyCells` flips
// the face, which takes a way for the outside round the diagonal on both sides.
fn areJoined(corner: vec3i, offset: vec3i) -> bool {
  if dot(offset, offset) != 2 {
    return dot(offset, offset) < 2;
  }
  let normal = 1 - abs(offset);
  let partway = offset * normal.yzx;
  for (var side = -1; side <= 1; side += 2) {
    let start = corner + side * normal;
    if isInside(start + partway) || isInside(start + offset - partway) || (isInside(start) && isInside(start + offset)) {
      return true;
    }
  }
  return false;
}

const MAX_CRUMB = 3u;

// Whether an inside corner's part has at most MAX_CRUMB corners, none of them in `input`. All of them answer alike.
fn isCrumb(start: vec3i) -> bool {
  var members = array<vec3i, MAX_CRUMB>(start, start, start);
  var found = 1u;
  for (var i = 0u; i < 27u * found; i++) {
    let offset = vec3i(vec3u(i, i / 3u, i / 9u) % 3u) - 1;
    let corner = members[i / 27u] + offset;
    if !isInside(corner) || !areJoined(members[i / 27u], offset) {
      continue;
    }
    let known = all(corner == members[0]) || all(corner == members[1]) || all(corner == members[2]);
    if hasBit(inputAt(corner >> vec3u(2u)), bitOf(corner)) || (!known && found == MAX_CRUMB) {
      return false;
    }
    if !known {
      members[found] = corner;
      found++;
    }
  }
  return true;
}

// What is inside, less the crumbs that the tip of a spike leaves, which would be loose parts. Those in `input`, the
// thickened places, are specks of the source and stay.
@compute @workgroup_size(THREADS)
fn dropCrumbs(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  var kept = ~outside[brick];
  for (var doubtful = kept & ~withInsideNeighbours(brick)[2] & ~input[brick]; !isEmpty(doubtful);) {
    let bit = lowestBit(doubtful);
    doubtful &= ~onlyBit(bit);
    if isCrumb(cornerOfBit(placeOf(brick), bit)) {
      kept &= ~onlyBit(bit);
    }
  }
  output[brick] = kept;
}
