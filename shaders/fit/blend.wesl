// Blends a tile into floats, and leaves the checkpoints that the backward pass starts from.
import constants::{PIXELS, SEGMENT, SPLATS_PER_STEP};
import package::gpu::bits::lowestBit;
import package::splats::footprint::TILE_PX;
import super::tile::{
  CELLS, CELL_PX, Checkpoint, MAX_ALPHA, MIN_TRANSMITTANCE, TILE_PIXELS, canvas, checkpointBefore, entryRanks, falloffAt,
  firstTransmittance, listStarts, pixelIndex, rankedFootprints, seenFromTile, tileOfList
};

// A thread has PIXELS pixels of one row of a cell. A batch has a splat for each thread, and divides SEGMENT.
const THREADS = TILE_PIXELS / PIXELS;
const WORDS = THREADS / 32u;
// A transparent splat after the batch, which fills out a step.
const BLANK = THREADS;

@group(0) @binding(0) var<uniform> drawingStamp: u32;
@group(0) @binding(1) var<storage, read> tileOrder: array<u32>;
// Colour with the background, and transmittance.
@group(0) @binding(2) var<storage, read_write> picture: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> checkpoints: array<Checkpoint>;

var<workgroup> batchU: array<vec4f, THREADS + 1u>;
var<workgroup> batchV: array<vec2f, THREADS + 1u>;
var<workgroup> batchColor: array<vec3f, THREADS + 1u>;
// For each cell, the splats of the batch that touch it. Batches use the two halves in turn.
var<workgroup> touching: array<atomic<u32>, 2u * CELLS * WORDS>;
var<workgroup> lastOpenBatch: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let list = tileOrder[id.y * canvas.region.size.x + id.x];
  let tile = tileOfList(list);
  let start = listStarts[list];
  let end = listStarts[list + 1u];
  let cell = thread * PIXELS / 16u;
  let inTile = vec2u(cell % 4u, cell / 4u) * CELL_PX + vec2u(thread * PIXELS % 4u, thread * PIXELS / 4u % 4u);
  var pixels: array<vec4f, PIXELS>;
  for (var p = 0u; p < PIXELS; p++) {
    pixels[p].w = firstTransmittance(tile, inTile + vec2u(p, 0u));
  }
  if thread == 0u {
    batchU[BLANK].w = -100.0;
  }

  var footprint = rankedFootprints[entryRanks[start + thread]];
  var rankAhead = entryRanks[start + THREADS + thread];
  var isOpen = true;
  for (var batch = 0u; start + batch * THREADS < end; batch++) {
    let first = start + batch * THREADS;
    if batch > 0u && batch * THREADS % SEGMENT == 0u {
      let number = checkpointBefore(first);
      for (var p = 0u; p < PIXELS; p++) {
        checkpoints[number].pixels[inTile.y * TILE_PX + inTile.x + p] = pixels[p];
      }
      if thread == 0u {
        checkpoints[number].list = list;
        checkpoints[number].entry = first;
        checkpoints[number].stamp = drawingStamp;
      }
    }
    let half = batch % 2u * CELLS * WORDS;
    if first + thread < end {
      let splat = seenFromTile(footprint, tile);
      batchU[thread] = splat.u;
      batchV[thread] = splat.v;
      batchColor[thread] = splat.color;
      for (var cells = splat.cells; cells != 0u; cells &= cells - 1u) {
        atomicOr(&touching[half + lowestBit(cells) * WORDS + thread / 32u], 1u << (thread % 32u));
      }
    }
    workgroupBarrier();
    footprint = rankedFootprints[rankAhead];
    rankAhead = entryRanks[first + 2u * THREADS + thread];
    if thread < CELLS * WORDS {
      atomicStore(&touching[CELLS * WORDS - half + thread], 0u);
    }

    for (var word = 0u; word < WORDS && isOpen; word++) {
      var left = atomicLoad(&touching[half + cell * WORDS + word]);
      while left != 0u {
        for (var step = 0u; step < SPLATS_PER_STEP; step++) {
          let i = select(BLANK, 32u * word + lowestBit(left), left != 0u);
          left &= left - 1u;
          for (var p = 0u; p < PIXELS; p++) {
            let before = pixels[p];
            let weight = min(falloffAt(batchU[i], batchV[i], vec2f(inTile + vec2u(p, 0u))).z, MAX_ALPHA) * before.w;
            let goesOn = before.w - weight >= MIN_TRANSMITTANCE;
            pixels[p] = vec4f(before.rgb + select(0.0, weight, goesOn) * batchColor[i], select(-abs(before.w), before.w - weight, goesOn));
          }
        }
      }
      isOpen = false;
      for (var p = 0u; p < PIXELS; p++) {
        isOpen |= pixels[p].w > 0.0;
      }
    }
    if isOpen {
      atomicStore(&lastOpenBatch, batch + 1u);
    }
    if workgroupUniformLoad(&lastOpenBatch) != batch + 1u {
      break;
    }
  }

  for (var p = 0u; p < PIXELS; p++) {
    let transmittance = abs(pixels[p].w);
    picture[pixelIndex(tile, inTile + vec2u(p, 0u))] = vec4f(pixels[p].rgb + transmittance * canvas.background, transmittance);
  }
}
