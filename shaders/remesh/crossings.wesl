// Where the new surface crosses each edge, and its normal there.
import super::band::{slab, brickOfCorner, slotOf, unit};
import super::cell::{loadCell, crosses};
import super::cutters::leaveCutters;
import super::mask::{Mask, bitOf, hasBit};
import super::slice::{THREADS, NONE, itemOf};
import super::triangle::{TOLERANCE, loadTriangle, awayFrom, crossingAlong};

@group(0) @binding(10) var<uniform> triangleBits: u32;
// How far a thickened surface stands off the source.
@group(0) @binding(11) var<uniform> standOff: f32;
@group(0) @binding(12) var<storage, read> nearest: array<u32>;
@group(0) @binding(13) var<storage, read> hits: array<u32>;
// Three per cell: the outward normal, or zero if it is not known, and the fraction of the edge, as four snorm16.
// On entry it holds those that `level.wesl` has found.
@group(0) @binding(14) var<storage, read_write> crossings: array<vec2u>;
// What was inside before the cutters took their share.
@group(0) @binding(15) var<storage, read> body: array<Mask>;

const MISSED = vec4f(0.0, 0.0, 0.0, 2.0);

// Where a step from `start` first comes within `level` of the triangle nearest to `corner`: the normal, and the
// fraction of the step. Distance to a triangle is convex, so Newton's method never passes the point.
fn approach(corner: vec3i, start: vec3f, inward: vec3f, level: f32) -> vec4f {
  let index = ~nearest[slotOf(corner)];
  if index == NONE {
    return MISSED;
  }
  let t = loadTriangle(index);
  var found = vec4f(0.0);
  for (var i = 0u; i < 4u; i++) {
    let away = awayFrom(t, start + found.w * inward);
    let gap = length(away);
    if gap < TOLERANCE {
      break;
    }
    found = vec4f(away / gap, found.w);
    let closing = -dot(found.xyz, inward);
    if abs(gap - level) < TOLERANCE {
      break;
    }
    if gap < level || closing < 1e-3 {
      return MISSED;
    }
    found.w += (gap - level) / closing;
  }
  return select(MISSED, found, found.w <= 1.0 + TOLERANCE);
}

// The fraction counts from the outside end.
fn findCrossing(outer: vec3i, inner: vec3i, axis: u32, thickened: bool, hit: u32) -> vec4f {
  let start = vec3f(outer);
  let inward = vec3f(inner - outer);
  if thickened {
    let first = approach(outer, start, inward, standOff);
    let second = approach(inner, start, inward, standOff);
    let found = select(second, first, first.w <= second.w);
    if found.w < MISSED.w {
      return found;
    }
  }
  if hit != 0u {
    let t = loadTriangle(~hit & ((1u << triangleBits) - 1u));
    let along = crossingAlong(t, vec3f(min(outer, inner)), axis);
    let normal = select(t.normal, -t.normal, dot(t.normal, inward) > 0.0);
    return vec4f(normal, select(1.0 - along, along, inward[axis] > 0.0));
  }
  // The edge passes through a gap that was closed. The plane of the nearest triangle carries on across it.
  let index = ~nearest[slotOf(outer)];
  if !thickened && index != NONE {
    let t = loadTriangle(index);
    let normal = select(t.normal, -t.normal, dot(t.normal, inward) > 0.0);
    let along = dot(normal, t.a - start) / min(dot(normal, inward), -1e-3);
    if along >= 0.0 && along <= 1.0 {
      return vec4f(normal, along);
    }
  }
  return vec4f(0.0, 0.0, 0.0, 0.5);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let cell = loadCell(slab.firstCell + item);
  for (var axis = 0u; axis < 3u; axis++) {
    if cell.corner.z > slab.highZ || !crosses(cell.signs, 4u * axis) {
      continue;
    }
    let startsInside = (cell.signs & 1u) != 0u;
    let outer = cell.corner + unit(axis) * i32(startsInside);
    let inner = cell.corner + unit(axis) * i32(!startsInside);
    let thickened = ((cell.thickened >> select(1u << axis, 0u, startsInside)) & 1u) != 0u;
    // The edge enters what is left only once it is both in the body and out of every cutter.
    var found = leaveCutters(vec3f(outer), vec3f(inner - outer));
    if !hasBit(body[brickOfCorner(outer)], bitOf(outer)) {
      let onLevel = crossings[3u * item + axis];
      var onBody = vec4f(unpack2x16snorm(onLevel.x), unpack2x16snorm(onLevel.y));
      if all(onLevel == vec2u()) {
        onBody = findCrossing(outer, inner, axis, thickened, hits[3u * item + axis]);
      }
      found = select(found, onBody, onBody.w > found.w);
    }
    let along = saturate(select(found.w, 1.0 - found.w, startsInside));
    crossings[3u * item + axis] = vec2u(pack2x16snorm(found.xy), pack2x16snorm(vec2f(found.z, along)));
  }
}
