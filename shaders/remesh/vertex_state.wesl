// What finishing knows of each vertex, beside its position.
import super::solid::INDEX_BITS;

struct Home {
  // The index of its cell, and in the top byte its sheet.
  cellAndSheet: u32,
  // 0 where the surface is flat, and about 0.3 on a right-angled crease.
  sharpness: f32,
}

struct Mending {
  // The bits below, and in the upper bytes how often it has retreated.
  marks: atomic<u32>,
  // Its next move, in steps of the lattice: ten bits an axis.
  nextMove: u32,
}

// It is not well inside its cell, or it shares the cell with another.
const STRAY = 1u;
// One of its triangles crosses another.
const AT_FAULT = 2u;
// It was at fault in the round before.
const MOVED = 4u;
const ONE_RETREAT = 0x100u;

@group(0) @binding(27) var<storage, read_write> vertexHomes: array<Home>;
@group(0) @binding(28) var<storage, read_write> vertexMendings: array<Mending>;

fn cellOfVertex(vertex: u32) -> u32 {
  return vertexHomes[vertex].cellAndSheet & INDEX_BITS;
}

fn marksOf(vertex: u32) -> u32 {
  return atomicLoad(&vertexMendings[vertex].marks);
}

// Those of any of its vertices.
fn marksOfQuad(quad: vec4u) -> u32 {
  return marksOf(quad.x) | marksOf(quad.y) | marksOf(quad.z) | marksOf(quad.w);
}
