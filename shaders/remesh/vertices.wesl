// One vertex for each sheet of surface in a cell, where the tangent planes at its crossings meet best.
import super::band::{slab, slotOf, cornerOffset, unit};
import super::cell::{Cell, loadCell, cellAt, crosses, edgeStart, sheetOfEdge};
import super::slice::{THREADS, NONE, itemOf};
import super::symmetric::solve;
import super::triangle::{loadTriangle, awayFrom, lengthSquared};

// The pull towards the mean of the crossings, beside a weight of 1 for each plane. It settles what the planes leave open.
const REGULARISATION = 0.02;
// How far inside its cell a vertex is kept, so that it differs from its neighbours.
const INSET = 0.01;
// A crease or a tip often pokes into a cell whose corners are all outside, and which has no vertex of its own. So a
// vertex may leave its cell by this much, provided that it lands on the source.
const MAX_EXCURSION = 1.5;
const ON_SOURCE = 0.1;
// The sharpness of a fold of 16 degrees.
const FLAT = 0.01;
const FAR = 1e4;

@group(0) @binding(10) var<storage, read> nearest: array<u32>;
@group(0) @binding(11) var<storage, read> crossings: array<vec2u>;
// On entry, the vertex's cell and sheet. On exit, floats: its position, and how much the normals around it disagree.
@group(0) @binding(12) var<storage, read_write> vertices: array<vec4u>;
@group(0) @binding(13) var<uniform> standOff: f32;

// The vector to a point of the cell from the closest of the triangles that are nearest to the cell's corners.
fn awayFromSource(cell: Cell, point: vec3f) -> vec3f {
  var best = vec3f(FAR);
  for (var i = 0u; i < 8u; i++) {
    let index = ~nearest[slotOf(cell.corner + cornerOffset(i))];
    if index != NONE {
      let away = awayFrom(loadTriangle(index), vec3f(cell.corner) + point);
      best = select(best, away, lengthSquared(away) < lengthSquared(best));
    }
  }
  return best;
}

// As `solve`, but within the unit cell, by projected Gauss-Seidel steps.
fn solveInCell(m: mat3x3f, right: vec3f, start: vec3f) -> vec3f {
  var p = start;
  for (var i = 0u; i < 8u; i++) {
    p.x = clamp(p.x + (right.x - dot(m[0], p)) / m[0].x, INSET, 1.0 - INSET);
    p.y = clamp(p.y + (right.y - dot(m[1], p)) / m[1].y, INSET, 1.0 - INSET);
    p.z = clamp(p.z + (right.z - dot(m[2], p)) / m[2].z, INSET, 1.0 - INSET);
  }
  return p;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let cell = loadCell(vertices[item].x);
  let sheet = vertices[item].y;
  var quadric = mat3x3f(REGULARISATION, 0.0, 0.0, 0.0, REGULARISATION, 0.0, 0.0, 0.0, REGULARISATION);
  var right = vec3f(0.0);
  var pointSum = vec4f(0.0);
  var normalSum = vec4f(0.0);
  for (var edge = 0u; edge < 12u; edge++) {
    if !crosses(cell.signs, edge) || sheetOfEdge(cell.signs, edge) != sheet {
      continue;
    }
    let axis = edge >> 2u;
    let words = crossings[3u * (cellAt(cell.corner + edgeStart(edge)) - slab.firstCell) + axis];
    let crossing = vec4f(unpack2x16snorm(words.x), unpack2x16snorm(words.y));
    let normal = crossing.xyz;
    let point = vec3f(edgeStart(edge)) + crossing.w * vec3f(unit(axis));
    quadric += mat3x3f(normal * normal.x, normal * normal.y, normal * normal.z);
    right += normal * dot(normal, point);
    pointSum += vec4f(point, 1.0);
    normalSum += vec4f(normal, length(normal));
  }
  let mean = pointSum.xyz / pointSum.w;
  right += REGULARISATION * mean;
  let sharpness = (normalSum.w - length(normalSum.xyz)) / max(normalSum.w, 1.0);

  var point = mean + solve(quadric, right - quadric * mean);
  let beyond = abs(point - 0.5) - 0.5;
  let excursion = max(beyond.x, max(beyond.y, beyond.z));
  let thickened = (cell.signs & 0xffu & ~cell.thickened) == 0u;
  if excursion > -INSET {
    let feature = sharpness > FLAT && excursion < MAX_EXCURSION && !thickened;
    if !(feature && length(awayFromSource(cell, point)) < ON_SOURCE) {
      point = solveInCell(quadric, right, mean);
    }
  }
  // A thickened surface is round where the source is sharp, and tangent planes meet outside a round surface.
  if thickened && sharpness > FLAT {
    let away = awayFromSource(cell, point);
    if length(away) > standOff && length(away) < FAR {
      point = clamp(point - away * (1.0 - standOff / length(away)), vec3f(INSET), vec3f(1.0 - INSET));
    }
  }
  vertices[item] = bitcast<vec4u>(vec4f(vec3f(cell.corner) + point, sharpness));
}
