// Stage 5: a workgroup blends one tile's list front to back, a batch at a time. While it loads a batch it marks the
// cells in which each splat reaches a pixel that is still open, and a thread then visits only its own cell's splats.
import constants::{PIXELS_X, PIXELS_Y, SPLATS_PER_STEP};
import package::frame::lens::{Lens, storedDepthOf};
import package::gpu::bits::lowestBit;
import super::coverage::{CELLS, CELLS_PER_SIDE, CELL_PX, cellsReached, markStopped};
import super::footprint::{Footprint, Region, TILE_PX, colorOf, outlineOf};
import super::opacity::{beyondCore, coreShare};
import super::pixel::{Pixel, SURFACE_TRANSMITTANCE, blendOver, finishPixel, openPixel};

const PIXELS = PIXELS_X * PIXELS_Y;
const ALL_STOPPED = (1u << PIXELS) - 1u;
const THREADS = TILE_PX * TILE_PX / PIXELS;
const WORDS_PER_CELL = THREADS / 32u;
const MASK_WORDS = CELLS * WORDS_PER_CELL;

// After the 32 splats of each word of a mask comes a transparent one, which fills out a step.
const SLOTS_PER_WORD = 33u;
const SLOTS = SLOTS_PER_WORD * WORDS_PER_CELL;

// The ring view: where the ring lies, at two standard deviations, its half width, and the alphas on it and within it.
const RING_RADIUS = 1.6986436;
const RING_REACH_PX = 0.7;
const RING_ALPHA = 0.9;
const DISC_ALPHA = 0.03;

struct Blending {
  region: Region,
  lens: Lens,
  background: vec3f,
  isOrdered: u32,
  sizePx: vec2u,
}

@group(0) @binding(0) var<uniform> blending: Blending;
@group(0) @binding(1) var<storage, read> listStarts: array<u32>;
@group(0) @binding(2) var<storage, read> entryRanks: array<u32>;
@group(0) @binding(3) var<storage, read> rankedFootprints: array<Footprint>;
@group(0) @binding(4) var<storage, read> depthFromRank: array<f32>;
@group(0) @binding(5) var<storage, read> slotFromRank: array<u32>;
@group(0) @binding(6) var<storage, read_write> tileCounts: array<atomic<u32>>;
@group(0) @binding(7) var colorTarget: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(8) var depthTarget: texture_storage_2d<r32float, write>;
// One more than the slot of the pixel's surface splat, or 0.
@group(0) @binding(9) var slotTarget: texture_storage_2d<r32uint, write>;
@group(0) @binding(10) var<storage, read> tileOrder: array<u32>;

// The falloff's u and v as functions of the position in the tile: ux, uy, u at the corner and log2 of the opacity;
// then vy and v at the corner. With CORES, a value above 0 in that logarithm's place is the core's share.
var<workgroup> batchU: array<vec4f, SLOTS>;
var<workgroup> batchV: array<vec2f, SLOTS>;
var<workgroup> batchColor: array<vec4f, SLOTS>;
// Two sets, so that one can be cleared while the other is read.
var<workgroup> cellMasks: array<atomic<u32>, 2u * MASK_WORDS>;
// The end of the last batch after which some pixel was still open.
var<workgroup> openUntil: atomic<u32>;

fn offsetOf(p: u32) -> vec2u {
  return vec2u(p % PIXELS_X, p / PIXELS_X);
}

// How strongly a splat covers a point of the tile.
fn strengthAt(at: vec2f, splatU: vec4f, splatV: vec2f) -> f32 {
  let u = fma(splatU.x, at.x, fma(splatU.y, at.y, splatU.z));
  let v = fma(splatV.x, at.y, splatV.y);
  @if(RINGS) {
    let radius = length(vec2f(u, v));
    let slope = length(vec2f(u * splatU.x, u * splatU.y + v * splatV.x));
    let outsidePx = (radius - RING_RADIUS) * radius / max(slope, 1e-30);
    let ring = select(0.0, RING_ALPHA * (1.0 - abs(outsidePx) / RING_REACH_PX), radius > 0.5 * RING_RADIUS);
    return max(ring, select(0.0, DISC_ALPHA, radius < RING_RADIUS)) * exp2(splatU.w);
  }
  @elif(CORES) return exp2(min(splatU.w, 0.0) - beyondCore(u * u + v * v, max(splatU.w, 0.0)));
  @else return exp2(fma(-u, u, fma(-v, v, splatU.w)));
}

fn closePixel(pixel: Pixel, position: vec2u) {
  if any(position >= blending.sizePx) {
    return;
  }
  let finished = finishPixel(pixel, position, blending.background, blending.lens);
  var z = finished.w;
  var slot = 0u;
  if abs(pixel.transmittance) <= SURFACE_TRANSMITTANCE {
    let rank = entryRanks[pixel.surfaceEntry];
    if depthFromRank[rank] < z {
      z = depthFromRank[rank];
      slot = slotFromRank[rank] + 1u;
    }
  }
  // Left to itself, NVIDIA's conversion to bytes is not always to the nearest.
  textureStore(colorTarget, position, vec4f(round(255.0 * finished.rgb) / 255.0, 1.0));
  textureStore(depthTarget, position, vec4f(storedDepthOf(blending.lens, z)));
  textureStore(slotTarget, position, vec4u(slot));
}

fn loadIntoBatch(thread: u32, rank: u32, footprint: Footprint, cornerPx: vec2f, firstMask: u32) {
  let outline = outlineOf(footprint);
  let corner = cornerPx + 0.5 - outline.center;
  let cells = cellsReached(outline, corner);
  if cells == 0u {
    return;
  }
  let color = colorOf(footprint);
  let word = thread / 32u;
  @if(CORES) let peak = select(log2(color.a), coreShare(max(color.a, 1.0)), color.a > 1.0);
  @else let peak = log2(color.a);
  batchU[thread + word] = vec4f(outline.u, dot(outline.u, corner), peak);
  batchV[thread + word] = vec2f(outline.vy, outline.vy * corner.y);
  @if(MESHES) batchColor[thread + word] = vec4f(color.rgb, depthFromRank[rank]);
  @else batchColor[thread + word] = color;
  for (var left = cells; left != 0u; left &= left - 1u) {
    atomicOr(&cellMasks[firstMask + word * CELLS + lowestBit(left)], 1u << (thread % 32u));
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let turn = id.y * blending.region.size.x + id.x;
  let list = select(turn, tileOrder[turn], blending.isOrdered != 0u);
  let tile = blending.region.first + vec2u(list % blending.region.size.x, list / blending.region.size.x);
  let start = listStarts[list];
  let end = listStarts[list + 1u];

  // Cells go in Z order, so that those of a subgroup lie close together and have about as many splats.
  let zOrder = vec2u(thread / (THREADS / CELLS));
  let cellInTile = ((zOrder >> vec2u(0u, 1u)) & vec2u(1u)) | ((zOrder >> vec2u(1u, 2u)) & vec2u(2u));
  let cell = cellInTile.y * CELLS_PER_SIDE + cellInTile.x;
  let inCell = thread % (THREADS / CELLS);
  let inTile = cellInTile * CELL_PX
    + vec2u(inCell % (CELL_PX / PIXELS_X) * PIXELS_X, inCell / (CELL_PX / PIXELS_X) * PIXELS_Y);
  let position = tile * TILE_PX + inTile;
  var pixels: array<Pixel, PIXELS>;
  for (var p = 0u; p < PIXELS; p++) {
    pixels[p] = openPixel(position + offsetOf(p), blending.sizePx, blending.lens);
  }

  // Each batch is fetched while the one before is blended. Reads past the list's end are made but never used.
  var rank = entryRanks[start + thread];
  var footprint = rankedFootprints[rank];
  var nextRank = entryRanks[start + THREADS + thread];
  var firstMask = 0u;
  if thread < WORDS_PER_CELL {
    batchU[SLOTS_PER_WORD * thread + 32u].w = -100.0;
  }
  // A bit for each of this thread's pixels.
  var stopped = 0u;
  for (var first = start; first < end; first += THREADS) {
    if first + thread < end {
      loadIntoBatch(thread, rank, footprint, vec2f(tile * TILE_PX), firstMask);
    }
    workgroupBarrier();
    rank = nextRank;
    footprint = rankedFootprints[rank];
    nextRank = entryRanks[first + 2u * THREADS + thread];
    if thread < MASK_WORDS {
      atomicStore(&cellMasks[MASK_WORDS - firstMask + thread], 0u);
    }

    let stoppedBefore = stopped;
    for (var word = 0u; word < WORDS_PER_CELL && stopped != ALL_STOPPED; word++) {
      var pending = atomicLoad(&cellMasks[firstMask + word * CELLS + cell]);
      while pending != 0u {
        // Several splats a step let their loads overlap, which is what a very long list waits for.
        for (var step = 0u; step < SPLATS_PER_STEP; step++) {
          let i = SLOTS_PER_WORD * word + lowestBit(pending);
          pending &= pending - 1u;
          let splatU = batchU[i];
          let splatV = batchV[i];
          let color = batchColor[i];
          for (var p = 0u; p < PIXELS; p++) {
            let strength = strengthAt(vec2f(inTile + offsetOf(p)), splatU, splatV);
            pixels[p] = blendOver(pixels[p], position + offsetOf(p), strength, color, (first - word) + i);
          }
        }
      }
      for (var p = 0u; p < PIXELS; p++) {
        stopped |= select(0u, 1u << p, pixels[p].transmittance < 0.0);
      }
    }
    if stopped != stoppedBefore {
      for (var row = 0u; row < PIXELS_Y; row++) {
        markStopped(inTile + vec2u(0u, row), (stopped >> (row * PIXELS_X)) & ((1u << PIXELS_X) - 1u));
      }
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
  }
  @if(COUNTS) {
    let tiles = (blending.sizePx + TILE_PX - 1u) / TILE_PX;
    let index = tile.y * tiles.x + tile.x;
    var sums = vec2u(0u);
    for (var p = 0u; p < PIXELS; p++) {
      sums += vec2u(max(pixels[p].endEntry, start) - start, pixels[p].blended);
    }
    atomicStore(&tileCounts[index], end - start);
    atomicAdd(&tileCounts[tiles.x * tiles.y + index], sums.x);
    atomicAdd(&tileCounts[2u * tiles.x * tiles.y + index], sums.y);
  }
}
