// What the remesher's contouring needs to know of a dense field: the signs of its corners, and where vertices go.
import package::remesh::band::{placeOf, unit};
import package::remesh::cell::{loadCell, crosses, edgeStart, sheetOfEdge};
import package::remesh::mask::{Mask, EMPTY, onlyBit, cornerOfBit};
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::dense::{indexOf, inGrid};

@group(0) @binding(10) var<storage, read> values: array<f32>;
@group(0) @binding(11) var<storage, read_write> inside: array<Mask>;
// On entry, the vertex's cell and sheet. On exit, its position as floats.
@group(0) @binding(12) var<storage, read_write> vertices: array<vec4u>;

// The outermost corners count as outside, which closes a surface that reaches them.
fn valueAt(corner: vec3i) -> f32 {
  return select(1.0, values[indexOf(corner)], inGrid(corner - 1) && inGrid(corner + 1));
}

@compute @workgroup_size(THREADS)
fn signs(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let brick = itemOf(id, thread);
  if brick == NONE {
    return;
  }
  let place = placeOf(brick);
  var mask = EMPTY;
  for (var bit = 0u; bit < 64u; bit++) {
    mask |= select(EMPTY, onlyBit(bit), valueAt(cornerOfBit(place, bit)) < 0.0);
  }
  inside[brick] = mask;
}

// The mean of a sheet's crossings. A filtered field has no creases for tangent planes to find.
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
      let along = valueAt(start) / (valueAt(start) - valueAt(start + unit(edge >> 2u)));
      sum += vec4f(vec3f(edgeStart(edge)) + clamp(along, 0.02, 0.98) * vec3f(unit(edge >> 2u)), 1.0);
    }
  }
  vertices[item] = bitcast<vec4u>(vec4f(vec3f(cell.corner) + sum.xyz / sum.w, 0.0));
}
