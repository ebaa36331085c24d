// Lists the crossing cells, and counts the vertices and quads that each will give.
import super::band::{grid, brickAt, brickOfCorner, bricksBefore, cornerOffset, placeOf, unit};
import super::cell::{Cell, FLIPPED, packCell, unpackCell, crosses, sheetCount, doubledFace};
import super::mask::{Mask, EMPTY, FULL, isEmpty, bitOf, hasBit, countBits, lowestBit, onlyBit, cornerOfBit, fromAbove};
import super::slice::{THREADS, NONE, itemOf};

// How many of each come before a layer of bricks.
struct Layer {
  bricks: u32,
  cells: u32,
  vertices: u32,
  quads: u32,
}

@group(0) @binding(10) var<storage, read> inside: array<Mask>;
@group(0) @binding(11) var<storage, read> thickZone: array<Mask>;
@group(0) @binding(12) var<storage, read_write> newMap: array<vec4u>;
@group(0) @binding(13) var<storage, read_write> newCells: array<vec2u>;
@group(0) @binding(14) var<storage, read_write> counts: array<u32>;
@group(0) @binding(15) var<storage, read_write> quadCounts: array<u32>;
@group(0) @binding(16) var<storage, read> cellStarts: array<u32>;
@group(0) @binding(17) var<storage, read> vertexStarts: array<u32>;
@group(0) @binding(18) var<storage, read> quadStarts: array<u32>;
@group(0) @binding(19) var<storage, read_write> layers: array<Layer>;
@group(0) @binding(23) var<storage, read_write> thickenedCells: atomic<u32>;

// The cells of the first of 2 x 2 x 2 bricks that have any corner set.
fn anyCorner(masks: array<Mask, 8>) -> Mask {
  let a = masks[0] | fromAbove(masks[0], masks[1], 0u);
  let b = masks[2] | fromAbove(masks[2], masks[3], 0u);
  let c = masks[4] | fromAbove(masks[4], masks[5], 0u);
  let d = masks[6] | fromAbove(masks[6], masks[7], 0u);
  let low = a | fromAbove(a, b, 1u);
  return low | fromAbove(low, c | fromAbove(c, d, 1u), 2u);
}

@compute @workgroup_size(THREADS)
fn findCells(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let place = placeOf(brick);
  var inner: array<Mask, 8>;
  var outer: array<Mask, 8>;
  var missing: array<Mask, 8>;
  for (var i = 0u; i < 8u; i++) {
    let other = brickAt(place + cornerOffset(i));
    inner[i] = inside[min(other, arrayLength(&inside) - 1u)];
    outer[i] = ~inner[i];
    missing[i] = select(EMPTY, FULL, other == NONE);
  }
  let crossing = anyCorner(inner) & anyCorner(outer) & ~anyCorner(missing);
  newMap[brick] = vec4u(crossing, 0u, 0u);
  counts[brick] = countBits(crossing);
}

@compute @workgroup_size(THREADS)
fn listCells(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let place = placeOf(brick);
  var left = newMap[brick].xy;
  newMap[brick].z = cellStarts[brick];
  for (var index = cellStarts[brick]; !isEmpty(left); index++) {
    newCells[index] = packCell(Cell(cornerOfBit(place, lowestBit(left)), 0u, 0u));
    left &= ~onlyBit(lowestBit(left));
  }
}

fn readCell(lowest: vec3i) -> Cell {
  var cell = Cell(lowest, 0u, 0u);
  for (var i = 0u; i < 8u; i++) {
    let corner = lowest + cornerOffset(i);
    let brick = brickOfCorner(corner);
    cell.signs |= u32(hasBit(inside[brick], bitOf(corner))) << i;
    cell.thickened |= u32(hasBit(thickZone[brick], bitOf(corner))) << i;
  }
  return cell;
}

@compute @workgroup_size(THREADS)
fn classifyCells(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index == NONE {
    return;
  }
  var cell = readCell(unpackCell(newCells[index]).corner);
  // Were one sheet to cross a face twice on both its sides, four quads would share an edge. Both cells see that, and
  // both join the face's corners the other way, which splits each sheet in two.
  let face = doubledFace(cell.signs);
  if face < 6u {
    let beyond = readCell(cell.corner + unit(face / 2u) * (2 * i32(face & 1u) - 1));
    if doubledFace(beyond.signs) == (face ^ 1u) {
      cell.signs |= FLIPPED;
    }
  }
  newCells[index] = packCell(cell);
  if cell.thickened != 0u {
    atomicAdd(&thickenedCells, 1u);
  }
  counts[index] = sheetCount(cell.signs);
  quadCounts[index] = u32(crosses(cell.signs, 0u)) + u32(crosses(cell.signs, 4u)) + u32(crosses(cell.signs, 8u));
}

@compute @workgroup_size(THREADS)
fn measureLayers(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let layer = itemOf(id, thread);
  if layer == NONE {
    return;
  }
  let brick = bricksBefore(layer * grid.bricks.x * grid.bricks.y);
  let cell = cellStarts[brick];
  layers[layer] = Layer(brick, cell, vertexStarts[cell], quadStarts[cell]);
}
