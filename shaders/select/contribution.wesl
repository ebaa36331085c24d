// In the blend's place: walks each tile's list as the blend does, and credits every splat with its weights, alpha times
// transmittance. `fold` then adds a finished view to the totals.
//
// From afar, a tile lists many thousands of splats that each cover a pixel or two. So a thread has one pixel, and visits
// only those splats of a batch whose box holds it.
import package::gpu::bits::lowestBit;
import package::gpu::dispatch::workgroupIndex;
import package::splats::footprint::{Footprint, Region, MIN_ALPHA, TILE_PX, colorOf, outlineOf};
import package::splats::opacity::strengthOf;

const THREADS = 256u;
const WORDS = THREADS / 32u;
const FOLD_THREADS = 256u;
const MAX_ALPHA = 0.99;
const MIN_TRANSMITTANCE = 0.0001;
// Within a tile, whose 256 weights add up to at most 256.
const TILE_UNITS = 1048576.0;

struct Weighing {
  region: Region,
  sizePx: vec2u,
  // Of a weight of 1 in `viewSums`. There are no float atomics.
  units: f32,
}

struct Folding {
  count: u32,
  units: f32,
}

@group(0) @binding(0) var<uniform> weighing: Weighing;
@group(0) @binding(1) var<storage, read> listStarts: array<u32>;
@group(0) @binding(2) var<storage, read> entryRanks: array<u32>;
@group(0) @binding(3) var<storage, read> rankedFootprints: array<Footprint>;
@group(0) @binding(4) var<storage, read> slotFromRank: array<u32>;
@group(0) @binding(5) var<storage, read_write> viewSums: array<atomic<u32>>;
// The bits of floats, which order as those do.
@group(0) @binding(6) var<storage, read_write> viewPeaks: array<atomic<u32>>;
@group(0) @binding(7) var<uniform> folding: Folding;
@group(0) @binding(8) var<storage, read_write> sum: array<f32>;
@group(0) @binding(9) var<storage, read_write> peak: array<f32>;
@group(0) @binding(10) var<storage, read_write> views: array<u32>;

// As in the blend: ux, uy, u at the tile's corner and the opacity; then vy and v at the corner.
var<workgroup> batchU: array<vec4f, THREADS>;
var<workgroup> batchV: array<vec2f, THREADS>;
var<workgroup> batchSums: array<atomic<u32>, THREADS>;
var<workgroup> batchPeaks: array<atomic<u32>, THREADS>;
var<workgroup> openUntil: atomic<u32>;
// For each column of the tile, and then each row, a bit for every splat of the batch that may reach it.
var<workgroup> reaches: array<atomic<u32>, 2u * TILE_PX * WORDS>;

fn rankAt(entry: u32, end: u32) -> u32 {
  if entry < end {
    return entryRanks[entry];
  }
  return 0u;
}

fn load(footprint: Footprint, cornerPx: vec2u, i: u32) {
  let outline = outlineOf(footprint);
  let corner = vec2f(cornerPx) + 0.5 - outline.center;
  let opacity = colorOf(footprint).a;
  batchU[i] = vec4f(outline.u, dot(outline.u, corner), opacity);
  batchV[i] = vec2f(outline.vy, outline.vy * corner.y);

  // A core squeezes the falloff, so the outline holds that too.
  let halfSize = sqrt(max(0.0, outline.level)) / abs(outline.vy) * vec2f(length(vec2f(outline.u.y, outline.vy)) / abs(outline.u.x), 1.0);
  let low = vec2u(clamp(ceil(-corner - halfSize), vec2f(0.0), vec2f(f32(TILE_PX))));
  let high = vec2u(clamp(floor(halfSize - corner) + 1.0, vec2f(0.0), vec2f(f32(TILE_PX))));
  for (var axis = 0u; axis < 2u; axis++) {
    for (var line = low[axis]; line < high[axis]; line++) {
      atomicOr(&reaches[(axis * TILE_PX + line) * WORDS + i / 32u], 1u << (i % 32u));
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let list = id.y * weighing.region.size.x + id.x;
  let cornerPx = (weighing.region.first + id.xy) * TILE_PX;
  let start = listStarts[list];
  let end = listStarts[list + 1u];

  // A pixel that has stopped has no transmittance.
  let pixel = vec2u(thread % TILE_PX, thread / TILE_PX);
  var transmittance = f32(all(cornerPx + pixel < weighing.sizePx));

  // Each batch is fetched while the one before it is weighed, and its ranks a batch earlier still.
  var rank = rankAt(start + thread, end);
  var footprint = rankedFootprints[rank];
  var nextRank = rankAt(start + THREADS + thread, end);
  for (var first = start; first < end; first += THREADS) {
    if first + thread < end {
      load(footprint, cornerPx, thread);
    }
    let slot = slotFromRank[rank];
    rank = nextRank;
    footprint = rankedFootprints[rank];
    nextRank = rankAt(first + 2u * THREADS + thread, end);
    workgroupBarrier();

    var word = 0u;
    var bits = 0u;
    while transmittance > 0.0 {
      while bits == 0u && word < WORDS {
        bits = atomicLoad(&reaches[pixel.x * WORDS + word]) & atomicLoad(&reaches[(TILE_PX + pixel.y) * WORDS + word]);
        word++;
      }
      if bits == 0u {
        atomicStore(&openUntil, first + THREADS);
        break;
      }
      let i = 32u * (word - 1u) + lowestBit(bits);
      bits &= bits - 1u;
      let u = dot(batchU[i].xyz, vec3f(vec2f(pixel), 1.0));
      let v = batchV[i].x * f32(pixel.y) + batchV[i].y;
      let strength = strengthOf(batchU[i].w, u * u + v * v);
      if strength >= MIN_ALPHA {
        let weight = min(strength, MAX_ALPHA) * transmittance;
        transmittance -= weight;
        if transmittance < MIN_TRANSMITTANCE {
          transmittance = 0.0;
        } else {
          atomicAdd(&batchSums[i], u32(round(weight * TILE_UNITS)));
          if bitcast<u32>(weight) > atomicLoad(&batchPeaks[i]) {
            atomicMax(&batchPeaks[i], bitcast<u32>(weight));
          }
        }
      }
    }
    let isOpen = workgroupUniformLoad(&openUntil) == first + THREADS;

    let largest = atomicExchange(&batchPeaks[thread], 0u);
    if largest != 0u {
      let total = f32(atomicExchange(&batchSums[thread], 0u)) / TILE_UNITS;
      atomicAdd(&viewSums[slot], u32(round(total * weighing.units)));
      atomicMax(&viewPeaks[slot], largest);
    }
    if !isOpen {
      break;
    }
    // There are as many of these words as threads.
    atomicStore(&reaches[thread], 0u);
    workgroupBarrier();
  }
}

@compute @workgroup_size(FOLD_THREADS)
fn fold(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = workgroupIndex(id) * FOLD_THREADS + thread;
  if slot >= folding.count {
    return;
  }
  let largest = bitcast<f32>(atomicLoad(&viewPeaks[slot]));
  if largest > 0.0 {
    sum[slot] += f32(atomicLoad(&viewSums[slot])) / folding.units;
    peak[slot] = max(peak[slot], largest);
    views[slot]++;
  }
}
