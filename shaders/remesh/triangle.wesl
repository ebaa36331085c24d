// The source's triangles, in voxels. Slivers, segments and points are all valid triangles here.
@group(0) @binding(5) var<storage, read> sourcePositions: array<f32>;
@group(0) @binding(6) var<storage, read> sourceIndices: array<u32>;

// Well above the rounding of coordinates up to 2,200, and well below anything visible.
const TOLERANCE = 0.002;

// From a to b is the longest edge.
struct Triangle {
  a: vec3f,
  b: vec3f,
  c: vec3f,
  normal: vec3f,
}

fn lengthSquared(v: vec3f) -> f32 {
  return dot(v, v);
}

fn sourceVertex(slot: u32) -> vec3f {
  let first = 3u * sourceIndices[slot];
  return vec3f(sourcePositions[first], sourcePositions[first + 1u], sourcePositions[first + 2u]);
}

fn loadTriangle(index: u32) -> Triangle {
  let p = sourceVertex(3u * index);
  let q = sourceVertex(3u * index + 1u);
  let r = sourceVertex(3u * index + 2u);
  let lengths = vec3f(lengthSquared(q - p), lengthSquared(r - q), lengthSquared(p - r));
  var t = Triangle(p, q, r, vec3f(0.0));
  if lengths.y > lengths.x && lengths.y >= lengths.z {
    t = Triangle(q, r, p, vec3f(0.0));
  } else if lengths.z > lengths.x {
    t = Triangle(r, p, q, vec3f(0.0));
  }
  // The cross product of a sliver's edges is mostly rounding, and its plane would miss the far end by whole voxels.
  // That of the long edge and the altitude always holds the long edge.
  var along = vec3f(1.0, 0.0, 0.0);
  if lengthSquared(t.b - t.a) > 1e-12 {
    along = normalize(t.b - t.a);
  }
  t.normal = cross(along, t.c - t.a - along * dot(t.c - t.a, along));
  if lengthSquared(t.normal) < 1e-14 {
    t.normal = cross(along, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(along.x) > 0.7));
  }
  t.normal = normalize(t.normal);
  return t;
}

fn awayFromSegment(fromStart: vec3f, edge: vec3f) -> vec3f {
  return fromStart - edge * saturate(dot(fromStart, edge) / max(lengthSquared(edge), 1e-20));
}

// The vector from the triangle's closest point to `point`.
fn awayFrom(t: Triangle, point: vec3f) -> vec3f {
  let ab = t.b - t.a;
  let fromA = point - t.a;
  if dot(cross(t.normal, ab), fromA) <= 0.0 {
    // Both angles at the longest edge are acute, so nothing else is nearer on this side of it.
    return awayFromSegment(fromA, ab);
  }
  let bc = t.c - t.b;
  let ac = t.c - t.a;
  let fromB = point - t.b;
  let between = dot(fromA, ab) > 0.0 && dot(fromB, ab) < 0.0;
  if between && dot(cross(t.normal, bc), fromB) > 0.0 && dot(cross(t.normal, ac), fromA) < 0.0 {
    return t.normal * dot(t.normal, fromA);
  }
  let first = awayFromSegment(fromB, bc);
  let second = awayFromSegment(fromA, ac);
  return select(second, first, lengthSquared(first) < lengthSquared(second));
}

// For the lines through the origin along x, y and z: -1 or 1 for the side of the edge they pass, 0 if in doubt.
fn sidesOf(p: vec3f, q: vec3f) -> vec3f {
  let left = p.yzx * q.zxy;
  let right = p.zxy * q.yzx;
  return select(sign(left - right), vec3f(0.0), abs(left - right) <= 5e-7 * (abs(left) + abs(right)));
}

// Which of the grid edges that leave `corner` towards +x, +y and +z meet the triangle. Doubt counts as meeting, so
// that no edge slips between two triangles of a closed surface.
fn crossedEdges(t: Triangle, corner: vec3f) -> vec3<bool> {
  let a = t.a - corner;
  let b = t.b - corner;
  let c = t.c - corner;
  let start = vec3f(-dot(t.normal, a));
  let end = start + t.normal;
  let low = min(a, min(b, c)) - TOLERANCE;
  let reached = max(a, max(b, c)) >= vec3f(-TOLERANCE);
  let begun = low <= vec3f(0.0);
  let inBox = vec3<bool>(all(reached)) & (low <= vec3f(1.0)) & begun.yzx & begun.zxy;
  let straddles = inBox & (min(start, end) <= vec3f(TOLERANCE)) & (max(start, end) >= vec3f(-TOLERANCE));
  if !any(straddles) {
    return straddles;
  }
  let ab = sidesOf(a, b);
  let bc = sidesOf(b, c);
  let ca = sidesOf(c, a);
  return straddles & (min(ab, min(bc, ca)) * max(ab, max(bc, ca)) >= vec3f(0.0));
}

// Where a grid edge meets the triangle's plane, from 0 at `corner` to 1.
fn crossingAlong(t: Triangle, corner: vec3f, axis: u32) -> f32 {
  let slope = t.normal[axis];
  return select(saturate(dot(t.normal, t.a - corner) / slope), 0.5, abs(slope) < 1e-6);
}
