// The closest-point query, for any kernel to import. Distances are measured in scene space, whatever an instance's scale.
import constants::STACK_SIZE;
import super::element::elementWords;
import super::node::{Node, LEAF, NO_CHILD, isLeaf};
import super::scene::{FarPosition, Instance, topNodes, instances, bottomNodes, elements, boundPage, difference, storedCorner};

struct Probe {
  position: FarPosition,
  // A unit vector, or zero. A triangle that faces away from it counts as up to `backPenalty` farther than it is.
  facing: vec3f,
  backPenalty: f32,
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

struct Candidate {
  child: u32,
  // Nothing below the child is nearer.
  bound: f32,
}

// The two levels' searches nest, and share the stack.
var<private> candidates: array<Candidate, STACK_SIZE>;
var<private> candidateCount: u32;

fn pushCandidate(candidate: Candidate) {
  if candidate.child != NO_CHILD {
    candidates[candidateCount] = candidate;
    candidateCount++;
  }
}

fn pushNearestLast(a: Candidate, b: Candidate) {
  if a.bound < b.bound {
    pushCandidate(b);
    pushCandidate(a);
  } else {
    pushCandidate(a);
    pushCandidate(b);
  }
}

// The next one above `base` that could beat `cost`, or NO_CHILD.
fn popCandidate(base: u32, cost: f32) -> Candidate {
  while candidateCount > base {
    candidateCount--;
    if candidates[candidateCount].bound <= cost {
      return candidates[candidateCount];
    }
  }
  return Candidate(NO_CHILD, 0.0);
}

fn topCandidate(child: u32, parentBound: f32, point: FarPosition) -> Candidate {
  if isLeaf(child) {
    return Candidate(child, parentBound);
  }
  let node = topNodes[child];
  let outside = max((node.low - point.rounded) - point.rest, (point.rounded - node.high) + point.rest);
  return Candidate(child, length(max(outside, vec3f())));
}

// `point` is in geometry space. `shrink` holds, for each of its axes, the scene distance between planes one unit apart.
fn bottomCandidate(child: u32, parentBound: f32, firstNode: u32, point: vec3f, shrink: vec4f) -> Candidate {
  if isLeaf(child) {
    return Candidate(child, parentBound);
  }
  let node = bottomNodes[firstNode + child];
  let gaps = shrink.xyz * max(max(node.low - point, point - node.high), vec3f());
  return Candidate(child, max(shrink.w * length(gaps), max(gaps.x, max(gaps.y, gaps.z))));
}

// Gaps along square axes add up by Pythagoras. Under shear they overlap, by no more than Gershgorin's bound, which is w.
fn shrinkOf(placed: Instance) -> vec4f {
  let rows = transpose(placed.geometryFromScene);
  let apart = 1.0 / vec3f(length(rows[0]), length(rows[1]), length(rows[2]));
  let cosines = abs(vec3f(dot(rows[0], rows[1]), dot(rows[1], rows[2]), dot(rows[2], rows[0])) * apart * apart.yzx);
  return vec4f(apart, inverseSqrt(1.0 + cosines.x + cosines.y + cosines.z));
}

// How far along `edge`, from `start`, the segment is nearest to zero.
fn alongEdge(start: vec3f, edge: vec3f) -> f32 {
  return saturate(-dot(start, edge) / max(dot(edge, edge), 1e-37));
}

// The (u, v, distance) of a triangle's point that is nearest to zero. Segments and points are triangles without area.
fn nearestOnTriangle(a: vec3f, ab: vec3f, ac: vec3f, unitNormal: vec3f) -> vec3f {
  let acrossAb = cross(unitNormal, ab);
  let acrossAc = cross(ac, unitNormal);
  let inPlane = -vec2f(dot(a, acrossAc), dot(a, acrossAb)) / max(dot(ac, acrossAb), 1e-37);
  if all(inPlane > vec2f()) && inPlane.x + inPlane.y < 1.0 {
    return vec3f(inPlane, length(a + inPlane.x * ab + inPlane.y * ac));
  }
  let onAb = alongEdge(a, ab);
  let onAc = alongEdge(a, ac);
  let onBc = alongEdge(a + ab, ac - ab);
  let first = vec3f(onAb, 0.0, length(a + onAb * ab));
  let second = vec3f(0.0, onAc, length(a + onAc * ac));
  let third = vec3f(1.0 - onBc, onBc, length(a + ab + onBc * (ac - ab)));
  let better = select(first, second, second.z < first.z);
  return select(better, third, third.z < better.z);
}

fn directionOf(vector: vec3f) -> vec3f {
  let largest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
  return select(vec3f(), normalize(vector / largest), largest > 1e-37);
}

// Ties go to the lowest ids.
fn isNearer(a: Nearest, b: Nearest) -> bool {
  return a.cost < b.cost || (a.cost == b.cost && (a.instance < b.instance || (a.instance == b.instance && a.element < b.element)));
}

fn nearestInInstance(probe: Probe, placed: Instance, known: Nearest) -> Nearest {
  let point = placed.geometryFromScene * difference(probe.position, placed.origin);
  let shrink = shrinkOf(placed);
  let toScene = placed.sceneFromGeometry;
  // A mirror turns the winding, and leaves the outside where it was.
  let facing = probe.facing * sign(dot(cross(directionOf(toScene[0]), directionOf(toScene[1])), toScene[2]));
  let base = candidateCount;
  var best = known;
  pushCandidate(bottomCandidate(0u, 0.0, placed.firstNode, point, shrink));
  loop {
    let next = popCandidate(base, best.cost);
    if next.child == NO_CHILD {
      break;
    }
    if !isLeaf(next.child) {
      let node = bottomNodes[placed.firstNode + next.child];
      pushNearestLast(
        bottomCandidate(node.left, next.bound, placed.firstNode, point, shrink),
        bottomCandidate(node.right, next.bound, placed.firstNode, point, shrink),
      );
      continue;
    }
    let word = placed.firstWord + (next.child - LEAF) * elementWords(placed.cornerCount);
    let corner = storedCorner(word, 0u);
    let ab = toScene * (storedCorner(word, 1u % placed.cornerCount) - corner);
    let ac = toScene * (storedCorner(word, 2u % placed.cornerCount) - corner);
    let normal = directionOf(cross(ab, ac));
    let foot = nearestOnTriangle(toScene * (corner - point), ab, ac, normal);
    let cosine = dot(normal, facing);
    let penalty = probe.backPenalty * max(saturate(-PENALTY_SLOPE * cosine), SIDEWAYS_SHARE * saturate(1.0 - cosine));
    let found = Nearest(foot.xy, foot.z, foot.z + penalty, placed.id, elements[word]);
    if isNearer(found, best) {
      best = found;
    }
  }
  return best;
}

// Improves on `known` with the bound page. Start from `nothingNear`, and hand each page's answer to the next.
fn closestPoint(probe: Probe, known: Nearest) -> Nearest {
  var best = known;
  pushCandidate(Candidate(0u, 0.0));
  loop {
    let next = popCandidate(0u, best.cost);
    if next.child == NO_CHILD {
      break;
    }
    if !isLeaf(next.child) {
      let node = topNodes[next.child];
      pushNearestLast(topCandidate(node.left, next.bound, probe.position), topCandidate(node.right, next.bound, probe.position));
    } else if instances[next.child - LEAF].page == boundPage {
      best = nearestInInstance(probe, instances[next.child - LEAF], best);
    }
  }
  return best;
}
