// A surface at a set distance from a finished solid: an offset, or the wall of a cavity. Distances come from the solid's
// BVH, and only near that surface, so a thick wall costs about what a thin one does.
import package::bvh::closest_point::{Probe, Nearest, closestPoint};
import package::bvh::instance::FarPosition;
import super::band::{grid, slab, keyOf, placeOf, unit};
import super::cell::{Cell, loadCell, crosses};
import super::mask::{Mask, EMPTY, isEmpty, lowestBit, onlyBit, cornerOfBit};
import super::slice::{THREADS, NONE, itemOf};
import super::triangle::{TOLERANCE, sourceVertex};

struct Level {
  // Where the grid's origin is, in the BVH's space and in the model.
  gridInScene: FarPosition,
  gridInModel: vec3f,
  voxelSize: f32,
  // In voxels.
  distance: f32,
  // Whether the surface lies within the solid.
  isWithin: u32,
  // Whether the result is on the far side of the surface.
  keepsFarSide: u32,
  // The most that Newton's method takes.
  steps: u32,
}

@group(0) @binding(10) var<uniform> level: Level;
// A bit for each brick of the grid.
@group(0) @binding(11) var<storage, read_write> occupied: array<atomic<u32>>;
// A word for each block of bricks: whether the surface may pass through it.
@group(0) @binding(12) var<storage, read_write> nearBlocks: array<u32>;
@group(0) @binding(13) var<storage, read> inside: array<Mask>;
@group(0) @binding(14) var<storage, read_write> beyond: array<Mask>;
// As in `crossings.wesl`, but with the fraction counted from the outside end.
@group(0) @binding(15) var<storage, read_write> crossings: array<vec2u>;
@group(0) @binding(16) var<storage, read_write> vertices: array<vec4f>;

// In bricks.
const BLOCK_SIDE = 4u;
// From the middle to the furthest corner, rounded up.
const BRICK_RADIUS = 2.7;
const BLOCK_RADIUS = 13.1;
// No corner of a cell that the surface crosses is further from it.
const CELL_DIAGONAL = 1.8;

// The vector to `point` from the solid, and its length. If that is over `limit`, it is zero and `limit`.
fn awayFromSolid(point: vec3f, limit: f32) -> vec4f {
  let position = FarPosition(level.gridInScene.rounded, level.gridInScene.rest + point * level.voxelSize);
  let bound = limit * level.voxelSize;
  let found = closestPoint(Probe(position, vec3f(), 0.0, 0.0), Nearest(vec2f(), bound, bound, NONE, 0u));
  if found.instance == NONE {
    return vec4f(0.0, 0.0, 0.0, limit);
  }
  let a = sourceVertex(3u * found.element);
  let within = found.uv.x * (sourceVertex(3u * found.element + 1u) - a) + found.uv.y * (sourceVertex(3u * found.element + 2u) - a);
  let away = point - (a - level.gridInModel + within) / level.voxelSize;
  return vec4f(away, length(away));
}

fn isNearLevel(point: vec3f, radius: f32) -> bool {
  let reach = radius + CELL_DIAGONAL;
  return abs(awayFromSolid(point, level.distance + reach + 0.1).w - level.distance) < reach;
}

fn blockPlace(block: u32) -> vec3u {
  let sides = (grid.bricks + BLOCK_SIDE - 1u) / BLOCK_SIDE;
  return BLOCK_SIDE * (vec3u(block, block / sides.x, block / (sides.x * sides.y)) % sides);
}

@compute @workgroup_size(THREADS)
fn markBlocks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = itemOf(id, thread);
  if block != NONE {
    nearBlocks[block] = u32(isNearLevel(vec3f(4u * blockPlace(block)) + 7.5, BLOCK_RADIUS));
  }
}

// An item is one of a block's 64 bricks.
@compute @workgroup_size(THREADS)
fn markBricks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE || nearBlocks[item / 64u] == 0u {
    return;
  }
  let place = blockPlace(item / 64u) + vec3u(cornerOfBit(vec3i(), item % 64u));
  if all(place > vec3u()) && all(place + 1u < grid.bricks) && isNearLevel(vec3f(4u * place) + 1.5, BRICK_RADIUS) {
    let key = keyOf(vec3i(place));
    atomicOr(&occupied[key >> 5u], 1u << (key & 31u));
  }
}

// Marks the corners on the surface's side of the solid that are further from it than the distance. One search settles many
// corners: those near enough to the point that it found, and those too near its own far starting point.
@compute @workgroup_size(THREADS)
fn markBeyond(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let place = placeOf(brick);
  var open = select(~inside[brick], inside[brick], level.isWithin != 0u);
  var far = EMPTY;
  var start = vec3f(4 * place) + 1.5;
  while !isEmpty(open) {
    let away = awayFromSolid(start, level.distance + BRICK_RADIUS);
    let hasFound = away.w < level.distance + BRICK_RADIUS;
    var mostExcess = 0.0;
    var next = start;
    for (var left = open; !isEmpty(left); left &= ~onlyBit(lowestBit(left))) {
      let bit = lowestBit(left);
      let offset = vec3f(cornerOfBit(place, bit)) - start;
      let excess = select(1e6, length(away.xyz + offset) - level.distance, hasFound);
      if away.w - length(offset) > level.distance {
        far |= onlyBit(bit);
      } else if excess > 0.0 && any(offset != vec3f()) {
        // The corner that seems furthest is tried next, since it can settle the most.
        next = select(next, start + offset, excess > mostExcess);
        mostExcess = max(mostExcess, excess);
        continue;
      }
      open &= ~onlyBit(bit);
    }
    start = next;
  }
  beyond[brick] = far;
}

// Where the surface crosses an edge that comes to it from its far side, by Newton's method. Zero for any other edge.
fn crossingOn(cell: Cell, axis: u32) -> vec2u {
  let keepsFarSide = level.keepsFarSide != 0u;
  let startsFar = ((cell.signs & 1u) != 0u) == keepsFarSide;
  let far = vec3f(cell.corner + unit(axis) * i32(!startsFar));
  let closer = vec3f(unit(axis)) * select(-1.0, 1.0, startsFar);
  var bracket = vec2f(0.0, 1.0);
  var along = 0.0;
  var normal = vec3f();
  for (var i = 0u; i < level.steps; i++) {
    let away = awayFromSolid(far + along * closer, level.distance + 1.1);
    let excess = away.w - level.distance;
    if i == 0u && (excess < -0.01 || excess > 1.05) {
      return vec2u();
    }
    normal = away.xyz / max(away.w, TOLERANCE);
    bracket = select(vec2f(bracket.x, along), vec2f(along, bracket.y), excess > 0.0);
    let next = along + excess / max(-dot(normal, closer), 1e-3);
    let fits = next >= bracket.x && next <= bracket.y;
    let isClose = abs(excess) < 0.02;
    along = select(select(0.5 * (bracket.x + bracket.y), along, isClose), next, fits);
    if isClose {
      break;
    }
  }
  let found = select(vec4f(normal, along), vec4f(-normal, 1.0 - along), keepsFarSide);
  return vec2u(pack2x16snorm(found.xy), pack2x16snorm(found.zw));
}

@compute @workgroup_size(THREADS)
fn findCrossings(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let cell = loadCell(slab.firstCell + item);
  // Going by the set bits keeps threads together whose edges run along different axes.
  var axes = u32(crosses(cell.signs, 0u)) + 2u * u32(crosses(cell.signs, 4u)) + 4u * u32(crosses(cell.signs, 8u));
  for (; axes != 0u; axes &= axes - 1u) {
    let found = crossingOn(cell, firstTrailingBit(axes));
    if any(found != vec2u()) {
      crossings[3u * item + firstTrailingBit(axes)] = found;
    }
  }
}

// An outward offset is round where the solid is sharp, and tangent planes meet outside a round surface.
@compute @workgroup_size(THREADS)
fn roundOff(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE || vertices[item].w < 0.01 {
    return;
  }
  let point = vertices[item].xyz;
  let away = awayFromSolid(point, level.distance + 1.0);
  let corner = floor(point);
  let rounded = point - away.xyz * (1.0 - level.distance / max(away.w, TOLERANCE));
  if away.w > level.distance {
    vertices[item] = vec4f(clamp(rounded, corner + 0.01, corner + 0.99), vertices[item].w);
  }
}
