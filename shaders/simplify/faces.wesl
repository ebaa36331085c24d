// Keeps the faces in Morton order and without gaps, which `guard.wesl` needs for its boxes.
import package::mesh::corners::isCollapsed;
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::state::{cornerVertices, positionOf, simplifySettings, vertexStates};

@group(0) @binding(20) var<storage, read> givenPositions: array<f32>;
@group(0) @binding(21) var<uniform> lowCorner: vec3f;
@group(0) @binding(22) var<storage, read> givenIndices: array<u32>;
// A word for each face: its sort key, or whether it is left, and after a move its new number.
@group(0) @binding(23) var<storage, read_write> faceWords: array<u32>;
@group(0) @binding(24) var<storage, read> oldFromNew: array<u32>;
@group(0) @binding(25) var<storage, read_write> movedIndices: array<u32>;

@compute @workgroup_size(THREADS)
fn placeVertices(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = itemOf(id, thread);
  if vertex != NONE {
    let at = 3u * vertex;
    vertexStates[vertex].position = vec3f(givenPositions[at], givenPositions[at + 1u], givenPositions[at + 2u]);
    vertexStates[vertex].copies = 1u;
  }
}

// A face with two corners at one vertex gets the key that the sort drops.
@compute @workgroup_size(THREADS)
fn keyFaces(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let face = itemOf(id, thread);
  if face == NONE {
    return;
  }
  let three = vec3u(givenIndices[3u * face], givenIndices[3u * face + 1u], givenIndices[3u * face + 2u]);
  let middle = (positionOf(three.x) + positionOf(three.y) + positionOf(three.z)) / 3.0;
  let cell = vec3u(1023.0 * saturate((middle - lowCorner) * simplifySettings.scale));
  var key = 0u;
  for (var bit = 0u; bit < 10u; bit++) {
    key |= dot((cell >> vec3u(bit)) & vec3u(1u), vec3u(1u, 2u, 4u)) << (3u * bit);
  }
  faceWords[face] = select(key, NONE, isCollapsed(three));
}

@compute @workgroup_size(THREADS)
fn markLeft(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let face = itemOf(id, thread);
  if face != NONE {
    faceWords[face] = u32(cornerVertices[3u * face] != NONE);
  }
}

@compute @workgroup_size(THREADS)
fn moveFaces(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let face = itemOf(id, thread);
  if face == NONE {
    return;
  }
  let old = oldFromNew[face];
  faceWords[old] = face;
  for (var i = 0u; i < 3u; i++) {
    movedIndices[3u * face + i] = givenIndices[3u * old + i];
  }
}
