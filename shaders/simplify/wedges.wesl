// A wedge is a vertex of the input, with its row of attributes. Several wedges meet at one position along a seam.
import package::mesh::corners::{cornerAfter, cornerBefore};
import package::remesh::slice::NONE;
import super::state::{cornersBeside, farEdgeOf, firstInFan, nextInFan, offsetOf, positionOf, simplifySettings};

@group(0) @binding(10) var<storage, read_write> cornerWedges: array<u32>;
// Each number is weighted already. A seam in the first `seamWidth` of a row is kept.
@group(0) @binding(11) var<storage, read> attributeRows: array<f32>;

const IMPOSSIBLE = 1e30;

fn attributeOf(wedge: u32, column: u32) -> f32 {
  return attributeRows[wedge * simplifySettings.rowWidth + column];
}

// Squared. It is IMPOSSIBLE across a seam that is kept.
fn wedgeDistance(a: u32, b: u32) -> f32 {
  var sum = 0.0;
  for (var column = 0u; column < simplifySettings.rowWidth && a != b; column++) {
    let difference = attributeOf(a, column) - attributeOf(b, column);
    if difference != 0.0 && column < simplifySettings.seamWidth {
      return IMPOSSIBLE;
    }
    sum += difference * difference;
  }
  return sum;
}

// The wedges at both ends of an edge, in the faces on its two sides.
struct Handover {
  own: vec2u,
  goals: vec2u,
}

fn handoverOf(vertex: u32, goal: u32) -> Handover {
  let sides = cornersBeside(vertex, goal);
  return Handover(
    vec2u(cornerWedges[sides.x], cornerWedges[sides.y]),
    vec2u(cornerWedges[cornerAfter(sides.x)], cornerWedges[cornerBefore(sides.y)]),
  );
}

// The goal's wedge that takes the place of one of the vertex's. It is NONE where that would tear a seam.
fn heirOf(wedge: u32, handover: Handover) -> u32 {
  let left = wedgeDistance(wedge, handover.own.x);
  let right = wedgeDistance(wedge, handover.own.y);
  let endsSeam = max(left, right) < IMPOSSIBLE && wedgeDistance(handover.goals.x, handover.goals.y) == IMPOSSIBLE;
  if min(left, right) == IMPOSSIBLE || endsSeam {
    return NONE;
  }
  return select(handover.goals.x, handover.goals.y, right < left);
}

// The squared difference between the goal's attributes and what each face's own would be there (Hoppe 1999). Weighted by
// area, it adds to a squared distance.
fn attributeError(vertex: u32, goal: u32) -> f32 {
  let handover = handoverOf(vertex, goal);
  let here = positionOf(vertex);
  let there = offsetOf(goal, here);
  var sum = 0.0;
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let own = vec3u(cornerWedges[corner], cornerWedges[cornerAfter(corner)], cornerWedges[cornerBefore(corner)]);
    let heir = heirOf(own.x, handover);
    if heir == NONE {
      return IMPOSSIBLE;
    }
    let edge = farEdgeOf(corner);
    let p = offsetOf(edge.x, here);
    let q = offsetOf(edge.y, here);
    let normal = cross(p, q);
    let area = length(normal);
    if area > 1e-5 * (dot(p, p) + dot(q, q)) && area > 1e-18 && all(edge != vec2u(goal)) {
      let weights = vec2f(dot(cross(there, q), normal / area), dot(cross(p, there), normal / area)) / area;
      for (var column = 0u; column < simplifySettings.rowWidth; column++) {
        let start = attributeOf(own.x, column);
        let changes = vec2f(attributeOf(own.y, column), attributeOf(own.z, column)) - start;
        let difference = start - attributeOf(heir, column) + dot(weights, changes);
        sum += 0.5 * area * difference * difference;
      }
    }
  }
  return min(sum, 1e6);
}
