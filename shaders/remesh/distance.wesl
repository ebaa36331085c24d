// The exact unsigned distance at the slab's corners, and which triangle gives it. Floats that are not negative order
// like their bits, so an integer atomic finds the least whatever the order of threads. Both arrays hold complements,
// which makes a cleared word mean "nothing within reach".
import super::band::{slab, slotOf};
import super::slice::{THREADS, NONE, itemOf};
import super::triangle::{TOLERANCE, awayFrom, lengthSquared};
import super::walk::{walk, loadRow, depthSpan, rowCorner};

// 0 lowers the distances; 1 then finds the lowest triangle that equals each. One pipeline does both, so that both
// round alike.
@group(0) @binding(10) var<uniform> naming: u32;
@group(0) @binding(11) var<storage, read_write> squaredDistances: array<atomic<u32>>;
@group(0) @binding(12) var<storage, read_write> nearest: array<atomic<u32>>;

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
  let limit = walk.reach * walk.reach;
  for (var column = row.columns.x; column <= row.columns.y; column += 1.0) {
    let span = depthSpan(row, column, walk.reach);
    for (var depth = span.x; depth <= span.y; depth += 1.0) {
      let corner = rowCorner(row, column, depth);
      let slot = slotOf(vec3i(corner));
      if slot == NONE {
        continue;
      }
      let best = ~atomicLoad(&squaredDistances[slot]);
      let toBox = max(vec3f(0.0), max(row.low - corner, corner - row.high) - TOLERANCE);
      if bitcast<u32>(lengthSquared(toBox)) > min(best, bitcast<u32>(limit)) {
        continue;
      }
      let squared = bitcast<u32>(lengthSquared(awayFrom(row.triangle, corner)));
      if naming == 0u && squared < best && squared <= bitcast<u32>(limit) {
        atomicMax(&squaredDistances[slot], ~squared);
      } else if naming == 1u && squared == best {
        atomicMax(&nearest[slot], ~row.index);
      }
    }
  }
}
