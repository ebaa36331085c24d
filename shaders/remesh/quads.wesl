// One quad for each crossing edge, joining the sheets that it belongs to in the four cells around it.
import super::band::slab;
import super::cell::{loadCell, cellAt, crosses, edgeStart, sheetOfEdge, sheetCount};
import super::slice::{THREADS, NONE, itemOf};
import super::solid::storeQuad;

@group(0) @binding(10) var<storage, read> vertexStarts: array<u32>;
@group(0) @binding(11) var<storage, read> quadStarts: array<u32>;
// Told their cell and sheet here, and placed by `vertices.wesl`.
@group(0) @binding(13) var<storage, read_write> vertices: array<vec4u>;

// The vertex of the cell in which the edge that leaves `corner` has the number `edge`.
fn vertexAround(corner: vec3i, edge: u32) -> u32 {
  let index = cellAt(corner - edgeStart(edge));
  return vertexStarts[index] + sheetOfEdge(loadCell(index).signs, edge);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let index = slab.firstCell + item;
  let cell = loadCell(index);
  for (var sheet = 0u; sheet < sheetCount(cell.signs); sheet++) {
    vertices[vertexStarts[index] - slab.firstVertex + sheet] = vec4u(index, sheet, 0u, 0u);
  }
  var next = quadStarts[index];
  for (var edge = 0u; edge < 12u; edge += 4u) {
    if crosses(cell.signs, edge) {
      let quad = vec4u(
        vertexAround(cell.corner, edge),
        vertexAround(cell.corner, edge + 1u),
        vertexAround(cell.corner, edge + 3u),
        vertexAround(cell.corner, edge + 2u),
      );
      storeQuad(next, select(quad.xwzy, quad, (cell.signs & 1u) != 0u));
      next++;
    }
  }
}
