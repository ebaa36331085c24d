// In the blend's place: walks each tile's list as the blend does, and credits every splat with its weights, alpha times
// transmittance. `fold` then adds a finished view to the totals.
import package::gpu::dispatch::workgroupIndex;
import package::splats::footprint::{Footprint, Region, MIN_ALPHA, TILE_PX, colorOf, outlineOf};
import package::splats::opacity::strengthOf;

const THREADS = 64u;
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

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let list = id.y * weighing.region.size.x + id.x;
  let cornerPx = (weighing.region.first + id.xy) * TILE_PX;
  let start = listStarts[list];
  let end = listStarts[list + 1u];

  // A thread has 2 x 2 pixels, one in each lane. One that has stopped has no transmittance.
  let x = 2u * (thread % 8u) + vec4u(0u, 1u, 0u, 1u);
  let y = 2u * (thread / 8u) + vec4u(0u, 0u, 1u, 1u);
  var transmittance = vec4f((cornerPx.x + x < vec4u(weighing.sizePx.x)) & (cornerPx.y + y < vec4u(weighing.sizePx.y)));

  for (var first = start; first < end; first += THREADS) {
    let count = min(THREADS, end - first);
    var rank = 0u;
    if thread < count {
      rank = entryRanks[first + thread];
      let footprint = rankedFootprints[rank];
      let outline = outlineOf(footprint);
      let corner = vec2f(cornerPx) + 0.5 - outline.center;
      batchU[thread] = vec4f(outline.u, dot(outline.u, corner), colorOf(footprint).a);
      batchV[thread] = vec2f(outline.vy, outline.vy * corner.y);
    }
    workgroupBarrier();

    for (var i = 0u; i < count && any(transmittance > vec4f(0.0)); i++) {
      let u = batchU[i].x * vec4f(x) + batchU[i].y * vec4f(y) + batchU[i].z;
      let v = batchV[i].x * vec4f(y) + batchV[i].y;
      let opacity = batchU[i].w;
      let squares = u * u + v * v;
      var strength = opacity * exp2(-squares);
      if opacity > 1.0 {
        for (var lane = 0u; lane < 4u; lane++) {
          strength[lane] = strengthOf(opacity, squares[lane]);
        }
      }
      let alpha = select(vec4f(0.0), min(strength, vec4f(MAX_ALPHA)), strength >= vec4f(MIN_ALPHA));
      let goesOn = transmittance * (1.0 - alpha) >= vec4f(MIN_TRANSMITTANCE);
      let weights = select(vec4f(0.0), alpha * transmittance, goesOn);
      transmittance = select(vec4f(0.0), transmittance - weights, goesOn);
      let largest = max(max(weights.x, weights.y), max(weights.z, weights.w));
      if largest > 0.0 {
        atomicAdd(&batchSums[i], u32(round(dot(weights, vec4f(TILE_UNITS)))));
        atomicMax(&batchPeaks[i], bitcast<u32>(largest));
      }
    }
    if any(transmittance > vec4f(0.0)) {
      atomicStore(&openUntil, first + THREADS);
    }
    let isOpen = workgroupUniformLoad(&openUntil) == first + THREADS;

    let largest = atomicExchange(&batchPeaks[thread], 0u);
    if largest != 0u {
      let slot = slotFromRank[rank];
      let total = f32(atomicExchange(&batchSums[thread], 0u)) / TILE_UNITS;
      atomicAdd(&viewSums[slot], u32(round(total * weighing.units)));
      atomicMax(&viewPeaks[slot], largest);
    }
    if !isOpen {
      break;
    }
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
