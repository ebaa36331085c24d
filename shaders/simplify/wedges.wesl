// A wedge is a vertex of the input, with its row of attributes. Several wedges meet at one position along a seam.
import package::mesh::corners::{cornerAfter, cornerBefore};
import package::remesh::slice::NONE;
import super::state::{farEdgeOf, firstInFan, nextInFan, offsetOf, positionOf, simplifySettings};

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

// The wedges at both ends of an edge, in each of its two to four faces.
struct Handover {
  own: vec4u,
  goals: vec4u,
  count: u32,
}

fn handoverOf(vertex: u32, goal: u32) -> Handover {
  var handover: Handover;
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let isGoal = farEdgeOf(corner) == vec2u(goal);
    if any(isGoal) {
      let ofGoal = cornerWedges[select(cornerBefore(corner), cornerAfter(corner), isGoal.x)];
      handover = Handover(vec4u(cornerWedges[corner], handover.own.xyz), vec4u(ofGoal, handover.goals.xyz), handover.count + 1u);
    }
  }
  return handover;
}

// The goal's wedge that takes the place of one of the vertex's. It is NONE where that would tear a seam.
fn heirOf(wedge: u32, handover: Handover) -> u32 {
  var heir = NONE;
  var nearest = IMPOSSIBLE;
  for (var side = 0u; side < handover.count; side++) {
    let apart = wedgeDistance(wedge, handover.own[side]);
    if apart < IMPOSSIBLE && heir != NONE && wedgeDistance(heir, handover.goals[side]) == IMPOSSIBLE {
      return NONE;
    }
    if apart < nearest {
      heir = handover.goals[side];
      nearest = apart;
    }
  }
  return heir;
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
