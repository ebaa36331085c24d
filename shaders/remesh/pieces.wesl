// Finds and measures the connected surfaces of the result, and drops some of them.
import package::primitives::union_find::{parents, rootOf, unite};
import super::cell::loadCell;
import super::slice::{THREADS, NONE, itemOf};
import super::solid::{lattice, solidPositions, areaNormal, halfOf, loadCorners, loadQuad, packQuad};
import super::vertex_state::cellOfVertex;

// All are sums or maxima of whole numbers, so the order of threads plays no part. `pieces.ts` reads it.
struct Piece {
  // The halves of a signed sum, in cubic voxels over VOLUME_SCALE.
  volumeLow: atomic<u32>,
  volumeHigh: atomic<u32>,
  // In steps of the lattice, plus BOX_BIAS: the complements of the least coordinates, then the greatest.
  box: array<atomic<u32>, 6>,
  isCavity: atomic<u32>,
}

const VOLUME_SCALE = 1024.0;
const BOX_BIAS = 4096.0;
const QUADS_PER_THREAD = 16u;

@group(0) @binding(10) var<uniform> quadCount: u32;
@group(0) @binding(11) var<storage, read_write> counts: array<u32>;
// For each vertex, how many roots come before it.
@group(0) @binding(12) var<storage, read> rootStarts: array<u32>;
@group(0) @binding(13) var<storage, read_write> pieceOfVertex: array<u32>;
@group(0) @binding(14) var<storage, read_write> pieces: array<Piece>;
// 1 or 0 for each piece.
@group(0) @binding(15) var<storage, read> isKept: array<u32>;
@group(0) @binding(16) var<storage, read> newFromOldVertex: array<u32>;
@group(0) @binding(17) var<storage, read> newFromOldQuad: array<u32>;
@group(0) @binding(18) var<storage, read_write> keptPositions: array<f32>;
@group(0) @binding(19) var<storage, read_write> keptQuads: array<u32>;

@compute @workgroup_size(THREADS)
fn separate(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = itemOf(id, thread);
  if vertex != NONE {
    atomicStore(&parents[vertex], vertex);
  }
}

@compute @workgroup_size(THREADS)
fn link(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index == NONE {
    return;
  }
  let quad = loadQuad(index);
  for (var i = 1u; i < 4u; i++) {
    unite(quad.x, quad[i]);
  }
}

@compute @workgroup_size(THREADS)
fn countRoots(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = itemOf(id, thread);
  if vertex != NONE {
    counts[vertex] = u32(rootOf(vertex) == vertex);
  }
}

@compute @workgroup_size(THREADS)
fn label(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = itemOf(id, thread);
  if vertex == NONE {
    return;
  }
  let root = rootOf(vertex);
  pieceOfVertex[vertex] = rootStarts[root];
  // No cell of the piece comes before the root's, so there the surface only cuts off the highest corner, which it encloses.
  if root == vertex {
    atomicStore(&pieces[rootStarts[root]].isCavity, u32((loadCell(cellOfVertex(vertex)).signs & 0x80u) == 0u));
  }
}

struct Tally {
  piece: u32,
  volume: f32,
  low: vec3f,
  high: vec3f,
}

fn add(tally: Tally) {
  let volume = i32(round(VOLUME_SCALE * tally.volume));
  let before = atomicAdd(&pieces[tally.piece].volumeLow, u32(volume));
  atomicAdd(&pieces[tally.piece].volumeHigh, u32(volume >> 31u) + u32(before + u32(volume) < before));
  for (var axis = 0u; axis < 3u; axis++) {
    atomicMax(&pieces[tally.piece].box[axis], ~u32(tally.low[axis] + BOX_BIAS));
    atomicMax(&pieces[tally.piece].box[3u + axis], u32(tally.high[axis] + BOX_BIAS));
  }
}

@compute @workgroup_size(THREADS)
fn measure(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let end = 2u * min(QUADS_PER_THREAD * (item + 1u), quadCount);
  var tally = Tally(NONE, 0.0, vec3f(), vec3f());
  for (var index = 2u * QUADS_PER_THREAD * item; index < end; index++) {
    let triangle = halfOf(loadQuad(index / 2u), index % 2u);
    let corners = loadCorners(triangle);
    if pieceOfVertex[triangle.x] != tally.piece {
      if tally.piece != NONE {
        add(tally);
      }
      tally = Tally(pieceOfVertex[triangle.x], 0.0, corners[0], corners[0]);
    }
    // By the divergence theorem: each triangle's mean z times the area of its shadow.
    let cubicSteps = areaNormal(corners).z * (corners[0].z + corners[1].z + corners[2].z) / 6.0;
    tally.volume += cubicSteps / (lattice.stepsPerVoxel * lattice.stepsPerVoxel * lattice.stepsPerVoxel);
    tally.low = min(min(tally.low, corners[0]), min(corners[1], corners[2]));
    tally.high = max(max(tally.high, corners[0]), max(corners[1], corners[2]));
  }
  add(tally);
}

@compute @workgroup_size(THREADS)
fn countKeptVertices(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = itemOf(id, thread);
  if vertex != NONE {
    counts[vertex] = isKept[pieceOfVertex[vertex]];
  }
}

@compute @workgroup_size(THREADS)
fn countKeptQuads(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index != NONE {
    counts[index] = isKept[pieceOfVertex[loadQuad(index).x]];
  }
}

// An item is both a vertex and a quad, as far as there are any.
@compute @workgroup_size(THREADS)
fn keep(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  if item + 1u < arrayLength(&newFromOldVertex) && newFromOldVertex[item + 1u] > newFromOldVertex[item] {
    for (var axis = 0u; axis < 3u; axis++) {
      keptPositions[3u * newFromOldVertex[item] + axis] = solidPositions[3u * item + axis];
    }
  }
  if item < quadCount && newFromOldQuad[item + 1u] > newFromOldQuad[item] {
    let old = loadQuad(item);
    let words = packQuad(vec4u(newFromOldVertex[old.x], newFromOldVertex[old.y], newFromOldVertex[old.z], newFromOldVertex[old.w]));
    for (var i = 0u; i < 3u; i++) {
      keptQuads[3u * newFromOldQuad[item] + i] = words[i];
    }
  }
}
