// Lists the corners around each vertex. See `state.wesl`.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::state::{MAX_FAN, cornerVertices, liveVertexOf};

@group(0) @binding(20) var<storage, read_write> heads: array<atomic<u32>>;
@group(0) @binding(21) var<storage, read_write> links: array<u32>;

@compute @workgroup_size(THREADS)
fn linkFans(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let face = itemOf(id, thread);
  if face == NONE || cornerVertices[3u * face] == NONE {
    return;
  }
  for (var corner = 3u * face; corner < 3u * face + 3u; corner++) {
    links[corner] = atomicExchange(&heads[cornerVertices[corner]], corner + 1u);
  }
}

// Sorts each list by insertion, so that no sum over a fan depends on the order of threads.
@compute @workgroup_size(THREADS)
fn sortFans(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = liveVertexOf(id, thread);
  if vertex == NONE {
    return;
  }
  var unsorted = atomicLoad(&heads[vertex]);
  var size = 0u;
  for (var link = unsorted; link != 0u; link = links[link - 1u]) {
    size++;
    if size > MAX_FAN {
      return;
    }
  }
  var sorted = 0u;
  while unsorted != 0u {
    let link = unsorted;
    unsorted = links[link - 1u];
    var before = 0u;
    var after = sorted;
    while after != 0u && after < link {
      before = after;
      after = links[after - 1u];
    }
    links[link - 1u] = after;
    if before == 0u {
      sorted = link;
    } else {
      links[before - 1u] = link;
    }
  }
  atomicStore(&heads[vertex], sorted);
}
