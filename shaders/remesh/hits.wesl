// For each edge from an outside corner to an inside one, the first triangle that it meets.
import super::band::{slab, brickOfCorner};
import super::cell::cellAt;
import super::mask::{Mask, bitOf, hasBit};
import super::slice::{THREADS, NONE, itemOf};
import super::triangle::{crossedEdges, crossingAlong};
import super::walk::{walk, loadRow, depthSpan, rowCorner};

// The low bits of a hit, which hold the triangle. The rest hold its depth, only to choose the first.
@group(0) @binding(10) var<uniform> triangleBits: u32;
@group(0) @binding(11) var<storage, read> inside: array<Mask>;
// Three per cell, as complements: 0 is no hit.
@group(0) @binding(12) var<storage, read_write> hits: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let row = loadRow(item);
  if row.high.z + walk.reach < f32(slab.lowZ) || row.low.z - walk.reach > f32(slab.highZ) {
    return;
  }
  let depthSteps = f32(min(0xffffu, (0xffffffffu >> triangleBits) - 1u));
  for (var column = row.columns.x; column <= row.columns.y; column += 1.0) {
    let span = depthSpan(row, column, walk.reach);
    for (var depth = span.x; depth <= span.y; depth += 1.0) {
      let point = rowCorner(row, column, depth);
      let corner = vec3i(point);
      let crossed = crossedEdges(row.triangle, point);
      if !any(crossed) || corner.z < slab.lowZ || corner.z > slab.highZ {
        continue;
      }
      let cell = cellAt(corner);
      if cell == NONE {
        continue;
      }
      let startsInside = hasBit(inside[brickOfCorner(corner)], bitOf(corner));
      for (var axis = 0u; axis < 3u; axis++) {
        if crossed[axis] {
          let along = crossingAlong(row.triangle, point, axis);
          let fromOutside = u32(select(along, 1.0 - along, startsInside) * depthSteps);
          atomicMax(&hits[3u * (cell - slab.firstCell) + axis], ~((fromOutside << triangleBits) | row.index));
        }
      }
    }
  }
}
