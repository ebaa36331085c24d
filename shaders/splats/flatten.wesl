// From a splat's projected axes to its footprint: the low-pass filter, the tiles it may reach, and the falloff.
import super::footprint::{Footprint, Region, TileSpan, MIN_ALPHA, TILE_PX, outlineLevel, packTiles};

// sqrt(log2(e) / 2): turns standard deviations into the footprint's powers of two.
const TO_BASE_TWO = 0.8493218003;

// The covariance on screen is T T', where T holds the half axes as they project. `across` and `down` are its rows.
struct ScreenSplat {
  centerPx: vec2f,
  across: vec3f,
  down: vec3f,
  opacity: f32,
}

struct LowPass {
  // Added to both variances, in square pixels. Trainers use 0.3.
  dilation: f32,
  // Mip-Splatting's: the opacity falls as the filter widens a splat, so that it covers as much as before.
  keepsMass: u32,
}

struct Flattened {
  // Nothing else is set where this is false.
  isSeen: bool,
  centerAndU: vec4f,
  vy: f32,
  opacity: f32,
  tiles: u32,
}

// The centres of a region's first and last pixel.
fn pixelRangeOf(region: Region, sizePx: vec2f) -> vec4f {
  return vec4f(vec2f(region.first * TILE_PX) + 0.5, min(vec2f((region.first + region.size) * TILE_PX), sizePx) - 0.5);
}

fn flatten(splat: ScreenSplat, lowPass: LowPass, region: Region, sizePx: vec2f) -> Flattened {
  let centerPx = splat.centerPx;
  let variance = vec2f(dot(splat.across, splat.across), dot(splat.down, splat.down)) + lowPass.dilation;
  let covariance = dot(splat.across, splat.down);
  let area = cross(splat.across, splat.down);
  let det = dot(area, area) + lowPass.dilation * (variance.x + variance.y - lowPass.dilation);
  let opacity = splat.opacity * select(1.0, sqrt(dot(area, area) / det), lowPass.keepsMass != 0u);

  // The trainers' square of three deviations, in whole tiles, cut down to the box around the visible ellipse.
  let halfGap = 0.5 * (variance.x - variance.y);
  let largestVariance = 0.5 * (variance.x + variance.y) + sqrt(max(0.1, halfGap * halfGap + covariance * covariance));
  let radiusPx = ceil(3.0 * sqrt(largestVariance));
  let reachPx = sqrt(variance * outlineLevel(max(opacity, MIN_ALPHA))) / TO_BASE_TWO;
  let pixelRange = pixelRangeOf(region, sizePx);
  let firstPx = max(ceil(centerPx - reachPx - 0.5) + 0.5, pixelRange.xy);
  let lastPx = min(floor(centerPx + reachPx - 0.5) + 0.5, pixelRange.zw);
  let firstTile = floor(max(firstPx, centerPx - radiusPx) / f32(TILE_PX));
  let lastTile = floor(min(lastPx, centerPx + radiusPx) / f32(TILE_PX));
  if !(opacity >= MIN_ALPHA && all(firstPx <= lastPx) && all(firstTile <= lastTile)) {
    return Flattened();
  }

  let vy = TO_BASE_TWO * inverseSqrt(variance.y);
  let u = vy * inverseSqrt(det) * vec2f(variance.y, -covariance);
  let span = TileSpan(vec2u(firstTile) - region.first, vec2u(lastTile) - region.first);
  return Flattened(true, vec4f(centerPx, u), vy, opacity, packTiles(span));
}

fn footprintOf(flattened: Flattened, unclampedColor: vec3f) -> Footprint {
  let color = vec4f(clamp(unclampedColor, vec3f(0.0), vec3f(65504.0)), flattened.opacity);
  return Footprint(
    flattened.centerAndU,
    vec4u(bitcast<u32>(flattened.vy), pack2x16float(color.rg), pack2x16float(color.ba), flattened.tiles),
  );
}
