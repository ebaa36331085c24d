// The fans around each vertex and the patches of faces, from the edges that `mesh/edges.wesl` has found.
import package::mesh::corners::{cornerAfter, isCollapsed};
import package::mesh::edges::{allUses, indices, leaders, properUses, verticesOf};
import package::primitives::union_find::{rootOf, unite};
import package::remesh::slice::{THREADS, NONE, itemOf};

// By leader: the exclusive or of the edge's uses by faces with three vertices. Of two, each then finds the other.
@group(0) @binding(20) var<storage, read_write> mixedUses: array<atomic<u32>>;
// By vertex: one of its fans plus one.
@group(0) @binding(21) var<storage, read_write> vertexFans: array<atomic<u32>>;
// By face: the flags of `geometry/health/findings.ts`.
@group(0) @binding(22) var<storage, read_write> faceFlags: array<atomic<u32>>;
// By face: twice the first face of its patch, plus one if it is wound against that.
@group(0) @binding(23) var<storage, read_write> patches: array<u32>;

// Each is followed by those of the second and the third corner.
const OPEN = 1u;
const CROWDED = 8u;
const ODD = 64u;
const ALONE = 512u;
const PINCHED = 4096u;
const ENDS_PATCH = 32768u;
const ON_SEAM = 65536u;

const COUNTED = 0x80000000u;

fn isProper(corner: u32) -> bool {
  return !isCollapsed(verticesOf(corner / 3u));
}

// The sets are of corners: those at one vertex whose faces are joined by edges.
@compute @workgroup_size(THREADS)
fn uniteFans(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = itemOf(id, thread);
  if corner == NONE || leaders[corner] == NONE {
    return;
  }
  let leader = leaders[corner];
  if isProper(corner) {
    atomicXor(&mixedUses[leader], corner);
  }
  var others = vec2u(leader, cornerAfter(leader));
  others = select(others.yx, others, indices[corner] == indices[leader]);
  for (var end = 0u; end < 2u && leader != corner; end++) {
    unite(select(corner, cornerAfter(corner), end == 1u), others[end]);
  }
}

// A vertex with several fans is flagged at just one of its corners.
@compute @workgroup_size(THREADS)
fn flagCorners(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = itemOf(id, thread);
  if corner == NONE {
    return;
  }
  var flags = 0u;
  if leaders[corner] == corner {
    flags |= select(0u, OPEN, allUses(corner) == 1u) | select(0u, CROWDED, allUses(corner) > 2u);
    flags |= select(0u, ODD, properUses(corner) % 2u == 1u) | select(0u, ALONE, properUses(corner) == 1u);
  }
  if isProper(corner) {
    let fan = rootOf(corner) + 1u;
    let known = atomicMax(&vertexFans[indices[corner]], fan);
    if known != 0u && known != fan && atomicOr(&vertexFans[indices[corner]], COUNTED) < COUNTED {
      flags |= PINCHED;
    }
  }
  if flags != 0u {
    atomicOr(&faceFlags[corner / 3u], flags << (corner % 3u));
  }
}

// The other use of its edge, if there is just one.
fn twinOf(corner: u32) -> u32 {
  if !isProper(corner) || properUses(leaders[corner]) != 2u {
    return NONE;
  }
  return atomicLoad(&mixedUses[leaders[corner]]) ^ corner;
}

// The sets are of the sides of faces: node 2 f is the front of face f, and 2 f + 1 its back. Neighbours that are wound alike
// run along their edge from opposite ends.
@compute @workgroup_size(THREADS)
fn uniteSides(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = itemOf(id, thread);
  if corner == NONE {
    return;
  }
  let twin = twinOf(corner);
  for (var side = 0u; side < 2u && twin < corner; side++) {
    unite(2u * (corner / 3u) + side, 2u * (twin / 3u) + (side ^ u32(indices[corner] == indices[twin])));
  }
}

// On a one-sided patch, front and back are one set. Its seam runs wherever neighbours are wound against each other.
@compute @workgroup_size(THREADS)
fn namePatches(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let face = itemOf(id, thread);
  if face == NONE {
    return;
  }
  patches[face] = rootOf(2u * face);
  let isOneSided = rootOf(2u * face + 1u) == patches[face];
  for (var corner = 3u * face; corner < 3u * face + 3u; corner++) {
    let twin = twinOf(corner);
    if twin == NONE {
      atomicOr(&faceFlags[face], ENDS_PATCH);
    } else if isOneSided && twin > corner && indices[corner] == indices[twin] {
      atomicOr(&faceFlags[face], ON_SEAM);
    }
  }
}
