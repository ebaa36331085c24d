// The crossing cells: those with corners both inside and outside. A cell is named by its lowest corner, and owns the
// three edges that leave it. They are numbered brick by brick.
import super::band::{brickOfCorner, unit};
import super::mask::{bitOf, hasBit, countBitsBelow};
import super::slice::NONE;

// See `cell-cases.ts`.
@group(0) @binding(20) var<uniform> cellCases: array<vec4u, 128>;
// For each brick: the mask of its crossing cells, and the number of the first.
@group(0) @binding(21) var<storage, read> cellMap: array<vec4u>;
@group(0) @binding(22) var<storage, read> cellList: array<vec2u>;

const FLIPPED = 256u;

struct Cell {
  corner: vec3i,
  // A bit for each inside corner, and FLIPPED.
  signs: u32,
  // A bit for each corner at which the surface stands off the source.
  thickened: u32,
}

fn packCell(cell: Cell) -> vec2u {
  let corner = vec3u(cell.corner);
  return vec2u(corner.x | (corner.y << 16u), corner.z | (cell.signs << 12u) | (cell.thickened << 24u));
}

fn unpackCell(words: vec2u) -> Cell {
  let corner = vec3u(words.x & 0xffffu, words.x >> 16u, words.y & 0xfffu);
  return Cell(vec3i(corner), (words.y >> 12u) & 0xfffu, words.y >> 24u);
}

fn loadCell(index: u32) -> Cell {
  return unpackCell(cellList[index]);
}

// NONE unless it is a crossing cell.
fn cellAt(corner: vec3i) -> u32 {
  let brick = brickOfCorner(corner);
  if brick == NONE {
    return NONE;
  }
  let entry = cellMap[brick];
  return select(NONE, entry.z + countBitsBelow(entry.xy, bitOf(corner)), hasBit(entry.xy, bitOf(corner)));
}

// Edges are numbered 4 axis + u + 2 v, where u and v are their offsets along the next two axes.
fn edgeStart(edge: u32) -> vec3i {
  let axis = edge >> 2u;
  return unit((axis + 1u) % 3u) * i32(edge & 1u) + unit((axis + 2u) % 3u) * i32((edge >> 1u) & 1u);
}

fn crosses(signs: u32, edge: u32) -> bool {
  let start = u32(dot(edgeStart(edge), vec3i(1, 2, 4)));
  return (((signs >> start) ^ (signs >> (start + (1u << (edge >> 2u))))) & 1u) != 0u;
}

fn caseOf(signs: u32) -> u32 {
  return cellCases[signs >> 2u][signs & 3u];
}

fn sheetOfEdge(signs: u32, edge: u32) -> u32 {
  return (caseOf(signs) >> (2u * edge)) & 3u;
}

fn sheetCount(signs: u32) -> u32 {
  return (caseOf(signs) >> 24u) & 7u;
}

// The face, as 2 axis + side, that one sheet crosses twice; 7 if there is none.
fn doubledFace(signs: u32) -> u32 {
  return caseOf(signs) >> 27u;
}
