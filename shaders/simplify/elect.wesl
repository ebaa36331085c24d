// Picks cheap collapses that can all be made at once: no two of their vertices are neighbours (Luby 1986), no two have the
// same goal, and no two add the same edge.
import package::gpu::hash::scrambled;
import package::remesh::slice::{THREADS, NONE};
import super::state::{
  ANCHORED, BRANCHES, COST_BINS, DROPS, ELECTED, LOCKED, UNSOUND, YIELDS, cornersBeside, electedVertices, farEdgeOf, firstInFan, flagsOf,
  liveVertexOf, nextInFan, raiseFlags, roundTallies, simplifySettings, vertexStates
};

// Counted from 1.
@group(0) @binding(20) var<uniform> wave: u32;

// At most this share of the offers stands in one round. The last rounds decide the error, and keep closer to the order of cost.
const EARLY_SHARE = 0.4;
const LATE_SHARE = 0.2;
// Costs within this many bins are ranked by lot. A strict order would elect only the few local minima of a smooth cost.
const BINS_PER_RANK = 4u;

// Four to a doubling, up to a cost of 1.
fn binOf(vertex: u32) -> u32 {
  let quarters = bitcast<u32>(vertexStates[vertex].cost) >> 21u;
  return clamp(quarters, 508u - COST_BINS, 507u) - (508u - COST_BINS);
}

fn lotOf(vertex: u32) -> u32 {
  return scrambled(vertex + simplifySettings.round * 0x9e3779b9u);
}

fn outranks(a: u32, b: u32) -> bool {
  let ranks = vec2u(binOf(a), binOf(b)) / BINS_PER_RANK;
  return ranks.x < ranks.y || (ranks.x == ranks.y && lotOf(a) < lotOf(b));
}

@compute @workgroup_size(THREADS)
fn tallyOffers(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = liveVertexOf(id, thread);
  if vertex != NONE && vertexStates[vertex].goal != NONE {
    atomicAdd(&roundTallies.facesByCost[binOf(vertex)], 2u * vertexStates[vertex].copies);
  }
}

@compute @workgroup_size(1)
fn drawLine() {
  var offered = 0u;
  for (var bin = 0u; bin < COST_BINS; bin++) {
    offered += atomicLoad(&roundTallies.facesByCost[bin]);
  }
  let faces = atomicLoad(&roundTallies.faces);
  var room = 0.0;
  if faces > simplifySettings.wantedFaces {
    let share = select(EARLY_SHARE, LATE_SHARE, faces / 3u < simplifySettings.wantedFaces);
    room = min(f32(faces - simplifySettings.wantedFaces + simplifySettings.spareFaces), share * f32(offered) + 1.0);
  }
  roundTallies.offered = offered;
  roundTallies.lastBin = 0u;
  roundTallies.lastShare = 0.0;
  atomicStore(&roundTallies.elected, 0u);
  atomicStore(&roundTallies.suspects, 0u);
  for (var bin = 0u; bin < COST_BINS; bin++) {
    let inBin = f32(atomicExchange(&roundTallies.facesByCost[bin], 0u));
    if room > 0.0 && inBin > 0.0 {
      roundTallies.lastBin = bin;
      roundTallies.lastShare = room / inBin;
    }
    room -= inBin;
  }
}

@compute @workgroup_size(THREADS)
fn nominate(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = liveVertexOf(id, thread);
  if vertex == NONE {
    return;
  }
  let bin = binOf(vertex);
  let isDrawn = f32(lotOf(vertex) & 0xffffffu) < 16777216.0 * roundTallies.lastShare;
  let isCheap = bin < roundTallies.lastBin || (bin == roundTallies.lastBin && isDrawn);
  atomicStore(&vertexStates[vertex].outAt, select(0u, NONE, isCheap && vertexStates[vertex].goal != NONE));
  if (atomicAnd(&vertexStates[vertex].flags, LOCKED | ANCHORED | BRANCHES | DROPS) & UNSOUND) != 0u {
    atomicStore(&roundTallies.isUnsound, 1u);
  }
}

// One that drops out during this wave still stands in it, so the order of threads does not matter.
fn stands(vertex: u32) -> bool {
  return atomicLoad(&vertexStates[vertex].outAt) >= wave;
}

@compute @workgroup_size(THREADS)
fn elect(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = liveVertexOf(id, thread);
  if vertex == NONE || !stands(vertex) {
    return;
  }
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let neighbour = farEdgeOf(corner).x;
    if stands(neighbour) && outranks(neighbour, vertex) {
      return;
    }
  }
  raiseFlags(vertex, ELECTED);
  atomicMin(&vertexStates[vertex].outAt, wave);
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    atomicMin(&vertexStates[farEdgeOf(corner).x].outAt, wave);
  }
}

// A rival is elected, and is a neighbour of the goal too. It has no open edge, so it comes after the goal in some face.
@compute @workgroup_size(THREADS)
fn settleRivals(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = liveVertexOf(id, thread);
  if vertex == NONE || (flagsOf(vertex) & ELECTED) == 0u {
    return;
  }
  let goal = vertexStates[vertex].goal;
  for (var corner = firstInFan(goal); corner != NONE; corner = nextInFan(corner)) {
    let rival = farEdgeOf(corner).x;
    if rival != vertex && (flagsOf(rival) & ELECTED) != 0u && outranks(rival, vertex) {
      let itsGoal = vertexStates[rival].goal;
      if itsGoal == goal || cornersBeside(vertex, itsGoal).x != NONE {
        raiseFlags(vertex, YIELDS);
        return;
      }
    }
  }
  electedVertices[atomicAdd(&roundTallies.elected, 1u)] = vertex;
}
