// Each vertex offers its cheapest collapse that keeps the topology and turns no face over. With WEDGES, attributes
// add to the cost.
import package::remesh::slice::{THREADS, NONE};
import super::state::{
  ANCHORED, BRANCHES, CHANGED, CROSSES, DROPS, LOCKED, MAX_FAN, STRAYS, areaNormalOf, cornersBeside, facesOn, farEdgeOf,
  firstInFan, flagsOf, isBranch, liveVertexOf, nextInFan, offsetOf, positionOf, raiseFlags, shifted, simplifySettings, unitOf,
  vertexQuadrics, vertexStates
};
@if(WEDGES) import super::wedges::{IMPOSSIBLE, attributeError};

// Of the farthest that one collapse may turn a face.
const MIN_COSINE = 0.25;
// Against the way that its fan faces. The walls at a machined corner stand at right angles to that, and must be free to move.
const FOLDED_COSINE = -0.5;
// A face's height over its longest edge stays above this, or above half of what it was.
const MIN_PLUMPNESS = 0.002;
// An edge costs as if it left the surface by this share of its length, so that flat regions coarsen evenly.
const LENGTH_SHARE = 0.001;
// A goal with more faces than this takes too long to examine.
const MAX_GOAL_FAN = 2048u;

struct Offer {
  cost: f32,
  goal: u32,
}

fn isCheaper(a: Offer, b: Offer) -> bool {
  return a.cost < b.cost || (a.cost == b.cost && a.goal < b.goal);
}

fn plumpnessOf(apex: vec3f, edge: vec2u) -> f32 {
  let p = offsetOf(edge.x, apex);
  let q = offsetOf(edge.y, apex);
  return length(cross(p, q)) / max(max(dot(p, p), dot(q, q)), max(dot(p - q, p - q), 1e-36));
}

fn keepsFacesUpright(vertex: u32, goal: u32, facing: vec3f) -> bool {
  let here = positionOf(vertex);
  let there = positionOf(goal);
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let edge = farEdgeOf(corner);
    if any(edge == vec2u(goal)) {
      continue;
    }
    let plumpness = plumpnessOf(here, edge);
    let before = select(facing, unitOf(areaNormalOf(here, edge)), plumpness > 1e-5);
    let after = unitOf(areaNormalOf(there, edge));
    // Small turns would otherwise add up, until a face lay folded back on its neighbours.
    let turnsAway = dot(after, facing) < min(dot(before, facing), FOLDED_COSINE) && (flagsOf(vertex) & BRANCHES) == 0u;
    if dot(before, after) < MIN_COSINE || turnsAway || plumpnessOf(there, edge) < clamp(0.5 * plumpness, 1e-5, MIN_PLUMPNESS) {
      return false;
    }
  }
  return true;
}

const BREAKS = 0u;
const KEEPS = 1u;
const TETRAHEDRON = 2u;

// The link condition (Dey et al. 1999): the edge's ends have no common neighbour but the tips of its faces. No
// other branch of the vertex may lead to a tip.
// `ring` has bit i set if a neighbour's number is i modulo 32.
fn topologyAfter(vertex: u32, goal: u32, size: u32, ring: u32) -> u32 {
  let sides = cornersBeside(vertex, goal);
  let tips = vec2u(farEdgeOf(sides.x).y, farEdgeOf(sides.y).x);
  let branches = (flagsOf(vertex) & BRANCHES) != 0u;
  var goalSize = 0u;
  var joinsTips = false;
  for (var corner = firstInFan(goal); corner != NONE; corner = nextInFan(corner)) {
    goalSize++;
    let edge = farEdgeOf(corner);
    var tipCount = 0u;
    for (var end = 0u; end < 2u; end++) {
      if !branches && any(tips == vec2u(edge[end])) {
        tipCount++;
      } else if ((ring >> (edge[end] % 32u)) & 1u) != 0u {
        let counts = facesOn(vertex, edge[end], goal);
        if counts.x > 0u && (counts.z != 1u || isBranch(counts)) {
          return BREAKS;
        }
        tipCount += counts.z;
      }
    }
    joinsTips |= tipCount == 2u;
    if goalSize > MAX_GOAL_FAN {
      return BREAKS;
    }
  }
  if (size == 3u || branches) && joinsTips {
    let isHeld = ((flagsOf(vertex) | flagsOf(goal) | flagsOf(tips.x) | flagsOf(tips.y)) & (LOCKED | ANCHORED | BRANCHES)) != 0u;
    return select(TETRAHEDRON, BREAKS, isHeld || simplifySettings.dropsParts == 0u);
  }
  let crowdsGoal = size > 4u && goalSize + size - 4u > MAX_FAN && (flagsOf(goal) & LOCKED) == 0u;
  return select(KEEPS, BREAKS, crowdsGoal);
}

// Weighting errors by the whole area would favour the mean error, and not weighting them the largest.
fn importanceOf(vertex: u32) -> f32 {
  return sqrt(sqrt(max(vertexQuadrics[vertex].area, 1e-30)));
}

// The cheapest offer that is dearer than `floor`.
fn offerAbove(vertex: u32, floor: Offer) -> Offer {
  let quadric = vertexQuadrics[vertex];
  let bound = 2.0 * simplifySettings.maxError * simplifySettings.scale;
  let branches = (flagsOf(vertex) & BRANCHES) != 0u;
  var best = Offer(3e38, NONE);
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let goal = farEdgeOf(corner).x;
    if branches && !isBranch(facesOn(vertex, goal, NONE)) {
      continue;
    }
    let there = offsetOf(goal, positionOf(vertex));
    var error = shifted(quadric, there).c / max(quadric.weight, 1e-30);
    if bound > 0.0 && error > bound * bound + 1e-6 * dot(there, there) {
      continue;
    }
    @if(WEDGES) {
      let ofAttributes = attributeError(vertex, goal);
      if ofAttributes == IMPOSSIBLE {
        continue;
      }
      error += ofAttributes;
    }
    let offer = Offer((error + LENGTH_SHARE * LENGTH_SHARE * dot(there, there)) * importanceOf(vertex), goal);
    if isCheaper(floor, offer) && isCheaper(offer, best) {
      best = offer;
    }
  }
  return best;
}

@compute @workgroup_size(THREADS)
fn choose(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = liveVertexOf(id, thread);
  if vertex == NONE {
    return;
  }
  let flags = flagsOf(vertex);
  var offer = Offer(vertexStates[vertex].cost, vertexStates[vertex].goal);
  if firstInFan(vertex) == NONE || (flags & LOCKED) != 0u {
    vertexStates[vertex].goal = NONE;
    return;
  }
  if simplifySettings.isAfresh != 0u || (flags & CHANGED) != 0u {
    offer = Offer(-1.0, 0u);
  } else if (flags & (STRAYS | CROSSES)) == 0u {
    if offer.goal == NONE || (flagsOf(offer.goal) & CHANGED) == 0u {
      return;
    }
    offer = Offer(-1.0, 0u);
  }

  var size = 0u;
  var ring = 0u;
  var facing = vec3f();
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let edge = farEdgeOf(corner);
    size++;
    ring |= 1u << (edge.x % 32u);
    facing += areaNormalOf(positionOf(vertex), edge);
  }
  atomicAnd(&vertexStates[vertex].flags, ~DROPS);
  vertexStates[vertex].goal = NONE;
  for (var tries = 0u; tries < size && size <= MAX_FAN; tries++) {
    offer = offerAbove(vertex, offer);
    if offer.goal == NONE {
      return;
    }
    let topology = topologyAfter(vertex, offer.goal, size, ring);
    if topology == TETRAHEDRON || (topology == KEEPS && keepsFacesUpright(vertex, offer.goal, unitOf(facing))) {
      // A part that is dropped strays by its whole size, not only by its thickness.
      let area = vertexQuadrics[vertex].area;
      vertexStates[vertex].cost = offer.cost + select(0.0, area * importanceOf(vertex), topology == TETRAHEDRON);
      vertexStates[vertex].goal = offer.goal;
      raiseFlags(vertex, select(0u, DROPS, topology == TETRAHEDRON));
      return;
    }
  }
}
