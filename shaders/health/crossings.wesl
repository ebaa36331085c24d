// Marks the faces that are sure to cross another, and lists the pairs that are in doubt. A face's search ends with its first
// partner, so that a pile of faces in one place does not cost every pair. Faces first try those after them. In a second pass,
// the unmarked try the marked ones before them, whose searches ended early.
import package::mesh::crossing::{CROSSING, IN_DOUBT, highCornerOf, lowCornerOf, roundingOf, verdictsOn};
import package::remesh::slice::{THREADS, NONE};
import super::pairs::{listPair, listingItemOf};
import super::search::{DEGENERATE, cornersOf, kindOf, nextFace, searchAround};

// A bit for each face.
@group(0) @binding(21) var<storage, read_write> crossingBits: array<atomic<u32>>;
@group(0) @binding(22) var<uniform> looksBack: u32;

fn isMarked(face: u32) -> bool {
  return ((atomicLoad(&crossingBits[face / 32u]) >> (face % 32u)) & 1u) != 0u;
}

fn mark(face: u32) {
  atomicOr(&crossingBits[face / 32u], 1u << (face % 32u));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let face = listingItemOf(id, thread);
  if face == NONE || (kindOf(face) & DEGENERATE) != 0u || isMarked(face) {
    return;
  }
  let corners = cornersOf(face);
  let slack = 2.0 * roundingOf(corners);
  var search = searchAround(face, lowCornerOf(corners) - slack, highCornerOf(corners) + slack);
  search.faces = select(vec2u(face + 1u, search.faces.y), vec2u(search.faces.x, face), looksBack != 0u);
  loop {
    let other = nextFace(&search);
    if other.face == NONE {
      return;
    }
    if looksBack != 0u && !isMarked(other.face) {
      continue;
    }
    let verdict = verdictsOn(corners, other.corners).y;
    if verdict == IN_DOUBT {
      listPair(face, other.face);
    } else if verdict == CROSSING {
      mark(face);
      mark(other.face);
      return;
    }
  }
}
