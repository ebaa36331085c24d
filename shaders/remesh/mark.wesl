// Marks the corners within `radius` of a triangle and, with BLOCK, the grid edges that cross one.
import super::band::brickOfCorner;
import super::mask::bitOf;
import super::slice::{THREADS, NONE, itemOf};
import super::triangle::{awayFrom, crossedEdges, lengthSquared};
import super::walk::{walk, loadRow, depthSpan, rowCorner};

@group(0) @binding(10) var<uniform> radius: f32;
// A mask per brick.
@group(0) @binding(11) var<storage, read_write> near: array<atomic<u32>>;
// Three masks per brick: the edges from each corner towards +x, +y and +z.
@group(0) @binding(12) var<storage, read_write> blocked: array<atomic<u32>>;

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
      let brick = brickOfCorner(vec3i(corner));
      if brick == NONE {
        continue;
      }
      let half = bitOf(vec3i(corner)) >> 5u;
      let bit = 1u << (bitOf(vec3i(corner)) & 31u);
      let known = (atomicLoad(&near[2u * brick + half]) & bit) != 0u;
      if !known && lengthSquared(awayFrom(row.triangle, corner)) < radius * radius {
        atomicOr(&near[2u * brick + half], bit);
      }
      @if(BLOCK) {
        let crossed = crossedEdges(row.triangle, corner);
        if crossed.x {
          atomicOr(&blocked[6u * brick + half], bit);
        }
        if crossed.y {
          atomicOr(&blocked[6u * brick + 2u + half], bit);
        }
        if crossed.z {
          atomicOr(&blocked[6u * brick + 4u + half], bit);
        }
      }
    }
  }
}
