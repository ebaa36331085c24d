// Moves the vertices that `faults.wesl` has marked. At first they slide towards their neighbours, within the surface and
// along its creases. One that stays at fault then retreats towards its refuge, which is the mean of the middles of its
// sheet's edges. Triangles between refuges never cross, so the rounds end.
import super::band::unit;
import super::cell::{loadCell, cellAt, crosses, edgeStart, sheetOfEdge};
import super::slice::{THREADS, NONE, itemOf};
import super::solid::{areaNormal, halfOf, loadCorners, loadPoint, loadQuad, storePoint, ontoBase, stepsFromVoxels, voxelsFromSteps};
import super::symmetric::solve;
import super::vertex_state::{AT_FAULT, MOVED, ONE_RETREAT, vertexHomes, vertexMendings, cellOfVertex, marksOf};

struct Round {
  index: u32,
  retreats: u32,
  // In voxels: the furthest that a vertex may be from its cell.
  excursion: f32,
}

@group(0) @binding(10) var<uniform> mendRound: Round;
@group(0) @binding(11) var<storage, read> quadStarts: array<u32>;
// For each round, how many vertices were at fault.
@group(0) @binding(12) var<storage, read_write> faultCounts: array<atomic<u32>>;

// The pull on a vertex, beside a weight of 1 for the planes that hold it in place. Each retreat doubles it.
const PULL = 0.02;
// After this many, nothing holds it.
const MAX_RETREATS = 8u;
const LONGEST_MOVE = 511.0;

struct Surroundings {
  // The sum of its triangles' planes, by area.
  planes: mat3x3f,
  area: f32,
  // Sums of points, with their number. The first is in steps from the vertex, the second in voxels within the cell.
  neighbours: vec4f,
  edgeMiddles: vec4f,
}

fn quadAround(corner: vec3i, axis: u32) -> vec4u {
  let owner = cellAt(corner);
  let signs = loadCell(owner).signs;
  return loadQuad(quadStarts[owner] + u32(axis > 0u && crosses(signs, 0u)) + u32(axis > 1u && crosses(signs, 4u)));
}

fn surroundingsOf(vertex: u32) -> Surroundings {
  let cell = loadCell(cellOfVertex(vertex));
  var around: Surroundings;
  for (var edge = 0u; edge < 12u; edge++) {
    if !crosses(cell.signs, edge) || sheetOfEdge(cell.signs, edge) != vertexHomes[vertex].cellAndSheet >> 24u {
      continue;
    }
    around.edgeMiddles += vec4f(vec3f(edgeStart(edge)) + 0.5 * vec3f(unit(edge >> 2u)), 1.0);
    let quad = quadAround(cell.corner + edgeStart(edge), edge >> 2u);
    for (var which = 0u; which < 2u; which++) {
      let triangle = halfOf(quad, which);
      let isOwn = triangle == vec3u(vertex);
      if any(isOwn) {
        let corners = loadCorners(triangle);
        let normal = areaNormal(corners);
        let direction = normal / max(length(normal), 1.0);
        around.planes += mat3x3f(normal * direction.x, normal * direction.y, normal * direction.z);
        around.area += length(normal);
        around.neighbours += vec4f(corners * vec3f(isOwn.zxy) - corners * vec3f(isOwn), 1.0);
      }
    }
  }
  return around;
}

@compute @workgroup_size(THREADS)
fn planMoves(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = itemOf(id, thread);
  if vertex == NONE || (marksOf(vertex) & AT_FAULT) == 0u {
    return;
  }
  let around = surroundingsOf(vertex);
  let corner = vec3f(loadCell(cellOfVertex(vertex)).corner);
  let point = loadPoint(vertex);
  let refuge = stepsFromVoxels(corner + around.edgeMiddles.xyz / around.edgeMiddles.w);
  let retreats = marksOf(vertex) / ONE_RETREAT;
  var goal = refuge;
  if retreats < MAX_RETREATS {
    let wanted = select(around.neighbours.xyz / around.neighbours.w, refuge - point, mendRound.retreats != 0u);
    let pull = PULL * f32(1u << retreats);
    let held = around.planes * (1.0 / max(around.area, 1.0)) + mat3x3f(pull, 0.0, 0.0, 0.0, pull, 0.0, 0.0, 0.0, pull);
    let slid = ontoBase(voxelsFromSteps(point + solve(held, 0.5 * pull * wanted)));
    goal = stepsFromVoxels(clamp(slid, corner - mendRound.excursion, corner + 1.0 + mendRound.excursion));
  } else {
    // A crease must not choose the diagonals at a refuge.
    vertexHomes[vertex].sharpness = 0.0;
  }
  let steps = vec3u(clamp(round(goal - point), vec3f(-LONGEST_MOVE), vec3f(LONGEST_MOVE)) + LONGEST_MOVE);
  vertexMendings[vertex].nextMove = steps.x | (steps.y << 10u) | (steps.z << 20u);
}

@compute @workgroup_size(THREADS)
fn makeMoves(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = itemOf(id, thread);
  if vertex == NONE || (marksOf(vertex) & (AT_FAULT | MOVED)) == 0u {
    return;
  }
  var marks = marksOf(vertex) & ~MOVED;
  if (marks & AT_FAULT) != 0u {
    let steps = (vec3u(vertexMendings[vertex].nextMove) >> vec3u(0u, 10u, 20u)) & vec3u(0x3ffu);
    storePoint(vertex, loadPoint(vertex) + vec3f(steps) - LONGEST_MOVE);
    marks = (marks ^ (AT_FAULT | MOVED)) + mendRound.retreats * ONE_RETREAT;
    atomicAdd(&faultCounts[mendRound.index], 1u);
  }
  atomicStore(&vertexMendings[vertex].marks, marks);
}
