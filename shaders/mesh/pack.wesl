// Leaves out the vertices that no face uses. The others keep their order.
import package::remesh::slice::{THREADS, NONE, itemOf};

@group(0) @binding(1) var<storage, read> positions: array<u32>;
@group(0) @binding(2) var<storage, read> indices: array<u32>;
// First whether each vertex is used, and then its new number.
@group(0) @binding(3) var<storage, read_write> newFromOld: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read> oldFromNew: array<u32>;
@group(0) @binding(5) var<storage, read_write> packedPositions: array<u32>;
@group(0) @binding(6) var<storage, read_write> packedIndices: array<u32>;

@compute @workgroup_size(THREADS)
fn markUsed(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = itemOf(id, thread);
  if corner != NONE {
    atomicStore(&newFromOld[indices[corner]], 1u);
  }
}

@compute @workgroup_size(THREADS)
fn moveVertices(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = itemOf(id, thread);
  if vertex == NONE {
    return;
  }
  let old = oldFromNew[vertex];
  atomicStore(&newFromOld[old], vertex);
  for (var axis = 0u; axis < 3u; axis++) {
    packedPositions[3u * vertex + axis] = positions[3u * old + axis];
  }
}

@compute @workgroup_size(THREADS)
fn renameCorners(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = itemOf(id, thread);
  if corner != NONE {
    packedIndices[corner] = atomicLoad(&newFromOld[indices[corner]]);
  }
}
