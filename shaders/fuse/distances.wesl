// The truncated signed distance at each corner of the band (Curless and Levoy 1996), and the surface through its zeros.
import package::remesh::band::{brickOfCorner, cornerOffset, placeOf, unit};
import package::remesh::cell::{loadCell, crosses, edgeStart, sheetOfEdge};
import package::remesh::mask::{Mask, EMPTY, bitOf, onlyBit, cornerOfBit};
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::views::{depthIn, facingIn, isInside, pixelOf, View, wordAt};

// Of a corner that no view tells of. It counts as outside, and the faces that this makes are left out afterwards.
const UNSEEN = 1000.0;
const MIN_FACING = 0.2;
// The weight of a view that sees right through a corner, against at most 1 of a view that sees a surface there.
const CLEAR_WEIGHT = 0.5;

struct Fusing {
  origin: vec3f,
  voxelSize: f32,
  // In voxels.
  truncation: f32,
  viewCount: u32,
}

@group(0) @binding(10) var<storage, read> views: array<View>;
@group(0) @binding(11) var<storage, read> depths: array<u32>;
// In voxels, negative inside, 64 for each brick.
@group(0) @binding(12) var<storage, read_write> distances: array<f32>;
@group(0) @binding(13) var<uniform> fusing: Fusing;
@group(0) @binding(14) var<storage, read_write> inside: array<Mask>;
// On entry, the vertex's cell and sheet. On exit, its position as floats.
@group(0) @binding(15) var<storage, read_write> vertices: array<vec4u>;
@group(0) @binding(16) var<storage, read> positions: array<f32>;
@group(0) @binding(17) var<storage, read_write> isSeen: array<u32>;
@group(0) @binding(18) var<storage, read_write> blurred: array<f32>;

// How far in front of a view's surface a point is, in voxels, and how squarely that is seen. Beside an outline the second
// is zero, and the first is that to the nearest of the four pixels.
fn measure(view: View, inView: vec3f) -> vec2f {
  let place = pixelOf(view, inView) - 0.5;
  let share = fract(place);
  var mean = 0.0;
  var least = vec2f(1e30, 1.0);
  for (var i = 0u; i < 4u; i++) {
    let offset = vec2u(i & 1u, i >> 1u);
    let word = depths[wordAt(view, vec2u(place) + offset)];
    let weights = select(1.0 - share, share, offset == vec2u(1u));
    mean += weights.x * weights.y * depthIn(word);
    least = min(least, vec2f(select(depthIn(word), 2.0 * inView.z, word == 0u), facingIn(word)));
  }
  let voxelsPerDepth = length(inView) / (inView.z * fusing.voxelSize);
  if least.y < MIN_FACING {
    return vec2f((least.x - inView.z) * voxelsPerDepth * MIN_FACING, 0.0);
  }
  return vec2f((mean - inView.z) * voxelsPerDepth * least.y, least.y);
}

@compute @workgroup_size(THREADS)
fn fuse(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let point = fusing.origin + fusing.voxelSize * vec3f(cornerOfBit(placeOf(item / 64u), item % 64u));
  var sums = vec2f();
  var clear = 0.0;
  for (var i = 0u; i < fusing.viewCount; i++) {
    let view = views[i];
    let inView = (view.viewFromModel * vec4f(point, 1.0)).xyz;
    if isInside(view, inView) {
      let measured = measure(view, inView);
      let share = measured.x / fusing.truncation;
      clear += select(0.0, CLEAR_WEIGHT, share >= 1.0);
      if abs(share) < 1.0 && measured.y > 0.0 {
        sums += measured.y * measured.y * (1.0 - share * share) * vec2f(measured.x, 1.0);
      }
    }
  }
  let found = select(UNSEEN, sums.x / sums.y, sums.y > 0.0);
  distances[item] = select(found, fusing.truncation, clear > sums.y);
}

fn distanceAt(corner: vec3i) -> f32 {
  let brick = brickOfCorner(corner);
  if brick == NONE {
    return UNSEEN;
  }
  return distances[64u * brick + bitOf(corner)];
}

// Evens out what few views disagree on, and gives an unseen corner between seen ones their mean. Neighbours count in
// opposite pairs, so the zeros do not move where only one side was seen.
@compute @workgroup_size(THREADS)
fn blur(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let corner = cornerOfBit(placeOf(item / 64u), item % 64u);
  var sum = select(vec2f(), vec2f(distances[item], 1.0), distances[item] < UNSEEN);
  for (var i = 0; i < 13; i++) {
    let offset = vec3i(i % 3, i / 3 % 3, i / 9) - 1;
    let pair = vec2f(distanceAt(corner + offset), distanceAt(corner - offset));
    sum += select(0.0, exp2(-f32(dot(offset, offset))), all(pair < vec2f(UNSEEN))) * vec2f(pair.x + pair.y, 2.0);
  }
  blurred[item] = select(UNSEEN, sum.x / sum.y, sum.y >= 1.0);
}

// The remesher needs a closed surface, so a corner at the band's rim is never inside.
@compute @workgroup_size(THREADS)
fn clearRim(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  var mask = EMPTY;
  for (var bit = 0u; bit < 64u; bit++) {
    let corner = cornerOfBit(placeOf(brick), bit);
    var isInner = distances[64u * brick + bit] < 0.0;
    for (var i = 0u; i < 8u && isInner; i++) {
      isInner = brickOfCorner(corner + 2 * cornerOffset(i) - 1) != NONE;
      distances[64u * brick + bit] = select(UNSEEN, distances[64u * brick + bit], isInner);
    }
    mask |= select(EMPTY, onlyBit(bit), isInner);
  }
  inside[brick] = mask;
}

// At the mean of a sheet's crossings.
@compute @workgroup_size(THREADS)
fn placeVertices(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let cell = loadCell(vertices[item].x);
  var sum = vec4f(0.0);
  for (var edge = 0u; edge < 12u; edge++) {
    if crosses(cell.signs, edge) && sheetOfEdge(cell.signs, edge) == vertices[item].y {
      let start = cell.corner + edgeStart(edge);
      let along = distanceAt(start) / (distanceAt(start) - distanceAt(start + unit(edge >> 2u)));
      sum += vec4f(vec3f(edgeStart(edge)) + clamp(along, 0.02, 0.98) * vec3f(unit(edge >> 2u)), 1.0);
    }
  }
  vertices[item] = bitcast<vec4u>(vec4f(vec3f(cell.corner) + sum.xyz / sum.w, 0.0));
}

@compute @workgroup_size(THREADS)
fn judgeVertices(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let position = vec3f(positions[3u * item], positions[3u * item + 1u], positions[3u * item + 2u]);
  let lowest = vec3i((position - fusing.origin) / fusing.voxelSize);
  var most = 0.0;
  for (var i = 0u; i < 8u; i++) {
    most = max(most, distanceAt(lowest + cornerOffset(i)));
  }
  isSeen[item] = u32(most < UNSEEN);
}
