// Marks the vertices of the triangles that cross another or have no area.
//
// A quad's envelope is the four tetrahedra between its sides and the grid edge that it goes round. While vertices are in
// their own cells, envelopes do not overlap (Ju and Udeshi 2006). So only a quad that leaves its envelope can be at fault,
// and only such a quad searches the cells around it.
import super::band::{grid, brickAt, unit};
import super::cell::{cellMap, loadCell, crosses};
import super::mask::{Mask, isEmpty, lowestBit, onlyBit, countBitsBelow};
import super::separation::{Face, isFlat, loadFace, sharedCorners, facesMeet};
import super::slice::{THREADS, NONE, itemOf};
import super::solid::{areaNormal, halfOf, loadCorners, loadPoint, loadQuad, stepsFromVoxels, voxelsFromSteps};
import super::vertex_state::{STRAY, AT_FAULT, MOVED, vertexMendings, marksOfQuad};

struct Search {
  // Otherwise only the quads with a vertex that has moved are looked at.
  isFirst: u32,
  // Two triangles at a vertex count as a fault if the cosine between their normals is less.
  foldCosine: f32,
  // In voxels: the furthest that any vertex is from its cell.
  excursion: f32,
}

@group(0) @binding(10) var<uniform> search: Search;
@group(0) @binding(11) var<storage, read> quadStarts: array<u32>;

struct Extent {
  low: vec3f,
  high: vec3f,
}

// With a step to spare.
fn extentOf(quad: vec4u) -> Extent {
  let three = loadCorners(quad.xyz);
  let last = loadPoint(quad.w);
  return Extent(min(min(three[0], three[1]), min(three[2], last)) - 1.0, max(max(three[0], three[1]), max(three[2], last)) + 1.0);
}

// Whether both triangles pass between the ends of the grid edge, with a step to spare.
fn staysInEnvelope(quad: vec4u, inner: vec3f, outer: vec3f) -> bool {
  for (var which = 0u; which < 2u; which++) {
    let corners = loadCorners(halfOf(quad, which));
    let normal = areaNormal(corners);
    if isFlat(corners) || min(dot(normal, outer - corners[0]), dot(normal, corners[0] - inner)) <= length(normal) {
      return false;
    }
  }
  return true;
}

// The corners of the first face that are at fault for the second, and then whether the second's all are.
fn compare(first: Face, second: Face) -> vec4<bool> {
  if all(first.vertices == second.vertices) {
    return vec4<bool>(isFlat(first.corners));
  }
  let meet = facesMeet(first, second);
  let normal = areaNormal(first.corners);
  let otherNormal = areaNormal(second.corners);
  let folded = dot(normal, otherNormal) < search.foldCosine * length(normal) * length(otherNormal);
  return vec4<bool>(vec3<bool>(meet) | (vec3<bool>(folded) & sharedCorners(first.vertices, second.vertices)), meet);
}

// Of a quad's corners, those that are these corners of one of its halves.
fn inQuad(corners: vec3<bool>, which: u32) -> vec4<bool> {
  return select(vec4<bool>(corners, false), vec4<bool>(corners.x, false, corners.yz), which == 1u);
}

fn blame(quad: vec4u, which: vec4<bool>) {
  for (var i = 0u; i < 4u && any(which); i++) {
    if which[i] {
      atomicOr(&vertexMendings[quad[i]].marks, AT_FAULT);
    }
  }
}

fn isMarked(quad: vec4u) -> bool {
  return (marksOfQuad(quad) & select(MOVED, STRAY, search.isFirst != 0u)) != 0u;
}

// Goes through the quads of a box of cells, brick by brick.
struct Cursor {
  first: vec3i,
  last: vec3i,
  bricksDone: u32,
  // The entry of `cellMap` for the present brick, and those of its cells that are still to come.
  entry: vec4u,
  cellsLeft: Mask,
  quad: u32,
  quadEnd: u32,
}

// The cells of a brick that lie between two corners.
fn cellsBetween(place: vec3i, first: vec3i, last: vec3i) -> Mask {
  let low = vec3u(max(first - 4 * place, vec3i(0)));
  let high = vec3u(min(last - 4 * place, vec3i(3)));
  let row = (2u << high.x) - (1u << low.x);
  let layer = (row * 0x1111u) & ((16u << (4u * high.y)) - (1u << (4u * low.y)));
  let layers = select(vec4u(), vec4u(layer), (vec4u(0u, 1u, 2u, 3u) >= vec4u(low.z)) & (vec4u(0u, 1u, 2u, 3u) <= vec4u(high.z)));
  return layers.xz | (layers.yw << vec2u(16u));
}

// NONE after the last.
fn nextQuad(cursor: ptr<function, Cursor>) -> u32 {
  while (*cursor).quad == (*cursor).quadEnd {
    let firstPlace = (*cursor).first >> vec3u(2u);
    let sides = vec3u(((*cursor).last >> vec3u(2u)) + 1 - firstPlace);
    for (; isEmpty((*cursor).cellsLeft) && (*cursor).bricksDone < sides.x * sides.y * sides.z; (*cursor).bricksDone++) {
      let i = (*cursor).bricksDone;
      let place = firstPlace + vec3i(vec3u(i, i / sides.x, i / (sides.x * sides.y)) % sides);
      let brick = brickAt(place);
      if brick != NONE {
        (*cursor).entry = cellMap[brick];
        (*cursor).cellsLeft = (*cursor).entry.xy & cellsBetween(place, (*cursor).first, (*cursor).last);
      }
    }
    if isEmpty((*cursor).cellsLeft) {
      return NONE;
    }
    let bit = lowestBit((*cursor).cellsLeft);
    let cell = (*cursor).entry.z + countBitsBelow((*cursor).entry.xy, bit);
    (*cursor).cellsLeft &= ~onlyBit(bit);
    (*cursor).quad = quadStarts[cell];
    (*cursor).quadEnd = quadStarts[cell + 1u];
  }
  (*cursor).quad++;
  return (*cursor).quad - 1u;
}

// The search is a loop of its own, so that threads come to the costly comparison together. A marked quad before
// `leftToOthers` makes the comparison itself.
fn nextOverlapping(cursor: ptr<function, Cursor>, own: Extent, leftToOthers: u32) -> u32 {
  var index: u32;
  loop {
    index = nextQuad(cursor);
    let quad = loadQuad(select(index, 0u, index == NONE));
    let extent = extentOf(quad);
    if index == NONE || (all(extent.low < own.high) && all(own.low < extent.high) && !(index < leftToOthers && isMarked(quad))) {
      break;
    }
  }
  return index;
}

fn compareWithNeighbours(ownIndex: u32, quad: vec4u, corner: vec3f) {
  let own = extentOf(quad);
  let low = voxelsFromSteps(own.low);
  let high = voxelsFromSteps(own.high);
  // A quad belongs within a voxel of its cell's lowest corner. Of two that meet, the one that strays further finds the other.
  let beyond = max(max(corner - low, high - corner) - 1.0, vec3f());
  let reach = 1.0 + select(search.excursion, max(beyond.x, max(beyond.y, beyond.z)), search.isFirst != 0u);
  var atFault = vec4<bool>();
  var cursor: Cursor;
  cursor.first = max(vec3i(ceil(low - reach)), vec3i());
  cursor.last = min(vec3i(floor(high + reach)), vec3i(4u * grid.bricks) - 1);
  loop {
    let index = nextOverlapping(&cursor, own, select(ownIndex, 0u, search.isFirst != 0u && reach > 1.0));
    if index == NONE {
      break;
    }
    let other = loadQuad(index);
    var otherAtFault = vec4<bool>();
    for (var pair = 0u; pair < 4u; pair++) {
      let found = compare(loadFace(halfOf(quad, pair & 1u), own.low), loadFace(halfOf(other, pair >> 1u), own.low));
      atFault |= inQuad(found.xyz, pair & 1u);
      otherAtFault |= inQuad(found.www, pair >> 1u);
    }
    blame(other, otherAtFault);
  }
  blame(quad, atFault);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let cell = loadCell(item);
  var index = quadStarts[item];
  for (var axis = 0u; axis < 3u; axis++) {
    if !crosses(cell.signs, 4u * axis) {
      continue;
    }
    let quad = loadQuad(index);
    var doubtful = isMarked(quad);
    if search.isFirst != 0u && !doubtful {
      let start = stepsFromVoxels(vec3f(cell.corner));
      let end = stepsFromVoxels(vec3f(cell.corner + unit(axis)));
      let startsInside = (cell.signs & 1u) != 0u;
      doubtful = !staysInEnvelope(quad, select(end, start, startsInside), select(start, end, startsInside));
    }
    if doubtful {
      compareWithNeighbours(index, quad, vec3f(cell.corner));
    }
    index++;
  }
}
