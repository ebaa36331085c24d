// Whether triangles on the lattice keep clear of each other. Every doubt counts as a fault.
import super::solid::{areaNormal, loadCorners};

struct Face {
  vertices: vec3u,
  // From a point nearby, which keeps products small.
  corners: mat3x3f,
}

// In steps of the lattice. It is well above what single precision rounds off, so the result can be turned and scaled.
const CLEARANCE = 0.5;

fn isFlat(corners: mat3x3f) -> bool {
  let longest = max(distance(corners[0], corners[1]), max(distance(corners[1], corners[2]), distance(corners[2], corners[0])));
  return length(areaNormal(corners)) <= CLEARANCE * longest;
}

fn separates(axis: vec3f, a: mat3x3f, b: mat3x3f) -> bool {
  let first = axis * a;
  let second = axis * b;
  let above = min(second.x, min(second.y, second.z)) - max(first.x, max(first.y, first.z));
  let below = min(first.x, min(first.y, first.z)) - max(second.x, max(second.y, second.z));
  return max(above, below) > CLEARANCE * length(axis);
}

// By separating axes: the normals, and the products of an edge or a normal of each. `a` may be a segment.
fn areApart(a: mat3x3f, b: mat3x3f) -> bool {
  let normalB = areaNormal(b);
  let normalA = select(areaNormal(a), normalB, all(areaNormal(a) == vec3f()));
  let between = (b - a) * vec3f(1.0);
  var apart = separates(between, a, b) || separates(normalB, a, b) || separates(normalA, a, b);
  var edges = b;
  for (var i = 0u; i < 4u && !apart; i++) {
    let fromB = select(edges[1] - edges[0], normalB, i == 3u);
    edges = mat3x3f(edges[1], edges[2], edges[0]);
    apart = separates(cross(a[1] - a[0], fromB), a, b) || separates(cross(a[2] - a[1], fromB), a, b)
      || separates(cross(a[0] - a[2], fromB), a, b) || separates(cross(normalA, fromB), a, b);
  }
  return apart;
}

// Which corners of `own` are also corners of `other`.
fn sharedCorners(own: vec3u, other: vec3u) -> vec3<bool> {
  return (own == other) | (own == other.yzx) | (own == other.zxy);
}

fn loadFace(vertices: vec3u, origin: vec3f) -> Face {
  return Face(vertices, loadCorners(vertices) - mat3x3f(origin, origin, origin));
}

// The face without the corners that it shares: an edge, or a point.
fn unsharedPart(own: Face, other: Face) -> mat3x3f {
  let isShared = sharedCorners(own.vertices, other.vertices);
  let c = own.corners;
  let spare = select(select(c[2], c[1], !isShared.y), c[0], !isShared.x);
  return mat3x3f(select(c[0], spare, isShared.x), select(c[1], spare, isShared.y), select(c[2], spare, isShared.z));
}

// Whether two faces come near each other anywhere but in the vertices that they share.
fn facesMeet(first: Face, second: Face) -> bool {
  let sharing = dot(vec3u(sharedCorners(first.vertices, second.vertices)), vec3u(1u));
  let areOpposed = dot(areaNormal(first.corners), areaNormal(second.corners)) < 0.0;
  var own = first;
  var other = second;
  var meet = sharing == 3u;
  // Faces that meet beyond a shared vertex do so along a segment, which ends on the far edge of one of them.
  for (var turn = 0u; turn <= min(sharing, 1u) && !meet; turn++) {
    let part = unsharedPart(own, other);
    if sharing < 2u {
      meet = !areApart(part, other.corners);
    } else {
      // They share an edge, and may be folded flat on it.
      meet = areOpposed && !separates(areaNormal(other.corners), part, other.corners);
    }
    own = second;
    other = first;
  }
  return meet;
}
