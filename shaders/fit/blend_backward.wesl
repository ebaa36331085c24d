// The backward pass of blending. A workgroup of 32 walks one segment of a tile's list front to back, from the tile's
// start or from a checkpoint. A thread has one pixel in each of the tile's eight blocks of 8 x 4, so whole blocks are
// skipped together, and a splat's sums are folded across the threads once and added to memory once.
//
// With q = strength dL/dalpha at a pixel, a splat's screen gradient is three quads of sums over pixels:
//   q, q u, q v, |dL/dx| + |dL/dy|;   q u u, q u v, q v v, the blend weight;   dL/dcolour, q q.
// The last tells how much the picture would change without the splat.
import constants::{LANES, SEGMENT};
import package::gpu::dispatch::workgroupIndex;
import package::splats::footprint::TILE_PX;
import super::tile::{
  Checkpoint, MAX_ALPHA, MIN_TRANSMITTANCE, TileSplat, canvas, entryRanks, falloffAt, firstTransmittance, listStarts,
  pixelIndex, rankedFootprints, seenFromTile, tileOfList
};

@if(SUBGROUPS) enable subgroups;
@if(SUBGROUPS) diagnostic(off, subgroup_uniformity);

const THREADS = 32u;
const BLOCKS = 8u;
const TEAMS = THREADS / LANES;
// Without subgroups, this many splats' sums are folded through workgroup memory at a time.
const FOLDED = 4u;

struct Walk {
  stamp: u32,
  checkpointCount: u32,
  // Tiles per row of the mask, or 0 without one.
  maskWidth: u32,
}

@group(0) @binding(0) var<uniform> walk: Walk;
// dL/dcolour. In w is its dot product with the splats' colour, plus the transmittance times dL/dtransmittance.
@group(0) @binding(1) var<storage, read> pictureGradient: array<vec4f>;
@group(0) @binding(2) var<storage, read> checkpoints: array<Checkpoint>;
@group(0) @binding(3) var<storage, read> slotFromRank: array<u32>;
@group(0) @binding(4) var<storage, read> tileMask: array<u32>;
// Floats, twelve for each slot.
@group(0) @binding(5) var<storage, read_write> screenGradients: array<atomic<u32>>;

var<workgroup> batch: array<TileSplat, THREADS>;
var<workgroup> batchSlots: array<u32, THREADS>;
// Twelve floats for each team and splat.
var<workgroup> totals: array<f32, TEAMS * THREADS * 12u>;
@if(!SUBGROUPS) var<workgroup> partials: array<vec4f, FOLDED * 3u * (THREADS + 1u)>;

@if(SUBGROUPS)
fn fold(sums: mat3x4f, splat: u32, thread: u32) {
  // Each exchange halves the values that a thread holds, until it has one component of each quad.
  let isOdd = (thread & 1u) != 0u;
  let isUpper = (thread & 2u) != 0u;
  var mine: vec3f;
  for (var quad = 0u; quad < 3u; quad++) {
    let s = sums[quad];
    let pair = select(s.xz, s.yw, isOdd) + subgroupShuffleXor(select(s.yw, s.xz, isOdd), 1u);
    mine[quad] = select(pair.x, pair.y, isUpper) + subgroupShuffleXor(select(pair.y, pair.x, isUpper), 2u);
  }
  if LANES > 4u {
    mine += subgroupShuffleXor(mine, 4u);
  }
  if LANES > 8u {
    mine += subgroupShuffleXor(mine, 8u);
  }
  if LANES > 16u {
    mine += subgroupShuffleXor(mine, 16u);
  }
  let lane = thread % LANES;
  if lane < 4u {
    let first = (thread / LANES * THREADS + splat) * 12u + lane;
    totals[first] = mine.x;
    totals[first + 4u] = mine.y;
    totals[first + 8u] = mine.z;
  }
}

@if(!SUBGROUPS)
fn fold(sums: mat3x4f, splat: u32, thread: u32) {
  for (var quad = 0u; quad < 3u; quad++) {
    partials[(splat % FOLDED * 3u + quad) * (THREADS + 1u) + thread] = sums[quad];
  }
  if splat % FOLDED == FOLDED - 1u {
    workgroupBarrier();
    if thread < 3u * FOLDED {
      var sum = vec4f(0.0);
      for (var other = 0u; other < THREADS; other++) {
        sum += partials[thread * (THREADS + 1u) + other];
      }
      for (var i = 0u; i < 4u; i++) {
        totals[(splat + 1u - FOLDED) * 12u + 4u * thread + i] = sum[i];
      }
    }
    workgroupBarrier();
  }
}

// True for NaN too, which must reach the splat's gradient so that the whole of it is refused.
fn isSomething(value: f32) -> bool {
  return bitcast<u32>(value) << 1u != 0u;
}

// There are no float atomics. A thread takes the word's sum out, adds to it and puts it back; if another has put one there
// meanwhile, it carries that on. Under contention sums merge on the way, where compare-and-swap would admit one at a
// time. A thread's twelve exchanges are under way together, and neighbouring threads have neighbouring words.
fn addTotals(thread: u32) {
  var carried: array<f32, 12>;
  var words: array<u32, 12>;
  for (var i = 0u; i < 12u; i++) {
    let total = i * THREADS + thread;
    for (var team = 0u; team < TEAMS; team++) {
      carried[i] += totals[team * THREADS * 12u + total];
      totals[team * THREADS * 12u + total] = 0.0;
    }
    words[i] = batchSlots[total / 12u] * 12u + total % 12u;
  }
  var isCarrying = true;
  while isCarrying {
    var taken: array<u32, 12>;
    for (var i = 0u; i < 12u; i++) {
      taken[i] = 0u;
      if isSomething(carried[i]) {
        taken[i] = atomicExchange(&screenGradients[words[i]], 0u);
      }
    }
    for (var i = 0u; i < 12u; i++) {
      if isSomething(carried[i]) {
        carried[i] = bitcast<f32>(atomicExchange(&screenGradients[words[i]], bitcast<u32>(carried[i] + bitcast<f32>(taken[i]))));
      }
    }
    isCarrying = false;
    for (var i = 0u; i < 12u; i++) {
      isCarrying |= isSomething(carried[i]);
    }
  }
}

fn isMasked(tile: vec2u) -> bool {
  let index = tile.y * walk.maskWidth + tile.x;
  return walk.maskWidth != 0u && extractBits(tileMask[index / 4u], index % 4u * 8u, 8u) == 0u;
}

fn blockCorner(block: u32) -> vec2u {
  return vec2u(block % 2u * 8u, block / 2u * 4u);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  // The lists' first segments come first, then the checkpoints.
  let lists = canvas.region.size.x * canvas.region.size.y;
  let isResumed = workgroupIndex(id) >= lists;
  let number = workgroupIndex(id) - lists;
  if isResumed && (number >= walk.checkpointCount || checkpoints[number].stamp != walk.stamp) {
    return;
  }
  let list = select(workgroupIndex(id), checkpoints[number].list, isResumed);
  let start = select(listStarts[list], checkpoints[number].entry, isResumed);
  let end = min(listStarts[list + 1u], start + SEGMENT);
  let tile = tileOfList(list);
  if start >= end || isMasked(tile) {
    return;
  }

  let inBlock = vec2u(thread % 8u, thread / 8u);
  // In w, the gradient's dot product with all the colour that is still to be blended, the background included.
  var gradients: array<vec4f, BLOCKS>;
  var transmittances: array<f32, BLOCKS>;
  for (var block = 0u; block < BLOCKS; block++) {
    let inTile = blockCorner(block) + inBlock;
    gradients[block] = pictureGradient[pixelIndex(tile, inTile)];
    transmittances[block] = firstTransmittance(tile, inTile);
    if isResumed {
      let blended = checkpoints[number].pixels[inTile.y * TILE_PX + inTile.x];
      gradients[block].w -= dot(gradients[block].rgb, blended.rgb);
      transmittances[block] = blended.w;
    }
  }

  for (var first = start; first < end; first += THREADS) {
    // Blocks whose pixels have all stopped, as a pair of cells each.
    var openCells = 0xffffu;
    @if(SUBGROUPS) {
      openCells = 0u;
      for (var block = 0u; block < BLOCKS; block++) {
        openCells |= select(0u, 3u << (2u * block), transmittances[block] > 0.0);
      }
      openCells = subgroupOr(openCells);
    }
    let rank = entryRanks[min(first + thread, end - 1u)];
    var loaded = seenFromTile(rankedFootprints[rank], tile);
    loaded.cells = select(0u, loaded.cells, first + thread < end);
    batch[thread] = loaded;
    batchSlots[thread] = slotFromRank[rank];
    workgroupBarrier();

    for (var i = 0u; i < THREADS; i++) {
      let cells = batch[i].cells & openCells;
      @if(SUBGROUPS) if cells == 0u {
        continue;
      }
      let splat = batch[i];
      var sums = mat3x4f();
      for (var block = 0u; block < BLOCKS; block++) {
        if (cells & (3u << (2u * block))) != 0u {
          let falloff = falloffAt(splat.u, splat.v, vec2f(blockCorner(block) + inBlock));
          let before = transmittances[block];
          let alpha = min(falloff.z, MAX_ALPHA);
          let after = before - alpha * before;
          let goesOn = after >= MIN_TRANSMITTANCE;
          let weight = select(0.0, alpha * before, goesOn);
          let shade = dot(gradients[block].rgb, splat.color);
          transmittances[block] = select(-abs(before), after, goesOn);
          gradients[block].w -= weight * shade;
          // As in the trainers, the gradient passes the cap on alpha as if it were not there.
          let q = select(0.0, falloff.z, goesOn) * (before * shade - gradients[block].w / (1.0 - alpha));
          let moment = q * falloff.xy;
          sums[0] += vec4f(q, moment, abs(moment.x * splat.u.x) + abs(moment.x * splat.u.y + moment.y * splat.v.x));
          sums[1] += vec4f(moment.x * falloff.xy, moment.y * falloff.y, weight);
          sums[2] += vec4f(weight * gradients[block].rgb, q * q);
        }
      }
      fold(sums, i, thread);
    }
    workgroupBarrier();
    addTotals(thread);
    workgroupBarrier();
  }
}
