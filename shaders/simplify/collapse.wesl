// Makes the collapses that were elected and not refused.
import package::remesh::slice::{THREADS, NONE};
import super::state::{
  ANCHORED, CHANGED, CROSSES, DROPS, STRAYS, Quadric, cornerVertices, electedVertexOf, farEdgeOf, firstInFan, flagsOf,
  nextInFan, offsetOf, positionOf, raiseFlags, roundTallies, shifted, vertexQuadrics, vertexStates
};
import super::wedges::{cornerWedges, handoverOf, heirOf};

fn removeFace(corner: u32) {
  cornerVertices[corner - corner % 3u] = NONE;
}

// It comes first, if corners have wedges.
@compute @workgroup_size(THREADS)
fn handOverWedges(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = electedVertexOf(id, thread);
  if vertex == NONE || (flagsOf(vertex) & (STRAYS | CROSSES | DROPS)) != 0u {
    return;
  }
  let handover = handoverOf(vertex, vertexStates[vertex].goal);
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    cornerWedges[corner] = heirOf(cornerWedges[corner], handover);
  }
}

@compute @workgroup_size(THREADS)
fn collapse(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = electedVertexOf(id, thread);
  if vertex == NONE || (flagsOf(vertex) & (STRAYS | CROSSES)) != 0u {
    return;
  }
  let goal = vertexStates[vertex].goal;
  let drops = (flagsOf(vertex) & DROPS) != 0u;
  var removed = u32(drops);
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let edge = farEdgeOf(corner);
    raiseFlags(edge.x, CHANGED);
    if drops || any(edge == vec2u(goal)) {
      removeFace(corner);
      removed++;
    } else {
      cornerVertices[corner] = goal;
    }
  }
  for (var corner = firstInFan(goal); drops && corner != NONE; corner = nextInFan(corner)) {
    removeFace(corner);
  }
  raiseFlags(goal, flagsOf(vertex) & ANCHORED);
  atomicSub(&roundTallies.faces, removed * vertexStates[vertex].copies);

  let a = shifted(vertexQuadrics[vertex], offsetOf(goal, positionOf(vertex)));
  let b = vertexQuadrics[goal];
  vertexQuadrics[goal] = Quadric(a.diagonal + b.diagonal, a.c + b.c, a.mixed + b.mixed, a.area + b.area, a.b + b.b, a.weight + b.weight);
}
