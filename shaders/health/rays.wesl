// The rays of the health checks.
import package::bvh::box::largestOf;
import package::bvh::intersect::{hitTriangle, shearOf};
import package::bvh::ray::MISS;
import package::mesh::crossing::roundingOf;
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::pairs::{listPair, listingItemOf};
import super::search::{CUT_UP, DEGENERATE, FLIPPED, Search, cornersOf, kindOf, nextFace, searchAround};

struct WallProbe {
  // From the face's first corner.
  offset: vec3f,
  face: u32,
}

struct Walls {
  thickness: f32,
  // The first probes are the faces' middles, and the rest those of `pieces`.
  faceCount: u32,
}

@group(0) @binding(21) var<uniform> walls: Walls;
@group(0) @binding(22) var<storage, read> pieces: array<WallProbe>;
// By probe: the nearest face so far, plus one. Each tree improves on the one before.
@group(0) @binding(23) var<storage, read_write> farSides: array<u32>;
@group(0) @binding(24) var<storage, read> probedFaces: array<u32>;
@group(0) @binding(25) var<uniform> probeDirection: vec3f;

// The ray starts at `offset` from a corner, which is kept apart for the sake of its rounding.
fn searchAlong(face: u32, offset: vec3f, direction: vec3f, reach: f32) -> Search {
  let corners = cornersOf(face);
  let origin = corners[0] + offset;
  var search = searchAround(face, origin - roundingOf(corners), origin + roundingOf(corners));
  search.perDirection = 1.0 / select(direction, vec3f(1e-18), abs(direction) < vec3f(1e-18));
  search.reach = reach;
  return search;
}

fn distanceTo(corners: mat3x3f, start: vec3f, offset: vec3f, direction: vec3f) -> f32 {
  return hitTriangle(shearOf(direction), corners[0] - start - offset, corners[1] - start - offset, corners[2] - start - offset).t;
}

// Finds the first face that a ray inwards meets within the thickness.
@compute @workgroup_size(THREADS)
fn findFarSides(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let isPiece = item >= walls.faceCount;
  let piece = pieces[max(item, walls.faceCount) - walls.faceCount];
  let face = select(item, piece.face, isPiece);
  if !isPiece && (kindOf(face) & (DEGENERATE | CUT_UP)) != 0u {
    return;
  }
  let corners = cornersOf(face);
  let p = corners[1] - corners[0];
  let q = corners[2] - corners[0];
  let size = largestOf(max(abs(p), abs(q)));
  let offset = select((p + q) / 3.0, piece.offset, isPiece);
  let inwards = select(-1.0, 1.0, (kindOf(face) & FLIPPED) != 0u) * normalize(cross(p / size, q / size));
  var search = searchAlong(face, offset, inwards, walls.thickness);
  var nearest = farSides[item] - 1u;
  if nearest != NONE {
    search.reach = distanceTo(cornersOf(nearest), corners[0], offset, inwards);
  }
  loop {
    let other = nextFace(&search);
    if other.face == NONE {
      break;
    }
    let t = distanceTo(other.corners, corners[0], offset, inwards);
    let isNearer = t < search.reach || (t == search.reach && other.face < nearest);
    if other.face != face && t > roundingOf(corners) && isNearer {
      nearest = other.face;
      search.reach = t;
    }
  }
  farSides[item] = nearest + 1u;
}

// Lists, with its probe, each face that a ray from a face's first corner passes through.
@compute @workgroup_size(THREADS)
fn listHits(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let probe = listingItemOf(id, thread);
  if probe == NONE {
    return;
  }
  let start = cornersOf(probedFaces[probe])[0];
  var search = searchAlong(probedFaces[probe], vec3f(), probeDirection, 1e37);
  loop {
    let other = nextFace(&search);
    if other.face == NONE {
      break;
    }
    let t = distanceTo(other.corners, start, vec3f(), probeDirection);
    if t >= 0.0 && t < MISS {
      listPair(probe, other.face);
    }
  }
}
