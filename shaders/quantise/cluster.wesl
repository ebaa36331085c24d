// The steps of `geometry/splats/cluster.ts`, which describes the method. A cluster is a run of `members`. One thread finds
// its plane, and the rest is done in spans of a few members, a thread each, so that a large cluster takes no longer.
import constants::{CUT_SAMPLES, CUT_STEPS, ROW_QUADS};
import package::gpu::dispatch::workgroupIndex;
import super::table::{shQuad, tableColors, tableSizes};

const THREADS = 64u;
const IS_HIGH = 0x80000000u;

alias Row = array<vec4f, ROW_QUADS>;

// A run of members. What `a` and `b` mean is said at each kernel.
struct Span {
  start: u32,
  end: u32,
  a: u32,
  b: u32,
}

struct Plane {
  normal: Row,
  offset: f32,
}

struct Measure {
  mean: Row,
  total: f32,
  error: f32,
  // The largest weighted square of a distance from the cluster's first member, and whose that is.
  most: f32,
  farthest: u32,
}

struct Round {
  spanCount: u32,
}

@group(0) @binding(5) var<uniform> thisRound: Round;
@group(0) @binding(6) var<storage, read> spans: array<Span>;
@group(0) @binding(7) var<storage, read_write> members: array<u32>;
// The members of the clusters that are being cut, each with its side.
@group(0) @binding(8) var<storage, read_write> sided: array<u32>;
@group(0) @binding(9) var<storage, read_write> planes: array<Plane>;
@group(0) @binding(10) var<storage, read_write> lowCounts: array<u32>;
@group(0) @binding(11) var<storage, read_write> measures: array<Measure>;

fn spanIndex(id: vec3u, thread: u32) -> u32 {
  return workgroupIndex(id) * THREADS + thread;
}

fn along(splat: u32, normal: ptr<function, Row>) -> f32 {
  var sum = 0.0;
  for (var k = 0u; k < ROW_QUADS; k++) {
    sum += dot(shQuad(splat * ROW_QUADS + k), (*normal)[k]);
  }
  return sum;
}

// Each span is a whole cluster, and `a` its farthest member.
@compute @workgroup_size(THREADS)
fn findPlanes(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = spanIndex(id, thread);
  if index >= thisRound.spanCount {
    return;
  }
  let span = spans[index];
  let size = span.end - span.start;
  let stride = (size + CUT_SAMPLES - 1u) / CUT_SAMPLES;
  var normal: Row;
  for (var k = 0u; k < ROW_QUADS; k++) {
    normal[k] = shQuad(span.a * ROW_QUADS + k) - shQuad(members[span.start] * ROW_QUADS + k);
  }
  var offset = 0.0;
  for (var i = span.start; i < span.end; i += stride) {
    offset += along(members[i], &normal);
  }
  offset /= f32((size + stride - 1u) / stride);

  var before = 0.0;
  for (var turn = 0u; turn < CUT_STEPS && size > 2u; turn++) {
    var lows = Row();
    var highs = Row();
    var totals = vec2f(0.0);
    for (var i = span.start + turn % stride; i < span.end; i += stride) {
      let splat = members[i];
      let weights = tableSizes[splat].w * select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), along(splat, &normal) > offset);
      totals += weights;
      for (var k = 0u; k < ROW_QUADS; k++) {
        let values = shQuad(splat * ROW_QUADS + k);
        lows[k] += weights.x * values;
        highs[k] += weights.y * values;
      }
    }
    if any(totals == vec2f(0.0)) || (totals.x == before && stride == 1u) {
      break;
    }
    before = totals.x;
    offset = 0.0;
    for (var k = 0u; k < ROW_QUADS; k++) {
      normal[k] = highs[k] / totals.y - lows[k] / totals.x;
      offset += dot(normal[k], highs[k] / totals.y + lows[k] / totals.x) / 2.0;
    }
  }
  planes[index] = Plane(normal, offset);
}

// `a` is the span's plane.
@compute @workgroup_size(THREADS)
fn takeSides(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = spanIndex(id, thread);
  if index >= thisRound.spanCount {
    return;
  }
  let span = spans[index];
  var normal = planes[span.a].normal;
  let offset = planes[span.a].offset;
  var lows = 0u;
  for (var i = span.start; i < span.end; i++) {
    let isHigh = along(members[i], &normal) > offset;
    sided[i] = members[i] | select(0u, IS_HIGH, isHigh);
    lows += u32(!isHigh);
  }
  lowCounts[index] = lows;
}

// `a` and `b` are where the span's members of each side go.
@compute @workgroup_size(THREADS)
fn separate(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = spanIndex(id, thread);
  if index >= thisRound.spanCount {
    return;
  }
  let span = spans[index];
  var next = vec2u(span.a, span.b);
  for (var i = span.start; i < span.end; i++) {
    let isHigh = sided[i] >= IS_HIGH;
    members[select(next.x, next.y, isHigh)] = sided[i] & ~IS_HIGH;
    next += select(vec2u(1u, 0u), vec2u(0u, 1u), isHigh);
  }
}

// `a` is the start of the span's cluster. Counted from its first member, equal rows have no error at all.
@compute @workgroup_size(THREADS)
fn measure(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = spanIndex(id, thread);
  if index >= thisRound.spanCount {
    return;
  }
  let span = spans[index];
  var first: Row;
  for (var k = 0u; k < ROW_QUADS; k++) {
    first[k] = shQuad(members[span.a] * ROW_QUADS + k);
  }
  var found = Measure(Row(), 0.0, 0.0, 0.0, members[span.a]);
  for (var i = span.start; i < span.end; i++) {
    let splat = members[i];
    let weight = tableSizes[splat].w;
    var squares = 0.0;
    for (var k = 0u; k < ROW_QUADS; k++) {
      let offset = shQuad(splat * ROW_QUADS + k) - first[k];
      found.mean[k] += weight * offset;
      squares += weight * dot(offset, offset);
    }
    found.total += weight;
    found.error += squares;
    found.farthest = select(found.farthest, splat, squares > found.most);
    found.most = max(found.most, squares);
  }
  for (var k = 0u; k < ROW_QUADS; k++) {
    let offset = found.mean[k] / found.total;
    found.error -= found.total * dot(offset, offset);
    found.mean[k] = first[k] + offset;
  }
  // Rounding must not hide that two rows differ.
  found.error = max(found.error, 1e-6 * found.most);
  measures[index] = found;
}

// `a` is the label of the span's cluster.
@compute @workgroup_size(THREADS)
fn label(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = spanIndex(id, thread);
  if index >= thisRound.spanCount {
    return;
  }
  let span = spans[index];
  for (var i = span.start; i < span.end; i++) {
    tableColors[members[i]].w = f32(span.a);
  }
}
