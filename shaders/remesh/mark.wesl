// Marks the corners within `radius` of a triangle and, for a solid, the grid edges that cross one.
import super::band::{brickOfCorner, unit};
import super::mask::bitOf;
import super::slice::{THREADS, NONE, itemOf};
import super::triangle::{Triangle, TOLERANCE, awayFrom, crossedEdges, lengthSquared};
import super::walk::{walk, loadRow, depthSpan, rowCorner};

@group(0) @binding(10) var<uniform> radius: f32;
// A mask per brick.
@group(0) @binding(11) var<storage, read_write> near: array<atomic<u32>>;
// Three masks per brick: the edges from each corner towards +x, +y and +z.
@group(0) @binding(12) var<storage, read_write> blocked: array<atomic<u32>>;

struct Place {
  brick: u32,
  // Which word of a mask, and which bit of that.
  half: u32,
  bit: u32,
}

fn locate(corner: vec3f) -> Place {
  let bit = bitOf(vec3i(corner));
  return Place(brickOfCorner(vec3i(corner)), bit >> 5u, 1u << (bit & 31u));
}

fn markNear(t: Triangle, corner: vec3f, place: Place) {
  let known = (atomicLoad(&near[2u * place.brick + place.half]) & place.bit) != 0u;
  if !known && lengthSquared(awayFrom(t, corner)) < radius * radius {
    atomicOr(&near[2u * place.brick + place.half], place.bit);
  }
}

fn block(place: Place, axis: u32) {
  atomicOr(&blocked[6u * place.brick + 2u * axis + place.half], place.bit);
}

fn markBlocked(t: Triangle, corner: vec3f, place: Place) {
  let crossed = crossedEdges(t, corner);
  if !any(crossed) {
    return;
  }
  // A corner on the surface has edges blocked on both its sides. The rest are blocked too, which puts it inside: a row
  // of such corners would otherwise be a tunnel, and its walls would pass for sheets.
  let touching = abs(dot(t.normal, corner - t.a)) <= TOLERANCE && length(awayFrom(t, corner)) < 4.0 * TOLERANCE;
  for (var axis = 0u; axis < 3u; axis++) {
    if crossed[axis] || touching {
      block(place, axis);
    }
    if touching {
      block(locate(corner - vec3f(unit(axis))), axis);
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let row = loadRow(item);
  for (var column = row.columns.x; column <= row.columns.y; column += 1.0) {
    let span = depthSpan(row, column, walk.reach);
    for (var depth = span.x; depth <= span.y; depth += 1.0) {
      let corner = rowCorner(row, column, depth);
      let place = locate(corner);
      if place.brick != NONE {
        markNear(row.triangle, corner, place);
      }
    }
  }
}

@compute @workgroup_size(THREADS)
fn withBlockedEdges(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let row = loadRow(item);
  for (var column = row.columns.x; column <= row.columns.y; column += 1.0) {
    let span = depthSpan(row, column, walk.reach);
    for (var depth = span.x; depth <= span.y; depth += 1.0) {
      let corner = rowCorner(row, column, depth);
      let place = locate(corner);
      if place.brick != NONE {
        markNear(row.triangle, corner, place);
        markBlocked(row.triangle, corner, place);
      }
    }
  }
}
