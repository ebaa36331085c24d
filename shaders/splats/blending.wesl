// What the two kernels of stage 5 share: their bindings, a splat's strength at a pixel, and writing the results.
import package::frame::lens::{Lens, storedDepthOf};
import super::footprint::{Footprint, Region, TILE_PX};
import super::opacity::{beyondCore, coreShare};
import super::pixel::{MAX_ALPHA, Pixel, finishPixel, hasSurface};

// The ring view: where the ring lies, at two standard deviations, its half width, and the alphas on it and within it.
const RING_RADIUS = 1.6986436;
const RING_REACH_PX = 0.7;
const RING_ALPHA = 0.9;
const DISC_ALPHA = 0.03;

struct Blending {
  region: Region,
  lens: Lens,
  background: vec3f,
  // Of the first `splitTiles` in the order, those with more entries than this get a workgroup for each cell.
  longList: u32,
  sizePx: vec2u,
  splitTiles: u32,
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

fn tileOf(list: u32) -> vec2u {
  // Exact for 16 bits by 9, and much cheaper than an integer division.
  let row = u32((f32(list) + 0.5) / f32(blending.region.size.x));
  return blending.region.first + vec2u(list - row * blending.region.size.x, row);
}

// log2 of a splat's strength at its centre. With CORES it is that of the opacity, and a value above 0 is the core's share.
fn peakOf(opacity: f32) -> f32 {
  @if(CORES && !RINGS) return select(log2(opacity), coreShare(max(opacity, 1.0)), opacity > 1.0);
  @else return log2(opacity / MAX_ALPHA);
}

// How strongly a splat covers a point, in units of MAX_ALPHA. The falloff's u and v are functions of the point's offset
// from a corner: `splatU` has ux, uy, u at the corner and the peak, and `splatV` has vy and v at the corner.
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
  @elif(CORES) return exp2(min(splatU.w, 0.0) - beyondCore(u * u + v * v, max(splatU.w, 0.0))) / MAX_ALPHA;
  @else return exp2(fma(-u, u, fma(-v, v, splatU.w)));
}

fn closePixel(pixel: Pixel, position: vec2u) {
  if any(position >= blending.sizePx) {
    return;
  }
  let finished = finishPixel(pixel, position, blending.background, blending.lens);
  var z = finished.w;
  var slot = 0u;
  if hasSurface(pixel) {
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

@if(COUNTS)
fn countPixel(pixel: Pixel, tile: vec2u, start: u32, end: u32) {
  let tiles = (blending.sizePx + TILE_PX - 1u) / TILE_PX;
  let index = tile.y * tiles.x + tile.x;
  atomicStore(&tileCounts[index], end - start);
  atomicAdd(&tileCounts[tiles.x * tiles.y + index], max(pixel.endEntry, start) - start);
  atomicAdd(&tileCounts[2u * tiles.x * tiles.y + index], pixel.blended);
}
