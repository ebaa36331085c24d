// Stage 5 on a software GPU, which pays for every thread at every barrier and for every pixel that a splat misses. A
// workgroup blends one tile's list front to back, a batch at a time. While it loads a batch it marks the cells in which
// each splat reaches a pixel that is still open, and a thread then visits only its own cell's splats.
import package::gpu::bits::lowestBit;
import super::blending::{
  blending, closePixel, depthFromRank, entryRanks, listStarts, peakOf, rankedFootprints, strengthAt, tileOf, tileOrder
};
@if(COUNTS) import super::blending::countPixel;
import super::coverage::{CELLS, CELLS_PER_SIDE, CELL_PX, cellsReached, markStopped};
import super::footprint::{TILE_PX, colorOf, outlineOf};
import super::pixel::{MIN_TRANSMITTANCE, Pixel, blendOver, openPixel, paintOf};

// A thread has 2 x 2.
const PIXELS = 4u;
const ALL_STOPPED = (1u << PIXELS) - 1u;
const THREADS = TILE_PX * TILE_PX / PIXELS;
const WORDS_PER_CELL = THREADS / 32u;
const MASK_WORDS = CELLS * WORDS_PER_CELL;

// As `strengthAt` takes them, from the tile's corner.
var<workgroup> batchU: array<vec4f, THREADS>;
var<workgroup> batchV: array<vec2f, THREADS>;
var<workgroup> batchPaint: array<vec4f, THREADS>;
// Two sets, so that one can be cleared while the other is read.
var<workgroup> cellMasks: array<atomic<u32>, 2u * MASK_WORDS>;
// The end of the last batch after which some pixel was still open.
var<workgroup> openUntil: atomic<u32>;

fn offsetOf(p: u32) -> vec2u {
  return vec2u(p % 2u, p / 2u);
}

fn loadIntoBatch(thread: u32, rank: u32, cornerPx: vec2f, firstMask: u32) {
  let footprint = rankedFootprints[rank];
  let outline = outlineOf(footprint);
  let corner = cornerPx + 0.5 - outline.center;
  let cells = cellsReached(outline, corner);
  if cells == 0u {
    return;
  }
  let color = colorOf(footprint);
  batchU[thread] = vec4f(outline.u, dot(outline.u, corner), peakOf(color.a));
  batchV[thread] = vec2f(outline.vy, outline.vy * corner.y);
  batchPaint[thread] = vec4f(paintOf(color.rgb, blending.background), 0.0);
  @if(MESHES) { batchPaint[thread].w = depthFromRank[rank]; }
  for (var left = cells; left != 0u; left &= left - 1u) {
    atomicOr(&cellMasks[firstMask + thread / 32u * CELLS + lowestBit(left)], 1u << (thread % 32u));
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let list = tileOrder[id.y * blending.region.size.x + id.x];
  let tile = tileOf(list);
  let start = listStarts[list];
  let end = listStarts[list + 1u];
  let cell = thread / 4u;
  let inTile = CELL_PX * vec2u(cell % CELLS_PER_SIDE, cell / CELLS_PER_SIDE) + 2u * offsetOf(thread % 4u);
  let position = tile * TILE_PX + inTile;
  var pixels: array<Pixel, PIXELS>;
  for (var p = 0u; p < PIXELS; p++) {
    pixels[p] = openPixel(position + offsetOf(p), blending.sizePx, blending.lens);
  }

  var firstMask = 0u;
  // A bit for each of this thread's pixels.
  var stopped = 0u;
  for (var first = start; first < end; first += THREADS) {
    if first + thread < end {
      loadIntoBatch(thread, entryRanks[first + thread], vec2f(tile * TILE_PX), firstMask);
    }
    workgroupBarrier();
    if thread < MASK_WORDS {
      atomicStore(&cellMasks[MASK_WORDS - firstMask + thread], 0u);
    }

    let stoppedBefore = stopped;
    for (var word = 0u; word < WORDS_PER_CELL && stopped != ALL_STOPPED; word++) {
      for (var left = atomicLoad(&cellMasks[firstMask + word * CELLS + cell]); left != 0u; left &= left - 1u) {
        let i = 32u * word + lowestBit(left);
        let splatU = batchU[i];
        let splatV = batchV[i];
        let paint = batchPaint[i];
        for (var p = 0u; p < PIXELS; p++) {
          let strength = strengthAt(vec2f(inTile + offsetOf(p)), splatU, splatV);
          pixels[p] = blendOver(pixels[p], position + offsetOf(p), strength, paint, first + i);
        }
      }
      for (var p = 0u; p < PIXELS; p++) {
        stopped |= select(0u, 1u << p, pixels[p].transmittance < MIN_TRANSMITTANCE);
      }
    }
    if stopped != stoppedBefore {
      markStopped(inTile, stopped & 3u);
      markStopped(inTile + vec2u(0u, 1u), stopped >> 2u);
    }
    if stopped != ALL_STOPPED {
      atomicStore(&openUntil, first + THREADS);
    }
    if workgroupUniformLoad(&openUntil) != first + THREADS {
      break;
    }
    firstMask = MASK_WORDS - firstMask;
  }

  for (var p = 0u; p < PIXELS; p++) {
    closePixel(pixels[p], position + offsetOf(p));
    @if(COUNTS) countPixel(pixels[p], tile, start, end);
  }
}
