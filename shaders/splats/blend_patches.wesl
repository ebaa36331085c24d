// Stage 5: a workgroup blends one patch, a quarter of a tile, front to back. It has only as many threads as run in step on
// most GPUs, so its barriers are nearly free, and no patch waits for another. It queues the entries whose box meets its
// open pixels, fetches those a batch at a time, and blends the splats whose ellipse does too.
import package::gpu::dispatch::{divideRoundingUp, workgroupIndex};
import super::blending::{
  blending, closePixel, depthFromRank, entryRanks, listStarts, peakOf, rankedFootprints, strengthAt, tileOf, tileOrder
};
@if(COUNTS) import super::blending::countPixel;
import super::footprint::{TILE_PX, colorOf, outlineOf, touchesBox};
import super::opening::{PATCH_PX, THREADS, firstPixelOf, openBoxOf, openingOf};
import super::pixel::{MIN_TRANSMITTANCE, Pixel, blendOver, openPixel, paintOf};
import super::skim::{SKIMMED, fetchKeys, queuedEntry, skim};

const PIXELS = 2u;
const PATCHES_PER_TILE = 4u;
const CELLS_PER_TILE = 16u;
// Several splats a step let their loads overlap.
const SPLATS_PER_STEP = 4u;

// As `strengthAt` takes them, from the patch's corner.
var<workgroup> batchU: array<vec4f, THREADS>;
var<workgroup> batchV: array<vec2f, THREADS>;
// The bits of the paint, then the entry.
var<workgroup> batchPaint: array<vec4u, THREADS>;
@if(MESHES) var<workgroup> batchDepth: array<f32, THREADS>;
// A bit for each splat that is to be blended.
var<workgroup> batchVotes: atomic<u32>;
var<workgroup> nextOpening: atomic<u32>;
var<private> pixels: array<Pixel, PIXELS>;

// Each thread brings an entry. Lays out those that meet the opening, with transparent ones after them, and counts them.
fn fillBatch(entry: u32, isQueued: bool, opening: u32, firstPx: vec2u, thread: u32) -> u32 {
  let rank = entryRanks[entry];
  let footprint = rankedFootprints[rank];
  let outline = outlineOf(footprint);
  let corner = vec2f(firstPx) + 0.5 - outline.center;
  let open = openBoxOf(opening);
  let meets = isQueued & touchesBox(outline, corner + open.xy, corner + open.zw);
  atomicOr(&batchVotes, select(0u, 1u << thread, meets));
  let color = colorOf(footprint);
  workgroupBarrier();
  let votes = atomicLoad(&batchVotes);
  let before = countOneBits(votes & ((1u << thread) - 1u));
  let count = countOneBits(votes);
  let slot = select(count + thread - before, before, meets) % THREADS;
  batchU[slot] = vec4f(outline.u, dot(outline.u, corner), select(-100.0, peakOf(color.a), meets));
  batchV[slot] = vec2f(outline.vy, outline.vy * corner.y);
  batchPaint[slot] = vec4u(bitcast<vec3u>(paintOf(color.rgb, blending.background)), entry);
  @if(MESHES) { batchDepth[slot] = select(0.0, depthFromRank[rank], meets); }
  workgroupBarrier();
  atomicStore(&batchVotes, 0u);
  return count;
}

fn blendBatch(count: u32, thread: u32, position: vec2u) {
  let inPatch = vec2f(firstPixelOf(thread));
  let steps = divideRoundingUp(count, SPLATS_PER_STEP);
  for (var step = 0u; step < steps; step++) {
    // The remainder changes nothing, but spares a bounds check at each load.
    let first = step * SPLATS_PER_STEP % THREADS;
    for (var i = 0u; i < SPLATS_PER_STEP; i++) {
      let splatU = batchU[first + i];
      let splatV = batchV[first + i];
      let bits = batchPaint[first + i];
      @if(MESHES) let paint = vec4f(bitcast<vec3f>(bits.rgb), batchDepth[first + i]);
      @else let paint = vec4f(bitcast<vec3f>(bits.rgb), 0.0);
      for (var p = 0u; p < PIXELS; p++) {
        let strength = strengthAt(inPatch + vec2f(f32(p), 0.0), splatU, splatV);
        pixels[p] = blendOver(pixels[p], position + vec2u(p, 0u), strength, paint, bits.w);
      }
    }
  }
}

// Of the whole patch, from each thread's own bits.
fn findOpening(own: u32) -> u32 {
  let isOpen = max(pixels[0].transmittance, pixels[1].transmittance) >= MIN_TRANSMITTANCE;
  atomicOr(&nextOpening, select(0u, own, isOpen));
  let opening = workgroupUniformLoad(&nextOpening);
  atomicStore(&nextOpening, 0u);
  return opening;
}

fn blendList(start: u32, end: u32, firstPx: vec2u, thread: u32) {
  let position = firstPx + firstPixelOf(thread);
  let own = openingOf(position % TILE_PX);
  fetchKeys(start, thread);
  var opening = findOpening(own);
  var unskimmed = start;
  var queued = 0u;
  var taken = 0u;
  // A turn either skims or blends. The bound is never reached, but spares the counter that Chrome adds to endless loops.
  for (var turn = 0u; turn < 0x10000000u; turn++) {
    if opening == 0u {
      break;
    }
    if queued - taken < THREADS && unskimmed < end {
      queued = skim(unskimmed, end, queued, opening, thread);
      unskimmed += SKIMMED;
    } else {
      let count = min(queued - taken, THREADS);
      if count == 0u {
        break;
      }
      let entry = queuedEntry(taken + min(thread, count - 1u));
      taken += count;
      blendBatch(fillBatch(entry, thread < count, opening, firstPx, thread), thread, position);
      opening = findOpening(own);
    }
  }
}

// The first workgroups are for the cells of very long lists, which one workgroup a patch would finish too late.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let job = workgroupIndex(id);
  let cellJobs = CELLS_PER_TILE * blending.splitTiles;
  let isCell = job < cellJobs;
  let turn = select((job - cellJobs) / PATCHES_PER_TILE, job / CELLS_PER_TILE, isCell);
  if turn >= blending.region.size.x * blending.region.size.y {
    return;
  }
  let list = tileOrder[turn];
  let start = listStarts[list];
  let end = listStarts[list + 1u];
  if isCell != (turn < blending.splitTiles && end - start > blending.longList) {
    return;
  }
  let tile = tileOf(list);
  let firstPx = tile * TILE_PX + vec2u(job % 2u, job / 2u % 2u) * PATCH_PX;
  let position = firstPx + firstPixelOf(thread);
  // A cell's workgroup treats the rest of its patch as outside the picture.
  let isOwn = !isCell || thread / 8u == job / PATCHES_PER_TILE % 4u;
  for (var p = 0u; p < PIXELS; p++) {
    pixels[p] = openPixel(select(blending.sizePx, position + vec2u(p, 0u), isOwn), blending.sizePx, blending.lens);
  }
  if start < end {
    blendList(start, end, firstPx, thread);
  }
  if !isOwn {
    return;
  }
  for (var p = 0u; p < PIXELS; p++) {
    closePixel(pixels[p], position + vec2u(p, 0u));
    @if(COUNTS) countPixel(pixels[p], tile, start, end);
  }
}
