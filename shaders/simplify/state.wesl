// What the simplifier's stages share. A collapse removes a vertex, and hands its faces to a neighbour, its goal.
// Offsets are measured in units of the mesh's longest side.
import package::mesh::corners::{cornerAfter, cornerBefore};
import package::remesh::slice::{NONE, itemOf};

struct Settings {
  // One over the mesh's longest side.
  scale: f32,
  // Of the buffers, those that have gone since the last sweep included.
  faceCount: u32,
  round: u32,
  // Every vertex chooses again, and earlier refusals are forgotten.
  isAfresh: u32,
  wantedFaces: u32,
  // How far below `wantedFaces` it may end.
  spareFaces: u32,
  // Zero for no bound.
  maxError: f32,
  dropsParts: u32,
  rowWidth: u32,
  seamWidth: u32,
}

struct VertexState {
  position: vec3f,
  flags: atomic<u32>,
  // NONE if it has no collapse to offer.
  goal: u32,
  cost: f32,
  // The wave of the election in which it dropped out.
  outAt: atomic<u32>,
  // How many times its faces are placed in the scene.
  copies: u32,
}

// It never goes, as on a border.
const LOCKED = 1u;
// Its part is never dropped.
const ANCHORED = 2u;
// Its fan has changed since it chose.
const CHANGED = 4u;
// Its part is a tetrahedron, which the collapse removes.
const DROPS = 8u;
const ELECTED = 16u;
// Another collapse goes first.
const YIELDS = 32u;
// The collapse would pass the error bound, or make faces cross.
const STRAYS = 64u;
const CROSSES = 128u;
// The surface is open or not manifold at it.
const UNSOUND = 256u;
// It lies within a line along which three or four faces meet, and moves only along that line.
const BRANCHES = 512u;

// A weighted sum of squared distances to planes: x A x + 2 b x + c, at the offset x from its vertex.
// Single precision suffices because each is stored about its own vertex.
struct Quadric {
  diagonal: vec3f,
  c: f32,
  // xy, yz and zx.
  mixed: vec3f,
  area: f32,
  b: vec3f,
  weight: f32,
}

const COST_BINS = 384u;

struct Tallies {
  // As placed in the scene.
  faces: atomic<u32>,
  // The faces that all offers of this round would remove.
  offered: u32,
  elected: atomic<u32>,
  samples: atomic<u32>,
  suspects: atomic<u32>,
  // Not zero if any vertex is UNSOUND, or once faces of the input have been found to cross.
  isUnsound: atomic<u32>,
  // The offers in lower bins stand for election, and this share of those in it.
  lastBin: u32,
  lastShare: f32,
  facesByCost: array<atomic<u32>, COST_BINS>,
}

// A vertex with more faces than this stays.
const MAX_FAN = 64u;

@group(0) @binding(1) var<uniform> simplifySettings: Settings;
@group(0) @binding(2) var<storage, read_write> vertexStates: array<VertexState>;
// A face that has gone has NONE at its first corner.
@group(0) @binding(3) var<storage, read_write> cornerVertices: array<u32>;
// A fan is the list of a vertex's corners. The links hold a corner plus one, and zero at the end.
@group(0) @binding(4) var<storage, read> fanHeads: array<u32>;
@group(0) @binding(5) var<storage, read> fanLinks: array<u32>;
@group(0) @binding(6) var<storage, read_write> vertexQuadrics: array<Quadric>;
// Those that had faces at the last sweep.
@group(0) @binding(7) var<storage, read> liveVertices: array<u32>;
@group(0) @binding(8) var<storage, read_write> roundTallies: Tallies;
@group(0) @binding(9) var<storage, read_write> electedVertices: array<u32>;

fn liveVertexOf(workgroup: vec3u, thread: u32) -> u32 {
  let item = itemOf(workgroup, thread);
  if item == NONE {
    return NONE;
  }
  return liveVertices[item];
}

fn electedVertexOf(workgroup: vec3u, thread: u32) -> u32 {
  let item = itemOf(workgroup, thread);
  if item >= atomicLoad(&roundTallies.elected) {
    return NONE;
  }
  return electedVertices[item];
}

fn firstInFan(vertex: u32) -> u32 {
  return fanHeads[vertex] - 1u;
}

fn nextInFan(corner: u32) -> u32 {
  return fanLinks[corner] - 1u;
}

// The other two vertices of a corner's face, in order.
fn farEdgeOf(corner: u32) -> vec2u {
  return vec2u(cornerVertices[cornerAfter(corner)], cornerVertices[cornerBefore(corner)]);
}

fn verticesOfFace(face: u32) -> vec3u {
  return vec3u(cornerVertices[3u * face], cornerVertices[3u * face + 1u], cornerVertices[3u * face + 2u]);
}

// The corners of a vertex in the face where a neighbour comes after it, and in the one where it comes before.
fn cornersBeside(vertex: u32, neighbour: u32) -> vec2u {
  var found = vec2u(NONE);
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    found = select(found, vec2u(corner), farEdgeOf(corner) == vec2u(neighbour));
  }
  return found;
}

// Of the faces on the edge from a vertex to a neighbour: how many run each way along it, and how many also have `third`.
fn facesOn(vertex: u32, neighbour: u32, third: u32) -> vec3u {
  var counts = vec3u();
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let edge = farEdgeOf(corner);
    let isOn = edge == vec2u(neighbour);
    counts += vec3u(vec3<bool>(isOn, any(isOn & (edge.yx == vec2u(third)))));
  }
  return counts;
}

fn isBranch(counts: vec3u) -> bool {
  return counts.x + counts.y > 2u;
}

fn positionOf(vertex: u32) -> vec3f {
  return vertexStates[vertex].position;
}

fn offsetOf(vertex: u32, origin: vec3f) -> vec3f {
  return (positionOf(vertex) - origin) * simplifySettings.scale;
}

// Of the face between `apex` and an edge. It is as long as twice the area.
fn areaNormalOf(apex: vec3f, edge: vec2u) -> vec3f {
  return cross(offsetOf(edge.x, apex), offsetOf(edge.y, apex));
}

// Zero stays zero.
fn unitOf(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

fn flagsOf(vertex: u32) -> u32 {
  return atomicLoad(&vertexStates[vertex].flags);
}

fn raiseFlags(vertex: u32, raised: u32) {
  atomicOr(&vertexStates[vertex].flags, raised);
}

// Which of a face's vertices is about to move to its goal, unless a flag of `hindrances` stops it. At most one is.
fn moverAmong(three: vec3u, hindrances: u32) -> u32 {
  let all3 = vec3u(flagsOf(three.x), flagsOf(three.y), flagsOf(three.z));
  let movers = select(vec3u(NONE), three, (all3 & vec3u(ELECTED | YIELDS | DROPS | hindrances)) == vec3u(ELECTED));
  return min(movers.x, min(movers.y, movers.z));
}

// The same planes, about a point at the offset `to`. Its `c` is then their error there.
fn shifted(q: Quadric, to: vec3f) -> Quadric {
  let turned = q.diagonal * to + q.mixed * to.yzx + q.mixed.zxy * to.zxy;
  return Quadric(q.diagonal, max(0.0, q.c + dot(to, turned + 2.0 * q.b)), q.mixed, q.area, q.b + turned, q.weight);
}
