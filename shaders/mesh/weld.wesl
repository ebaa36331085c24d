// Renames each vertex to the first one at the same position in the same range, through a hash table with open addressing.
import package::gpu::hash::scrambled;
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::ranges::{rangeOf, rangeStarts};

@group(0) @binding(1) var<storage, read> positions: array<u32>;
@group(0) @binding(2) var<storage, read> indices: array<u32>;
// Holds the complements of vertices, so that zero is a free slot and the greatest value is the first vertex.
@group(0) @binding(3) var<storage, read_write> table: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> slots: array<u32>;
@group(0) @binding(5) var<storage, read_write> welded: array<u32>;

fn bitsAt(vertex: u32) -> vec3u {
  let bits = vec3u(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]);
  // Both zeros are the same place.
  return select(bits, vec3u(), bits == vec3u(0x80000000u));
}

@compute @workgroup_size(THREADS)
fn enterVertices(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = itemOf(id, thread);
  if vertex == NONE {
    return;
  }
  let bits = bitsAt(vertex);
  let range = rangeOf(vertex);
  var slot = scrambled(bits.x + scrambled(bits.y + scrambled(bits.z + range))) % arrayLength(&table);
  loop {
    let found = atomicCompareExchangeWeak(&table[slot], 0u, ~vertex);
    if found.exchanged {
      break;
    }
    // A weak exchange may fail on a free slot, and is then tried again.
    if found.old_value != 0u {
      let other = ~found.old_value;
      if all(bitsAt(other) == bits) && other >= rangeStarts[range] && other < rangeStarts[range + 1u] {
        atomicMax(&table[slot], ~vertex);
        break;
      }
      slot = (slot + 1u) % arrayLength(&table);
    }
  }
  slots[vertex] = slot;
}

@compute @workgroup_size(THREADS)
fn renameCorners(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = itemOf(id, thread);
  if corner != NONE {
    welded[corner] = ~atomicLoad(&table[slots[indices[corner]]]);
  }
}
