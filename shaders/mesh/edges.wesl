// Finds the edges of a welded mesh, and the sets that they join. An edge is used by the corners at which faces start along it,
// and is named by the last of those, its leader, which is of a collapsed face only if all are.
// Two corners at one vertex make no edge.
import package::gpu::hash::scrambled;
import package::primitives::union_find::{parents, unite};
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::corners::{cornerAfter, isCollapsed};

@group(0) @binding(1) var<storage, read> indices: array<u32>;
// Each slot holds the `entryOf` a leader, or zero.
@group(0) @binding(2) var<storage, read_write> table: array<atomic<u32>>;
// By corner. At first its edge's slot, and then its leader. NONE where there is no edge.
@group(0) @binding(3) var<storage, read_write> leaders: array<u32>;
// By leader: how many faces with three vertices use the edge, and in the top bits whether one collapsed face does, and more.
@group(0) @binding(4) var<storage, read_write> edgeUses: array<atomic<u32>>;
// The edges that are open, those that are crowded, and the parts.
@group(0) @binding(5) var<storage, read_write> totals: array<atomic<u32>, 3>;
@group(0) @binding(6) var<storage, read_write> usedVertices: array<atomic<u32>>;

const ONE_COLLAPSED = 0x80000000u;
const MORE_COLLAPSED = 0x40000000u;

fn verticesOf(face: u32) -> vec3u {
  return vec3u(indices[3u * face], indices[3u * face + 1u], indices[3u * face + 2u]);
}

fn endsOf(corner: u32) -> vec2u {
  let ends = vec2u(indices[corner], indices[cornerAfter(corner)]);
  return select(ends, ends.yx, ends.x > ends.y);
}

const PROPER = 0x80000000u;

fn entryOf(corner: u32) -> u32 {
  return select(PROPER, 0u, isCollapsed(verticesOf(corner / 3u))) + corner + 1u;
}

fn cornerIn(entry: u32) -> u32 {
  return entry % PROPER - 1u;
}

fn properUses(leader: u32) -> u32 {
  return atomicLoad(&edgeUses[leader]) & (MORE_COLLAPSED - 1u);
}

// A collapsed face runs along its edge twice. Beyond four uses, the count may be short.
fn allUses(leader: u32) -> u32 {
  return properUses(leader) + 2u * countOneBits(atomicLoad(&edgeUses[leader]) & (ONE_COLLAPSED | MORE_COLLAPSED));
}

@compute @workgroup_size(THREADS)
fn enterEdges(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = itemOf(id, thread);
  if corner == NONE {
    return;
  }
  let ends = endsOf(corner);
  let entry = entryOf(corner);
  var slot = scrambled(ends.x + scrambled(ends.y)) % arrayLength(&table);
  while ends.x != ends.y {
    let found = atomicCompareExchangeWeak(&table[slot], 0u, entry);
    if found.exchanged {
      break;
    }
    // A weak exchange may fail on a free slot, and is then tried again.
    if found.old_value != 0u {
      if all(endsOf(cornerIn(found.old_value)) == ends) {
        atomicMax(&table[slot], entry);
        break;
      }
      slot = (slot + 1u) % arrayLength(&table);
    }
  }
  leaders[corner] = select(slot, NONE, ends.x == ends.y);
}

@compute @workgroup_size(THREADS)
fn separate(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let node = itemOf(id, thread);
  if node != NONE {
    atomicStore(&parents[node], node);
  }
}

// It also unites the vertices of each part.
@compute @workgroup_size(THREADS)
fn countUses(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = itemOf(id, thread);
  if corner == NONE {
    return;
  }
  if corner % 3u != 2u {
    unite(indices[corner], indices[corner + 1u]);
  }
  if leaders[corner] == NONE {
    return;
  }
  let leader = cornerIn(atomicLoad(&table[leaders[corner]]));
  leaders[corner] = leader;
  if !isCollapsed(verticesOf(corner / 3u)) {
    atomicAdd(&edgeUses[leader], 1u);
  } else if indices[corner] < indices[cornerAfter(corner)] && atomicOr(&edgeUses[leader], ONE_COLLAPSED) >= ONE_COLLAPSED {
    atomicOr(&edgeUses[leader], MORE_COLLAPSED);
  }
}

@compute @workgroup_size(THREADS)
fn countAll(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = itemOf(id, thread);
  if corner == NONE {
    return;
  }
  if leaders[corner] == corner && allUses(corner) != 2u {
    atomicAdd(&totals[u32(allUses(corner) > 2u)], 1u);
  }
  let vertex = indices[corner];
  if atomicLoad(&parents[vertex]) == vertex && atomicExchange(&usedVertices[vertex], 1u) == 0u {
    atomicAdd(&totals[2], 1u);
  }
}
