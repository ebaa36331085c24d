// Refuses the collapses that might make faces cross. A collapse's new faces are tested against all other faces, both as they
// are and as their own collapse would leave them. Any choice among the collapses that pass is therefore safe.
//
// Faces change in every round, so they are found through a pyramid of boxes over their Morton order, which takes one dispatch
// a level to fit. Level 0 is the faces themselves, and each box covers eight of the level below.
import package::mesh::crossing::{APART, CROSSING, IN_DOUBT, cornersAt, highCornerOf, lowCornerOf, roundingOf, verdictsOn};
import package::remesh::slice::{THREADS, NONE, itemOf, slice};
import super::state::{
  CROSSES, DROPS, STRAYS, areaNormalOf, electedVertexOf, farEdgeOf, firstInFan, flagsOf, moverAmong, nextInFan, positionOf,
  raiseFlags, roundTallies, simplifySettings, unitOf, vertexStates, verticesOfFace
};

// Around some faces, and around their unit normals, which take a signed byte for each axis.
struct Bound {
  low: vec3f,
  lowNormal: u32,
  high: vec3f,
  highNormal: u32,
}

struct Level {
  level: u32,
  // Where it starts in `pyramid`, and where the one below starts and ends.
  first: u32,
  firstBelow: u32,
  endBelow: u32,
}

@group(0) @binding(20) var<storage, read_write> pyramid: array<Bound>;
// The level to fit. For a search, the top one.
@group(0) @binding(21) var<uniform> pyramidLevel: Level;
@group(0) @binding(22) var<storage, read_write> suspectVertices: array<u32>;

// A face counts as facing a direction above this cosine, which is well beyond the rounding of a `Bound`.
const FACING = 0.05;
// Two faces face alike above this one.
const ALIKE = 0.5;
// A search that takes more steps is given up, and its collapse refused.
const MAX_STEPS = 30000u;

// A face as it is, and as it will be if that differs.
struct Forms {
  count: u32,
  mover: u32,
  now: mat3x3f,
  next: mat3x3f,
}

fn cornersOf(three: vec3u) -> mat3x3f {
  return mat3x3f(positionOf(three.x), positionOf(three.y), positionOf(three.z));
}

fn formsOf(face: u32) -> Forms {
  var forms: Forms;
  let three = verticesOfFace(face);
  if face < simplifySettings.faceCount && three.x != NONE {
    forms.count = 1u;
    forms.mover = moverAmong(three, STRAYS);
    forms.now = cornersOf(three);
    if forms.mover != NONE {
      let goal = vertexStates[forms.mover].goal;
      let there = positionOf(goal);
      forms.count += u32(all(three != vec3u(goal)));
      forms.next = mat3x3f(
        select(forms.now[0], there, three.x == forms.mover),
        select(forms.now[1], there, three.y == forms.mover),
        select(forms.now[2], there, three.z == forms.mover),
      );
    }
  }
  return forms;
}

fn normalOf(face: mat3x3f) -> vec3f {
  return unitOf(cross((face[1] - face[0]) * simplifySettings.scale, (face[2] - face[0]) * simplifySettings.scale));
}

struct Extent {
  low: vec3f,
  high: vec3f,
  lowNormal: vec3f,
  highNormal: vec3f,
}

const NO_EXTENT = Extent(vec3f(1e37), vec3f(-1e37), vec3f(1.0), vec3f(-1.0));

fn joined(a: Extent, b: Extent) -> Extent {
  return Extent(min(a.low, b.low), max(a.high, b.high), min(a.lowNormal, b.lowNormal), max(a.highNormal, b.highNormal));
}

fn extentOf(face: mat3x3f) -> Extent {
  let normal = normalOf(face);
  return Extent(lowCornerOf(face), highCornerOf(face), normal, normal);
}

fn extentAt(index: u32) -> Extent {
  let bound = pyramid[index];
  return Extent(bound.low, bound.high, unpack4x8snorm(bound.lowNormal).xyz, unpack4x8snorm(bound.highNormal).xyz);
}

fn storeExtent(index: u32, extent: Extent) {
  let normals = vec2u(pack4x8snorm(vec4f(extent.lowNormal, 0.0)), pack4x8snorm(vec4f(extent.highNormal, 0.0)));
  pyramid[index] = Bound(extent.low, normals.x, extent.high, normals.y);
}

@compute @workgroup_size(THREADS)
fn boundFaces(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  var extent = NO_EXTENT;
  for (var face = 8u * item; face < 8u * item + 8u; face++) {
    let forms = formsOf(face);
    if forms.count > 0u {
      extent = joined(extent, extentOf(forms.now));
    }
    if forms.count > 1u {
      extent = joined(extent, extentOf(forms.next));
    }
  }
  storeExtent(item, extent);
}

@compute @workgroup_size(THREADS)
fn boundLevel(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  var extent = NO_EXTENT;
  let first = pyramidLevel.firstBelow + 8u * item;
  for (var below = first; below < min(first + 8u, pyramidLevel.endBelow); below++) {
    extent = joined(extent, extentAt(below));
  }
  storeExtent(pyramidLevel.first + item, extent);
}

// The convex region that holds a fan before and after its collapse: a box, cut down to a slab across the way that it faces.
struct Region {
  low: vec3f,
  high: vec3f,
  facing: vec3f,
  // The slab's sides, measured from `low`.
  depths: vec2f,
  // All the fan's faces, old and new, face that way.
  isPlain: bool,
}

fn regionOf(vertex: u32) -> Region {
  let here = positionOf(vertex);
  let goal = vertexStates[vertex].goal;
  var region = Region(here, here, vec3f(), vec2f(), true);
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let edge = farEdgeOf(corner);
    region.low = min(region.low, positionOf(edge.x));
    region.high = max(region.high, positionOf(edge.x));
    region.facing += unitOf(areaNormalOf(here, edge));
  }
  region.facing = unitOf(region.facing);
  let margin = 4.0 * roundingOf(mat3x3f(region.low, region.high, here));
  region.low -= margin;
  region.high += margin;
  region.depths = vec2f(dot(here - region.low, region.facing));
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let edge = farEdgeOf(corner);
    let depth = dot(positionOf(edge.x) - region.low, region.facing);
    region.depths = vec2f(min(region.depths.x, depth), max(region.depths.y, depth));
    region.isPlain &= dot(unitOf(areaNormalOf(here, edge)), region.facing) > FACING;
    region.isPlain &= any(edge == vec2u(goal)) || dot(unitOf(areaNormalOf(positionOf(goal), edge)), region.facing) > FACING;
  }
  region.depths += vec2f(-2.0, 2.0) * margin;
  return region;
}

fn leastAlong(direction: vec3f, low: vec3f, high: vec3f) -> f32 {
  return dot(direction, select(high, low, direction > vec3f()));
}

// A search of the pyramid. It needs no stack, since a box's place tells where to go next.
struct Search {
  region: Region,
  // It passes over all that faces the region's way.
  wantsFacingAway: bool,
  top: u32,
  level: u32,
  // Where the level starts in `pyramid`.
  first: u32,
  index: u32,
  steps: u32,
}

fn levelSize(level: u32) -> u32 {
  return ((simplifySettings.faceCount - 1u) >> (3u * level)) + 1u;
}

fn searchOf(region: Region, wantsFacingAway: bool) -> Search {
  return Search(region, wantsFacingAway, pyramidLevel.level, pyramidLevel.level, pyramidLevel.first, 0u, 0u);
}

fn mayHold(extent: Extent, region: Region, wantsFacingAway: bool) -> bool {
  let low = max(extent.low, region.low) - region.low;
  let high = min(extent.high, region.high) - region.low;
  let isInSlab = (leastAlong(region.facing, low, high) <= region.depths.y) & (-leastAlong(-region.facing, low, high) >= region.depths.x);
  return all(low <= high) & isInSlab & (!wantsFacingAway | (leastAlong(region.facing, extent.lowNormal, extent.highNormal) < FACING));
}

// The next box of level 1 that may hold something, or NONE.
fn nextGroup(search: ptr<function, Search>) -> u32 {
  var found = NONE;
  while found == NONE && (*search).steps < MAX_STEPS && (*search).index != NONE {
    (*search).steps++;
    let isOpened = mayHold(extentAt((*search).first + (*search).index), (*search).region, (*search).wantsFacingAway);
    if isOpened && (*search).level > 1u {
      (*search).level--;
      (*search).first -= levelSize((*search).level);
      (*search).index *= 8u;
    } else {
      found = select(NONE, (*search).index, isOpened);
      var index = (*search).index + 1u;
      while (*search).level < (*search).top && (index % 8u == 0u || index >= levelSize((*search).level)) {
        (*search).first += levelSize((*search).level);
        (*search).level++;
        index = (index + 7u) / 8u;
      }
      (*search).index = select(index, NONE, index >= levelSize((*search).level));
    }
  }
  return found;
}

// Along any line, a solid's faces take turns to face for and against it. So if none in the region faces away, the surface
// there is a single sheet, which a plain fan cannot cross. That clears most collapses, and the rest are listed as suspects.
// A mesh that is no solid is not guarded: its cracks and doubled faces would hold up collapses that do no harm.
@compute @workgroup_size(THREADS)
fn screen(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = electedVertexOf(id, thread);
  if vertex == NONE || (flagsOf(vertex) & (DROPS | STRAYS)) != 0u || atomicLoad(&roundTallies.isUnsound) != 0u {
    return;
  }
  let region = regionOf(vertex);
  var search = searchOf(region, true);
  var isSuspect = !region.isPlain;
  while !isSuspect && search.index != NONE {
    let group = nextGroup(&search);
    isSuspect = search.steps >= MAX_STEPS;
    for (var i = 0u; i < 8u && group != NONE; i++) {
      let forms = formsOf(8u * group + i);
      isSuspect |= (forms.count > 0u) & mayHold(extentOf(forms.now), region, true);
      isSuspect |= (forms.count > 1u) & mayHold(extentOf(forms.next), region, true);
    }
  }
  if isSuspect {
    suspectVertices[atomicAdd(&roundTallies.suspects, 1u)] = vertex;
  }
}

struct Trial {
  // How many threads share the faces near one suspect. It divides 16.
  lanes: u32,
  // It tests the old faces of the suspects that were refused. One that crosses others already is let through
  // after all, and shows that the mesh is no solid.
  isAppeal: u32,
}

@group(0) @binding(23) var<uniform> trial: Trial;

// A face in a region, in one of its forms.
struct Nearby {
  face: u32,
  corners: mat3x3f,
}

// `slot` counts the forms of the faces, two to a face and so sixteen to a group. A lane starts at its number less `lanes`.
fn nextNearby(search: ptr<function, Search>, slot: ptr<function, u32>, vertex: u32) -> Nearby {
  loop {
    *slot += trial.lanes;
    if *slot % 16u < trial.lanes {
      let group = nextGroup(search);
      if group == NONE {
        break;
      }
      *slot = 16u * group + *slot % 16u;
    }
    let forms = formsOf(*slot / 2u);
    let isNext = *slot % 2u == 1u;
    var corners = forms.now;
    if isNext {
      corners = forms.next;
    }
    let counts = select(forms.count > 0u && forms.mover != vertex, forms.count > 1u && trial.isAppeal == 0u, isNext);
    let extent = extentOf(corners);
    if counts && mayHold(extent, (*search).region, false) && any(extent.lowNormal != vec3f()) {
      return Nearby(*slot / 2u, corners);
    }
  }
  return Nearby(NONE, mat3x3f());
}

// A sliver's plane is too unsure to clear the faces around it, so a doubt is waived in two cases. Neighbours that cross would
// each reach inside the other. And between two faces of a solid that face alike, there would be one that faces the other way.
fn verdictOn(face: mat3x3f, other: mat3x3f) -> u32 {
  let verdicts = verdictsOn(face, other);
  let areNeighbours = any(cornersAt(face, other[0]) | cornersAt(face, other[1]) | cornersAt(face, other[2]));
  let isWaived = (areNeighbours && verdicts.x == APART) || dot(normalOf(face), normalOf(other)) > ALIKE;
  return select(verdicts.y, APART, verdicts.y == IN_DOUBT && isWaived);
}

// Whether a face of the fan, with its tip at `apex`, gets a verdict of at least `enough` against another.
fn meetsAnother(vertex: u32, apex: u32, lane: u32, enough: u32) -> bool {
  var search = searchOf(regionOf(vertex), false);
  var slot = lane - trial.lanes;
  var worst = APART;
  while worst < enough {
    let other = nextNearby(&search, &slot, vertex);
    if other.face == NONE {
      break;
    }
    for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
      let edge = farEdgeOf(corner);
      if all(edge != vec2u(apex)) && corner / 3u != other.face {
        search.steps += 4u;
        worst = max(worst, verdictOn(cornersOf(vec3u(apex, edge)), other.corners));
      }
    }
  }
  return worst >= enough || (search.steps >= MAX_STEPS && trial.isAppeal == 0u);
}

// The threads share out the suspects, whose number only the GPU knows.
@compute @workgroup_size(THREADS)
fn guard(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let isAppeal = trial.isAppeal != 0u;
  for (var item = itemOf(id, thread); item < trial.lanes * atomicLoad(&roundTallies.suspects); item += slice.count) {
    let vertex = suspectVertices[item / trial.lanes];
    if ((flagsOf(vertex) & CROSSES) != 0u) != isAppeal {
      continue;
    }
    let apex = select(vertexStates[vertex].goal, vertex, isAppeal);
    if meetsAnother(vertex, apex, item % trial.lanes, select(IN_DOUBT, CROSSING, isAppeal)) {
      if isAppeal {
        atomicAnd(&vertexStates[vertex].flags, ~CROSSES);
        atomicStore(&roundTallies.isUnsound, 1u);
      } else {
        raiseFlags(vertex, CROSSES);
      }
    }
  }
}
