// Whether two faces cross, overlap in one plane, or touch anywhere but along the edges of both. It follows the rule of
// `geometry/health/crossing.ts` in single precision with bounds on its rounding, and says when those leave it in doubt.
// Corners at equal positions count as shared.
import package::bvh::box::largestOf;

const APART = 0u;
const IN_DOUBT = 1u;
const CROSSING = 2u;

// Bounds the error of a distance among points within a unit of the origin, against a well-shaped face.
const ROUNDING = 1.0 / 524288.0;

fn largestIn(m: mat3x3f) -> f32 {
  return largestOf(max(abs(m[0]), max(abs(m[1]), abs(m[2]))));
}

// How far rounding to single precision may have moved a face: two units in the last place of its coordinates.
fn roundingOf(face: mat3x3f) -> f32 {
  return largestIn(face) / 4194304.0;
}

fn lowCornerOf(face: mat3x3f) -> vec3f {
  return min(face[0], min(face[1], face[2]));
}

fn highCornerOf(face: mat3x3f) -> vec3f {
  return max(face[0], max(face[1], face[2]));
}

fn cornersAt(face: mat3x3f, point: vec3f) -> vec3<bool> {
  return vec3(all(face[0] == point), all(face[1] == point), all(face[2] == point));
}

// Whether all three values are at least `margin` somewhere on the way from `start` to `end`.
fn reachesMargin(start: vec3f, end: vec3f, margin: f32) -> bool {
  let startsShort = start < vec3f(margin);
  let endsShort = end < vec3f(margin);
  let share = (margin - start) / select(vec3f(1.0), end - start, startsShort != endsShort);
  let enters = largestOf(select(vec3f(), share, startsShort));
  let leaves = -largestOf(select(vec3f(-1.0), -share, endsShort));
  return !any(startsShort & endsShort) && enters <= leaves;
}

// Whether `face` reaches the inside of `other`. A vector of three holds a value for each corner of `face`, or each edge of `other`.
fn reachesInside(face: mat3x3f, other: mat3x3f, rounding: f32) -> u32 {
  let atFirst = cornersAt(face, other[0]);
  let atSecond = cornersAt(face, other[1]);
  let atThird = cornersAt(face, other[2]);
  let isShared = atFirst | atSecond | atThird;
  // A shared corner makes the best origin, since it then has no error.
  let origin = select(select(other[0], other[1], any(atSecond)), other[2], any(atThird));
  let origins = mat3x3f(origin, origin, origin);
  let scale = 1.0 / max(max(largestIn(face - origins), largestIn(other - origins)), 1e-37);
  let a = (face - origins) * scale;
  let b = (other - origins) * scale;
  let edges = (mat3x3f(other[1], other[2], other[0]) - other) * scale;
  let across = cross(edges[0], edges[1]);
  let longestSquared = max(dot(edges[0], edges[0]), max(dot(edges[1], edges[1]), dot(edges[2], edges[2])));
  if length(across) <= max(1e-5 * longestSquared, 1e-18) {
    return IN_DOUBT;
  }
  let normal = normalize(across);
  let error = ROUNDING * longestSquared / length(across);
  let slack = rounding * scale;

  // Most neighbours end here: they touch the plane only with what they share.
  let heights = normal * a;
  let isAbove = heights > vec3f(slack + error);
  let isBelow = heights < vec3f(-slack - error);
  if !all(isShared) && (all(isAbove | isShared) || all(isBelow | isShared)) {
    return APART;
  }

  // Column j holds how far the corners lie within edge j, seen along the normal.
  let isOnEdge = mat3x3f(vec3f(atFirst | atSecond), vec3f(atSecond | atThird), vec3f(atThird | atFirst));
  var depths: mat3x3f;
  var depthErrors: mat3x3f;
  for (var j = 0u; j < 3u; j++) {
    let inwards = normalize(cross(normal, edges[j]));
    depths[j] = (1.0 - isOnEdge[j]) * (inwards * a - dot(inwards, b[j]));
    depthErrors[j] = (1.0 - isOnEdge[j]) * 2.0 * error;
    if all(depths[j] + depthErrors[j] < vec3f(slack)) {
      return APART;
    }
  }

  // Other lines that may part the two, seen along the normal: the edges of `face`, and one between their middles.
  let isOrigin = cornersAt(face, origin);
  let errorsOfA = select(vec3f(error), vec3f(), isOrigin);
  let errorsOfB = select(vec3f(error), vec3f(), cornersAt(other, origin));
  let side = select(-1.0, 1.0, dot(cross(a[1] - a[0], a[2] - a[0]), normal) > 0.0);
  for (var i = 0u; i < 4u; i++) {
    var along = side * (a[(i + 1u) % 3u] - a[i % 3u]);
    if i == 3u {
      along = cross(normal, directionsIn(b) - directionsIn(a));
    }
    let outwards = cross(along, normal);
    if dot(outwards, outwards) > max(1e-2 * dot(along, along), 1e-30) {
      let axis = normalize(outwards);
      // An edge from the origin lies exactly on its own line, which is then less sure of its way.
      let isEnd = (vec3u(0u, 1u, 2u) == vec3u(i)) | (vec3u(2u, 0u, 1u) == vec3u(i));
      let isOnLine = isEnd & vec3(any(isEnd & isOrigin));
      let doubt = select(1.0, 10.0, any(isOnLine));
      if largestOf(select(axis * a + doubt * errorsOfA, vec3f(), isOnLine)) + largestOf(doubt * errorsOfB - axis * b) < slack {
        return APART;
      }
    }
  }

  // A corner that may be level is taken to be, which can still show that the faces are apart.
  let isLevel = isShared | !(isAbove | isBelow);
  let isUnsure = isLevel & !isShared & (abs(heights) >= vec3f(slack - error));
  let crossing = select(CROSSING, IN_DOUBT, any(isUnsure));
  let depthsOfCorner = transpose(depths);
  let errorsOfCorner = transpose(depthErrors);
  if all(isLevel) {
    let least = depthsOfCorner - errorsOfCorner;
    var overlaps = all((least[0] + least[1] + least[2]) / 3.0 >= vec3f(slack));
    for (var i = 0u; i < 3u; i++) {
      overlaps |= reachesMargin(least[i], least[(i + 1u) % 3u], slack);
    }
    return select(IN_DOUBT, crossing, overlaps);
  }

  // The section of `face` by the plane is a segment or a point.
  var ends: mat2x3f;
  var endErrors: mat2x3f;
  var isFirst = true;
  let spread = highCornerOf(depthsOfCorner) - lowCornerOf(depthsOfCorner) + 4.0 * error;
  for (var i = 0u; i < 3u; i++) {
    let next = (i + 1u) % 3u;
    let passes = (isAbove[i] && isBelow[next]) || (isBelow[i] && isAbove[next]);
    if isLevel[i] || (passes && !isLevel[next]) {
      ends[1] = depthsOfCorner[i];
      endErrors[1] = errorsOfCorner[i];
      // If it is not level after all, the section ends a little way towards a corner that is clear of the plane.
      let clearance = -largestOf(select(-abs(heights), vec3f(-3e38), isLevel));
      endErrors[1] += select(0.0, min(1.0, (slack + 2.0 * error) / (clearance - error)), isUnsure[i]) * spread;
      if !isLevel[i] {
        let change = (depthsOfCorner[next] - depthsOfCorner[i]) / (heights[i] - heights[next]);
        ends[1] += heights[i] * change;
        endErrors[1] = 2.0 * error * (1.0 + abs(change));
      }
      if isFirst {
        ends[0] = ends[1];
        endErrors[0] = endErrors[1];
      }
      isFirst = false;
    }
  }
  if !reachesMargin(ends[0] + endErrors[0], ends[1] + endErrors[1], slack) {
    return APART;
  }
  return select(IN_DOUBT, crossing, reachesMargin(ends[0] - endErrors[0], ends[1] - endErrors[1], slack));
}

// The sum of the unit vectors towards the corners that are not at the origin.
fn directionsIn(m: mat3x3f) -> vec3f {
  return m * inverseSqrt(max(vec3f(dot(m[0], m[0]), dot(m[1], m[1]), dot(m[2], m[2])), vec3f(1e-30)));
}

// Of whether each reaches inside the other: the milder verdict, and the worse. The worse is the answer.
fn verdictsOn(first: mat3x3f, second: mat3x3f) -> vec2u {
  let rounding = max(roundingOf(first), roundingOf(second));
  let gaps = max(lowCornerOf(first) - highCornerOf(second), lowCornerOf(second) - highCornerOf(first));
  var verdicts = vec2u(CROSSING, APART);
  var face = first;
  var other = second;
  // A loop of unknown length is not unrolled, which halves the code to compile.
  for (var turns = select(0u, 2u, largestOf(gaps) <= 2.0 * rounding); turns > 0u; turns--) {
    let verdict = reachesInside(face, other, rounding);
    verdicts = vec2u(min(verdicts.x, verdict), max(verdicts.y, verdict));
    face = second;
    other = first;
  }
  return min(verdicts, verdicts.yy);
}
