// Poses a primitive: a thread morphs one vertex, then skins it. `geometry/animation/deform.ts` is its twin.
import package::gpu::dispatch::workgroupIndex;

const THREADS = 64u;

struct Deforming {
  vertexCount: u32,
  hasNormals: u32,
  influencesPerVertex: u32,
  // In `poseRows`: three rows for each joint, three more for the vertices that have none, then the targets in use.
  firstRow: u32,
  jointCount: u32,
  targetsInUse: u32,
  firstPosedVertex: u32,
}

struct Influence {
  joint: u32,
  weight: f32,
}

@group(0) @binding(0) var<uniform> deforming: Deforming;
// Runs of three floats a vertex: the positions, any normals, and then the same for the offsets of each target.
@group(0) @binding(1) var<storage, read> shapes: array<f32>;
@group(0) @binding(2) var<storage, read> influences: array<Influence>;
// A target's row holds its index and its weight.
@group(0) @binding(3) var<storage, read> poseRows: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> posedPositions: array<f32>;
@group(0) @binding(5) var<storage, read_write> posedNormals: array<f32>;

fn stored(run: u32, vertex: u32) -> vec3f {
  let at = 3u * (run * deforming.vertexCount + vertex);
  return vec3f(shapes[at], shapes[at + 1u], shapes[at + 2u]);
}

// `run` is 0 for the position and 1 for the normal.
fn morphed(run: u32, vertex: u32) -> vec3f {
  var value = stored(run, vertex);
  let first = deforming.firstRow + 3u * (deforming.jointCount + 1u);
  for (var i = 0u; i < deforming.targetsInUse; i++) {
    let row = poseRows[first + i];
    value += row.y * stored((u32(row.x) + 1u) * (1u + deforming.hasNormals) + run, vertex);
  }
  return value;
}

fn jointRows(joint: u32) -> mat3x4f {
  let at = deforming.firstRow + 3u * joint;
  return mat3x4f(poseRows[at], poseRows[at + 1u], poseRows[at + 2u]);
}

fn blendedRows(vertex: u32) -> mat3x4f {
  var rows = mat3x4f();
  var total = 0.0;
  for (var i = 0u; i < deforming.influencesPerVertex; i++) {
    let influence = influences[vertex * deforming.influencesPerVertex + i];
    if (influence.weight == 0.0) { continue; }
    rows += influence.weight * jointRows(influence.joint);
    total += influence.weight;
  }
  if (total == 0.0) { return jointRows(deforming.jointCount); }
  return rows;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = workgroupIndex(id) * THREADS + thread;
  if (vertex >= deforming.vertexCount) { return; }
  let rows = blendedRows(vertex);
  let at = 3u * (deforming.firstPosedVertex + vertex);
  let position = vec4f(morphed(0u, vertex), 1.0) * rows;
  for (var axis = 0u; axis < 3u; axis++) { posedPositions[at + axis] = position[axis]; }
  if (deforming.hasNormals == 0u) { return; }
  let normal = vec4f(morphed(1u, vertex), 0.0) * rows;
  let unit = normal * inverseSqrt(max(dot(normal, normal), 1e-36));
  for (var axis = 0u; axis < 3u; axis++) { posedNormals[at + axis] = unit[axis]; }
}
