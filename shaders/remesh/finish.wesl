// From a slab's fitted vertices to triangles on the lattice.
import super::band::slab;
import super::cell::{loadCell, sheetCount};
import super::slice::{THREADS, NONE, itemOf};
import super::solid::{lattice, halfOf, loadPoint, loadQuad, storePoint, storeQuad, ontoBase, stepsFromVoxels, voxelsFromSteps};
import super::vertex_state::{Home, STRAY, MOVED, vertexHomes, vertexMendings, marksOfQuad};

@group(0) @binding(10) var<storage, read> vertexStarts: array<u32>;
// Of the slab: a position in voxels, and the sharpness.
@group(0) @binding(11) var<storage, read> vertices: array<vec4f>;
// Otherwise all quads are cut.
@group(0) @binding(12) var<uniform> onlyMoved: u32;
// The quad whose triangles come first in `triangles`.
@group(0) @binding(13) var<uniform> firstListed: u32;
@group(0) @binding(14) var<storage, read_write> triangles: array<u32>;

// How much sharper the ends of a diagonal must be than the other two vertices, for it to count as a crease.
const CREASE = 0.01;

@compute @workgroup_size(THREADS)
fn settle(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let index = slab.firstCell + item;
  let cell = loadCell(index);
  for (var sheet = 0u; sheet < sheetCount(cell.signs); sheet++) {
    let vertex = vertexStarts[index] + sheet;
    let fitted = vertices[vertex - slab.firstVertex];
    let point = round(stepsFromVoxels(ontoBase(fitted.xyz)));
    storePoint(vertex, point);
    vertexHomes[vertex] = Home(index | (sheet << 24u), fitted.w);
    let fromMiddle = abs(voxelsFromSteps(point) - vec3f(cell.corner) - 0.5);
    let strays = sheetCount(cell.signs) > 1u || any(fromMiddle > vec3f(0.5 - 1.0 / lattice.stepsPerVoxel));
    atomicStore(&vertexMendings[vertex].marks, select(0u, STRAY, strays));
  }
}

// How good the diagonal from the first vertex is: the share of the area in the smaller half, and more along a crease.
fn meritOf(quad: vec4u) -> f32 {
  let a = loadPoint(quad.x);
  let b = loadPoint(quad.y) - a;
  let c = loadPoint(quad.z) - a;
  let normal = cross(c, loadPoint(quad.w) - a - b);
  let share = dot(cross(b, c), normal) / max(dot(normal, normal), 1.0);
  let ends = min(vertexHomes[quad.x].sharpness, vertexHomes[quad.z].sharpness);
  let others = max(vertexHomes[quad.y].sharpness, vertexHomes[quad.w].sharpness);
  return min(share, 1.0 - share) + select(0.0, 0.5, ends > others + CREASE);
}

@compute @workgroup_size(THREADS)
fn chooseDiagonals(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index == NONE {
    return;
  }
  let quad = loadQuad(index);
  if (onlyMoved == 0u || (marksOfQuad(quad) & MOVED) != 0u) && meritOf(quad.yzwx) > meritOf(quad) {
    storeQuad(index, quad.yzwx);
  }
}

@compute @workgroup_size(THREADS)
fn listTriangles(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let quad = loadQuad(firstListed + item);
  for (var i = 0u; i < 6u; i++) {
    triangles[6u * item + i] = halfOf(quad, i / 3u)[i % 3u];
  }
}
