// Searches of a BVH that holds one surface where it is stored. Positions here are the surface's own.
import package::bvh::box::Box;
import package::bvh::closest_point::{Candidate, INSTANCE, NO_CANDIDATE, Nearest, Probe, candidateCount, closestPoint, nothingNear, popCandidate, pushCandidate};
import package::bvh::element::shapeOf;
import package::bvh::instance::{FarPosition, Placed, placedFrom};
import package::bvh::nearest_on_triangle::nearestOnTriangle;
import package::bvh::node::{SLOTS, childIn, holdsChild, isUsed, leafCountIn, leafIn, nodeFrom, slotBox};
import package::bvh::scene::{bvhElements, bvhNodes, bvhTop};
import package::bvh::surface::directionOf;

// Where the surface's zero is in the BVH's scene space.
@group(1) @binding(0) var<uniform> surfaceInScene: vec4f;

const HALF_TURN = 3.14159265;
// A search of points stops once it has this many.
const CROWD = 192.0;

// Its `instance` stays that of `nothingNear` if nothing is within reach.
fn nearestWithin(position: vec3f, reach: f32) -> Nearest {
  var known = nothingNear();
  known.cost = reach;
  return closestPoint(Probe(FarPosition(surfaceInScene.xyz, position), vec3f(), 0.0, 0.0), known);
}

struct Neighbours {
  count: f32,
  // Of points, their offsets in radii. Of triangles, their normals, each times the angle that it fills at the place.
  sum: vec3f,
  // Of the points' offsets.
  products: mat3x3f,
}

// The corners are relative to the place, in radii.
fn addNeighbour(sums: ptr<function, Neighbours>, corners: mat3x3f) {
  @if(BVH_POINTS) if dot(corners[0], corners[0]) <= 1.0 {
    (*sums).count += 1.0;
    (*sums).sum += corners[0];
    (*sums).products += mat3x3f(corners[0] * corners[0].x, corners[0] * corners[0].y, corners[0] * corners[0].z);
  }
  @if(!BVH_POINTS) {
    let normal = directionOf(cross(corners[1] - corners[0], corners[2] - corners[0]));
    if nearestOnTriangle(corners[0], corners[1] - corners[0], corners[2] - corners[0], normal).z <= 1.0 {
      var angle = HALF_TURN;
      for (var i = 0u; i < 3u; i++) {
        let cosine = dot(directionOf(corners[(i + 1u) % 3u] - corners[i]), directionOf(corners[(i + 2u) % 3u] - corners[i]));
        angle = select(angle, acos(clamp(cosine, -1.0, 1.0)), length(corners[i]) <= 2.0);
      }
      (*sums).sum += angle * normal;
    }
  }
}

fn touches(box: Box, place: vec3f, radius: f32) -> bool {
  return length(max(max(box.low - place, place - box.high), vec3f())) <= radius;
}

fn addTree(sums: ptr<function, Neighbours>, placed: Placed, place: vec3f, radius: f32) {
  let base = candidateCount;
  for (var next = 0u; next != NO_CANDIDATE && (*sums).count < CROWD; next = popCandidate(base, 0.0)) {
    let node = nodeFrom(bvhNodes[placed.firstNode + next]);
    for (var slot = 0u; slot < SLOTS; slot++) {
      if !touches(slotBox(node, slot), place, radius) {
        continue;
      }
      if holdsChild(node.links, slot) {
        pushCandidate(Candidate(childIn(node.links, slot), 0.0), candidateCount);
      }
      for (var which = 0u; which < leafCountIn(node.links, slot); which++) {
        let corners = shapeOf(bvhElements[placed.firstElement + leafIn(node.links, slot, which)]);
        addNeighbour(sums, (corners - mat3x3f(place, place, place)) * (1.0 / radius));
      }
    }
  }
  candidateCount = base;
}

fn neighboursOf(place: vec3f, radius: f32) -> Neighbours {
  var sums: Neighbours;
  for (var next = 0u; next != NO_CANDIDATE; next = popCandidate(0u, 0.0)) {
    if next >= INSTANCE {
      addTree(&sums, placedFrom(bvhTop[next - INSTANCE]), place, radius);
      continue;
    }
    let node = nodeFrom(bvhTop[next]);
    for (var slot = 0u; slot < SLOTS; slot++) {
      if isUsed(node.links, slot) && touches(slotBox(node, slot), place + surfaceInScene.xyz, radius) {
        let index = select(INSTANCE + leafIn(node.links, slot, 0u), childIn(node.links, slot), holdsChild(node.links, slot));
        pushCandidate(Candidate(index, 0.0), candidateCount);
      }
    }
  }
  return sums;
}
