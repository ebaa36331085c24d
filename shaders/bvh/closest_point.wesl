// The closest-point query, for any kernel to import. Distances are measured in scene space, whatever an instance's scale:
// to a triangle, to a curve's axis, and to the centre of a point or a splat.
import constants::BVH_STACK_SIZE;
import super::box::{Box, largestOf};
import super::element::{TRIANGLE, SPLAT, FAINTEST, gaussianOf, indexOf};
import super::instance::{FarPosition, Placed, difference, kindIn, memberAndIndex, placedFrom};
import super::nearest_on_triangle::nearestOnTriangle;
import super::node::{SLOTS, childIn, holdsChild, isUsed, leafCountIn, leafIn, nodeFrom, slotBox};
import super::scene::{bvhTop, bvhNodes, bvhElements, geometryFromSceneAt, isOnBoundPage, sceneFromGeometryAt, shapeAt, storedAt};
import super::surface::directionOf;

struct Probe {
  position: FarPosition,
  // A unit vector, or zero. A triangle that faces away from it counts as up to `backPenalty` farther than it is.
  facing: vec3f,
  backPenalty: f32,
  time: f32,
}

struct Nearest {
  uv: vec2f,
  distance: f32,
  // The distance with its penalty.
  cost: f32,
  instance: u32,
  element: u32,
}

fn nothingNear() -> Nearest {
  return Nearest(vec2f(), 3e38, 3e38, 0xffffffffu, 0u);
}

// The whole penalty is due once the cosine between the two directions is below -1 / this.
const PENALTY_SLOPE = 4.0;
// This share of it is due at a right angle already. On a crease, that decides between the two faces.
const SIDEWAYS_SHARE = 0.1;

// A node, or with INSTANCE, a leaf of the top level.
struct Candidate {
  index: u32,
  // Nothing below it is nearer.
  bound: f32,
}

const INSTANCE = 0x80000000u;
const NO_CANDIDATE = 0xffffffffu;

// The two levels' searches nest, and share the stack.
var<private> candidates: array<Candidate, SLOTS * BVH_STACK_SIZE>;
var<private> candidateCount: u32;

// Keeps the nearest of those from `first` up on top.
fn pushCandidate(candidate: Candidate, first: u32) {
  var top = candidate;
  if candidateCount > first && candidates[candidateCount - 1u].bound < candidate.bound {
    top = candidates[candidateCount - 1u];
    candidates[candidateCount - 1u] = candidate;
  }
  candidates[candidateCount] = top;
  candidateCount++;
}

// The next one above `base` that could beat `cost`.
fn popCandidate(base: u32, cost: f32) -> u32 {
  while candidateCount > base {
    candidateCount--;
    if candidates[candidateCount].bound <= cost {
      return candidates[candidateCount].index;
    }
  }
  return NO_CANDIDATE;
}

// `point` is in geometry space. `shrink` holds, for each of its axes, the scene distance between planes one unit apart.
fn boundInGeometry(box: Box, point: vec3f, shrink: vec4f) -> f32 {
  let gaps = shrink.xyz * max(max(box.low - point, point - box.high), vec3f());
  return max(shrink.w * length(gaps), largestOf(gaps));
}

// Gaps along square axes add up by Pythagoras. Under shear they overlap, by no more than Gershgorin's bound, which is w.
fn shrinkOf(geometryFromScene: mat3x3f) -> vec4f {
  let rows = transpose(geometryFromScene);
  let apart = 1.0 / vec3f(length(rows[0]), length(rows[1]), length(rows[2]));
  let cosines = abs(vec3f(dot(rows[0], rows[1]), dot(rows[1], rows[2]), dot(rows[2], rows[0])) * apart * apart.yzx);
  return vec4f(apart, inverseSqrt(1.0 + cosines.x + cosines.y + cosines.z));
}

// Ties go to the lowest ids.
fn isNearer(a: Nearest, b: Nearest) -> bool {
  return a.cost < b.cost || (a.cost == b.cost && (a.instance < b.instance || (a.instance == b.instance && a.element < b.element)));
}

// The probe's position is `point`, in geometry space.
fn nearestOnLeaf(probe: Probe, point: vec3f, placed: Placed, toScene: mat3x3f, leaf: u32) -> Nearest {
  let stored = storedAt(placed.firstElement, placed.flags, leaf);
  var corners = shapeAt(stored, placed.flags, probe.time);
  @if(BVH_SPLATS) if kindIn(placed.flags) == SPLAT {
    if gaussianOf(bvhElements[stored]).opacity < FAINTEST {
      return nothingNear();
    }
    corners[1] = corners[0];
  }
  let ab = toScene * (corners[1] - corners[0]);
  let ac = toScene * (select(corners[0], corners[2], kindIn(placed.flags) == TRIANGLE) - corners[0]);
  let normal = directionOf(cross(ab, ac));
  let foot = nearestOnTriangle(toScene * (corners[0] - point), ab, ac, normal);
  let cosine = dot(normal, probe.facing);
  let penalty = probe.backPenalty * max(saturate(-PENALTY_SLOPE * cosine), SIDEWAYS_SHARE * saturate(1.0 - cosine));
  let ids = memberAndIndex(placed.flags, indexOf(bvhElements[stored]));
  return Nearest(foot.xy, foot.z, foot.z + penalty, placed.id + ids.x, ids.y);
}

fn nearestInInstance(given: Probe, placed: Placed, known: Nearest) -> Nearest {
  let frame = geometryFromSceneAt(placed, given.time);
  let point = frame.matrix * difference(given.position, frame.origin);
  let shrink = shrinkOf(frame.matrix);
  let toScene = sceneFromGeometryAt(placed.placement, given.time).matrix;
  var probe = given;
  // A mirror turns the winding, and leaves the outside where it was.
  probe.facing *= sign(dot(cross(directionOf(toScene[0]), directionOf(toScene[1])), toScene[2]));
  let base = candidateCount;
  var best = known;
  for (var next = 0u; next != NO_CANDIDATE; next = popCandidate(base, best.cost)) {
    let node = nodeFrom(bvhNodes[placed.firstNode + next]);
    let first = candidateCount;
    for (var slot = 0u; slot < SLOTS; slot++) {
      let bound = boundInGeometry(slotBox(node, slot), point, shrink);
      if bound > best.cost {
        continue;
      }
      if holdsChild(node.links, slot) {
        pushCandidate(Candidate(childIn(node.links, slot), bound), first);
      }
      for (var which = 0u; which < leafCountIn(node.links, slot); which++) {
        let found = nearestOnLeaf(probe, point, placed, toScene, leafIn(node.links, slot, which));
        if isNearer(found, best) {
          best = found;
        }
      }
    }
  }
  return best;
}

// Improves on `known` with the bound page. Start from `nothingNear`, and hand each page's answer to the next.
fn closestPoint(probe: Probe, known: Nearest) -> Nearest {
  let point = probe.position;
  var best = known;
  for (var next = 0u; next != NO_CANDIDATE; next = popCandidate(0u, best.cost)) {
    if next >= INSTANCE {
      let placed = placedFrom(bvhTop[next - INSTANCE]);
      // A hidden instance has no kind of ray that sees it.
      if isOnBoundPage(placed) && (placed.flags & 63u) != 0u {
        best = nearestInInstance(probe, placed, best);
      }
      continue;
    }
    let node = nodeFrom(bvhTop[next]);
    let first = candidateCount;
    for (var slot = 0u; slot < SLOTS; slot++) {
      if isUsed(node.links, slot) {
        let box = slotBox(node, slot);
        let outside = max((box.low - point.rounded) - point.rest, (point.rounded - box.high) + point.rest);
        let index = select(INSTANCE + leafIn(node.links, slot, 0u), childIn(node.links, slot), holdsChild(node.links, slot));
        pushCandidate(Candidate(index, length(max(outside, vec3f()))), first);
      }
    }
  }
  return best;
}
