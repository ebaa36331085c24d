// What is known of each vertex before the first collapse. With WEDGES, corners have attributes and belong to pieces.
import package::mesh::ranges::{rangeOf, rangeStarts};
import package::remesh::slice::{THREADS, NONE};
import super::state::{
  ANCHORED, BRANCHES, LOCKED, MAX_FAN, UNSOUND, Quadric, areaNormalOf, cornersBeside, facesOn, farEdgeOf, firstInFan, isBranch,
  liveVertexOf, nextInFan, offsetOf, positionOf, raiseFlags, roundTallies, unitOf, vertexQuadrics, vertexStates
};
import super::wedges::{IMPOSSIBLE, cornerWedges, wedgeDistance};

@group(0) @binding(20) var<storage, read> pieceCopies: array<u32>;

// Whether its faces make one closed ring of three or more, all wound alike. A collapse elsewhere never changes that.
fn hasClosedFan(vertex: u32, size: u32) -> bool {
  var around = firstInFan(vertex);
  for (var steps = 1u; steps <= size; steps++) {
    around = cornersBeside(vertex, farEdgeOf(around).y).x;
    if around == NONE || around == firstInFan(vertex) {
      return around != NONE && steps == size && size >= 3u;
    }
  }
  return false;
}

// Whether exactly two of its edges have three or four faces, and each of its edges has faces that run both ways.
fn liesWithinBranch(vertex: u32) -> bool {
  var branches = 0.0;
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    for (var end = 0u; end < 2u; end++) {
      let counts = facesOn(vertex, farEdgeOf(corner)[end], NONE);
      if any(counts.xy == vec2u()) || counts.x + counts.y > 4u {
        return false;
      }
      branches += select(0.0, 1.0 / f32(counts.x + counts.y), isBranch(counts));
    }
  }
  return round(branches) == 2.0;
}

fn withPlane(q: Quadric, normal: vec3f, weight: f32) -> Quadric {
  return Quadric(q.diagonal + weight * normal * normal, 0.0, q.mixed + weight * normal * normal.yzx, q.area, vec3f(), q.weight);
}

@compute @workgroup_size(THREADS)
fn sumPlanes(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = liveVertexOf(id, thread);
  if vertex == NONE {
    return;
  }
  var size = 0u;
  for (var corner = firstInFan(vertex); corner != NONE && size <= MAX_FAN; corner = nextInFan(corner)) {
    size++;
  }
  var flags = LOCKED;
  if size <= MAX_FAN {
    flags = select(UNSOUND | LOCKED, 0u, hasClosedFan(vertex, size));
    if flags != 0u && liesWithinBranch(vertex) {
      flags = UNSOUND | BRANCHES;
    }
  }
  raiseFlags(vertex, flags);
  if (flags & LOCKED) != 0u {
    return;
  }
  let here = positionOf(vertex);
  var sum: Quadric;
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let edge = farEdgeOf(corner);
    let normal = areaNormalOf(here, edge);
    // By its area, a large flat face would drown out the small ones around it.
    sum = withPlane(sum, unitOf(normal), sqrt(length(normal)));
    sum.weight += sqrt(length(normal));
    sum.area += length(normal);
    // A plane that stands on a seam or a branch keeps it from shifting within the surface.
    var isLine = flags != 0u && isBranch(facesOn(vertex, edge.x, NONE));
    @if(WEDGES) {
      isLine |= wedgeDistance(cornerWedges[corner], cornerWedges[cornersBeside(vertex, edge.x).y]) == IMPOSSIBLE;
    }
    if isLine {
      let along = offsetOf(edge.x, here);
      sum = withPlane(sum, unitOf(cross(along, unitOf(normal))), length(along));
    }
  }
  vertexQuadrics[vertex] = sum;
}

// Locks the borders between pieces, and anchors each piece at its first vertex.
@compute @workgroup_size(THREADS)
fn markPieces(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = liveVertexOf(id, thread);
  if vertex == NONE {
    return;
  }
  let piece = rangeOf(cornerWedges[firstInFan(vertex)]);
  vertexStates[vertex].copies = pieceCopies[piece];
  var faces = 0u;
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let wedge = cornerWedges[corner];
    let own = rangeOf(wedge);
    raiseFlags(vertex, select(0u, LOCKED, own != piece) | select(0u, ANCHORED, wedge == rangeStarts[own]));
    faces += select(0u, pieceCopies[own], corner % 3u == 0u);
  }
  atomicAdd(&roundTallies.faces, faces);
}
