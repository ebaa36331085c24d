// Finds the corners that can be reached from outside without crossing a blocked edge or entering a wall, by union-find.
// Its nodes are far fewer than corners: the outside, each run of empty bricks along x, and each connected region
// within a brick.
import package::primitives::union_find::{parents, rootOf, unite};
import super::band::{grid, brickKeys, brickAt, bricksBefore, keyOf, placeOf, unit};
import super::mask::{Mask, EMPTY, FULL, isEmpty, lowestBit, onlyBit, fromAbove, fromBelow};
import super::slice::{THREADS, NONE, itemOf};

// The nodes are the outside, then the run that ends at each brick but the first, then the regions.
const OUTSIDE = 0u;

@group(0) @binding(10) var<uniform> brickCount: u32;
@group(0) @binding(11) var<storage, read> blocked: array<Mask>;
@group(0) @binding(12) var<storage, read> walls: array<Mask>;
@group(0) @binding(13) var<storage, read_write> counts: array<u32>;
@group(0) @binding(14) var<storage, read> regionStarts: array<u32>;
@group(0) @binding(15) var<storage, read_write> regions: array<Mask>;
@group(0) @binding(17) var<storage, read_write> outside: array<Mask>;

// The region of the lowest corner of `open`.
fn firstRegion(brick: u32, open: Mask) -> Mask {
  let x = ~blocked[3u * brick];
  let y = ~blocked[3u * brick + 1u];
  let z = ~blocked[3u * brick + 2u];
  var region = EMPTY;
  for (var grown = onlyBit(lowestBit(open)); any(grown != region);) {
    region = grown;
    grown |= open & (fromBelow(grown & x, EMPTY, 0u) | (fromAbove(grown, EMPTY, 0u) & x));
    grown |= open & (fromBelow(grown & y, EMPTY, 1u) | (fromAbove(grown, EMPTY, 1u) & y));
    grown |= open & (fromBelow(grown & z, EMPTY, 2u) | (fromAbove(grown, EMPTY, 2u) & z));
  }
  return region;
}

// The node of an empty brick. A run that reaches either end of its row is outside.
fn runAt(place: vec3i) -> u32 {
  let next = bricksBefore(keyOf(place));
  if next == 0u || next == brickCount {
    return OUTSIDE;
  }
  return select(OUTSIDE, next, brickKeys[next - 1u] / grid.bricks.x == brickKeys[next] / grid.bricks.x);
}

@compute @workgroup_size(THREADS)
fn countRegions(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  var found = 0u;
  for (var open = ~walls[brick]; !isEmpty(open); found++) {
    open &= ~firstRegion(brick, open);
  }
  counts[brick] = found;
}

@compute @workgroup_size(THREADS)
fn listRegions(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  atomicStore(&parents[brick], brick);
  var open = ~walls[brick];
  for (var region = regionStarts[brick]; !isEmpty(open); region++) {
    regions[region] = firstRegion(brick, open);
    atomicStore(&parents[brickCount + region], brickCount + region);
    open &= ~regions[region];
  }
}

@compute @workgroup_size(THREADS)
fn linkRegions(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let place = placeOf(brick);
  for (var axis = 0u; axis < 3u; axis++) {
    let above = brickAt(place + unit(axis));
    let emptyBelow = brickAt(place - unit(axis)) == NONE;
    for (var region = regionStarts[brick]; region < regionStarts[brick + 1u]; region++) {
      let node = brickCount + region;
      if emptyBelow && !isEmpty(regions[region] & fromBelow(EMPTY, FULL, axis)) {
        unite(node, runAt(place - unit(axis)));
      }
      let entered = fromBelow(EMPTY, regions[region] & ~blocked[3u * brick + axis], axis);
      if isEmpty(entered) {
        continue;
      }
      if above == NONE {
        unite(node, runAt(place + unit(axis)));
        continue;
      }
      for (var other = regionStarts[above]; other < regionStarts[above + 1u]; other++) {
        if !isEmpty(entered & regions[other]) {
          unite(node, brickCount + other);
        }
      }
    }
  }
  // Two runs that lie side by side do so where the later one starts.
  let start = place + unit(0u);
  if brickAt(start) == NONE {
    for (var side = 0u; side < 4u; side++) {
      let beside = start + unit(1u + side / 2u) * (2 * i32(side & 1u) - 1);
      if brickAt(beside) == NONE {
        unite(runAt(start), runAt(beside));
      }
    }
  }
}

@compute @workgroup_size(THREADS)
fn collectOutside(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  var reached = EMPTY;
  for (var region = regionStarts[brick]; region < regionStarts[brick + 1u]; region++) {
    if rootOf(brickCount + region) == OUTSIDE {
      reached |= regions[region];
    }
  }
  outside[brick] = reached;
}
