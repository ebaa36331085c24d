// Visits the corners near a triangle. A triangle is cut into rows, one for each grid plane across its longest extent,
// and a thread takes one row. So a large triangle is shared by many threads, and a sliver costs its length, not its box.
import super::triangle::{Triangle, TOLERANCE, loadTriangle};

struct Walk {
  triangles: u32,
  // The reach that the rows were counted for. No pass reaches further.
  margin: f32,
  // Of this pass.
  reach: f32,
}

@group(0) @binding(7) var<uniform> walk: Walk;
@group(0) @binding(8) var<storage, read> rowStarts: array<u32>;

// A row's corners are `origin + column * across + depth * through`.
struct Row {
  index: u32,
  triangle: Triangle,
  origin: vec3f,
  across: vec3f,
  through: vec3f,
  // First and last.
  columns: vec2f,
  depths: vec2f,
  // The box of the part of the triangle within reach of the row.
  low: vec3f,
  high: vec3f,
}

fn longestAxis(t: Triangle) -> vec3f {
  let extent = max(t.a, max(t.b, t.c)) - min(t.a, min(t.b, t.c));
  if extent.x >= extent.y && extent.x >= extent.z {
    return vec3f(1.0, 0.0, 0.0);
  }
  return select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), extent.y >= extent.z);
}

// The first and the last whole number within `reach` of an interval.
fn wholeSpan(low: f32, high: f32, reach: f32) -> vec2f {
  return vec2f(ceil(low - reach - TOLERANCE), floor(high + reach + TOLERANCE));
}

fn rowSpan(t: Triangle, axis: vec3f) -> vec2f {
  return wholeSpan(dot(axis, min(t.a, min(t.b, t.c))), dot(axis, max(t.a, max(t.b, t.c))), walk.margin);
}

// Grows the row's box by the part of an edge that is within reach.
fn includeEdge(row: ptr<function, Row>, p: vec3f, q: vec3f, axis: vec3f) {
  let reach = walk.reach + TOLERANCE;
  let heights = vec2f(dot(p - (*row).origin, axis), dot(q - (*row).origin, axis));
  if min(heights.x, heights.y) > reach || max(heights.x, heights.y) < -reach {
    return;
  }
  var ends = vec2f(0.0, 1.0);
  if abs(heights.y - heights.x) > 1e-6 {
    ends = saturate((vec2f(-reach, reach) - heights.x) / (heights.y - heights.x));
  }
  let first = p + ends.x * (q - p);
  let last = p + ends.y * (q - p);
  (*row).low = min((*row).low, min(first, last));
  (*row).high = max((*row).high, max(first, last));
}

fn loadRow(item: u32) -> Row {
  var row: Row;
  for (var end = walk.triangles; end - row.index > 1u;) {
    let middle = (row.index + end) / 2u;
    if rowStarts[middle] <= item {
      row.index = middle;
    } else {
      end = middle;
    }
  }
  let t = loadTriangle(row.index);
  let axis = longestAxis(t);
  row.triangle = t;
  row.origin = axis * (rowSpan(t, axis).x + f32(item - rowStarts[row.index]));
  let steeper = abs(dot(t.normal, axis.yzx)) > abs(dot(t.normal, axis.zxy));
  row.through = select(axis.zxy, axis.yzx, steeper);
  row.across = select(axis.yzx, axis.zxy, steeper);
  row.low = vec3f(1e6);
  row.high = vec3f(-1e6);
  includeEdge(&row, t.a, t.b, axis);
  includeEdge(&row, t.b, t.c, axis);
  includeEdge(&row, t.c, t.a, axis);
  row.columns = wholeSpan(dot(row.low, row.across), dot(row.high, row.across), walk.reach);
  row.depths = wholeSpan(dot(row.low, row.through), dot(row.high, row.through), walk.reach);
  return row;
}

// The first and the last depth at which a column is within `slack` of the triangle's plane.
fn depthSpan(row: Row, column: f32, slack: f32) -> vec2f {
  let slope = dot(row.triangle.normal, row.through);
  if abs(slope) < 0.05 {
    return row.depths;
  }
  let middle = dot(row.triangle.normal, row.triangle.a - row.origin - column * row.across) / slope;
  let span = wholeSpan(middle, middle, (slack + TOLERANCE) / abs(slope));
  return vec2f(max(span.x, row.depths.x), min(span.y, row.depths.y));
}

fn rowCorner(row: Row, column: f32, depth: f32) -> vec3f {
  return row.origin + column * row.across + depth * row.through;
}
