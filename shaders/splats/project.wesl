// Stage 1: each stored splat becomes a footprint and a depth key, or is marked as unseen.
import package::gpu::dispatch::workgroupIndex;
import super::footprint::{Footprint, Region, TileSpan, MIN_ALPHA, TILE_PX, outlineLevel, packTiles};
import super::stored::{loadCenter, loadShape, shColor};

const WORKGROUP_SIZE = 128u;
const UNSEEN = 0xffffffffu;
// The trainers' low-pass filter, in square pixels.
const DILATION = 0.3;
// sqrt(log2(e) / 2): turns standard deviations into the footprint's powers of two.
const TO_BASE_TWO = 0.8493218003;
// Deviations are capped here, where a splat is flat across any picture, so that determinants stay finite.
const MAX_DEVIATION_PX = 1e8;

struct View {
  region: Region,
  focalPx: vec2f,
  sizePx: vec2f,
  near: f32,
  splatScale: f32,
}

// Consecutive splats of one stored page that go to one page of footprints.
struct Run {
  viewFromStored: mat4x4f,
  cameraPosition: vec3f,
  // No length grows by more than this between the two spaces.
  stretch: f32,
  count: u32,
  firstStored: u32,
  firstFootprint: u32,
  firstSlot: u32,
  shDegree: u32,
  shQuadsPerRow: u32,
  hasPalette: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> run: Run;
@group(0) @binding(2) var<storage, read_write> footprints: array<Footprint>;
@group(0) @binding(3) var<storage, read_write> depthKeys: array<u32>;

// Returns the depth key. Positive floats order like their bits.
fn project(i: u32) -> u32 {
  let index = run.firstStored + i;
  let stored = loadCenter(index);
  let inView = (run.viewFromStored * vec4f(stored.position, 1.0)).xyz;
  if !(inView.z > view.near) || stored.opacity < MIN_ALPHA {
    return UNSEEN;
  }
  let tangent = inView.xy / inView.z;
  let centerPx = view.focalPx * tangent + 0.5 * view.sizePx;
  let tangentLimit = 1.3 * 0.5 * view.sizePx / view.focalPx;
  let clamped = clamp(tangent, -tangentLimit, tangentLimit);
  let pxPerUnit = view.focalPx * (view.splatScale / inView.z);
  let regionLow = vec2f(view.region.first * TILE_PX) + 0.5;
  let regionHigh = min(vec2f((view.region.first + view.region.size) * TILE_PX), view.sizePx) - 0.5;

  // Most splats are out of view, and a sphere around the largest axis shows that without reading their shape.
  let boundPx = 3.34 * (pxPerUnit * sqrt(1.0 + clamped * clamped) * (run.stretch * stored.largestScale) + sqrt(DILATION));
  if any(centerPx + boundPx < regionLow) || any(centerPx - boundPx > regionHigh) {
    return UNSEEN;
  }

  // The covariance is T T' + DILATION I, where T holds the half axes as they project; `across` and `down` are its rows.
  let shape = loadShape(index, stored.largestScale);
  let rows = transpose(mat3x3f(run.viewFromStored[0].xyz, run.viewFromStored[1].xyz, run.viewFromStored[2].xyz));
  let cap = vec3f(MAX_DEVIATION_PX);
  let across = clamp((pxPerUnit.x * (rows[0] - clamped.x * rows[2])) * shape.axes, -cap, cap);
  let down = clamp((pxPerUnit.y * (rows[1] - clamped.y * rows[2])) * shape.axes, -cap, cap);
  let variance = vec2f(dot(across, across), dot(down, down)) + DILATION;
  let covariance = dot(across, down);
  let area = cross(across, down);
  let det = dot(area, area) + DILATION * (variance.x + variance.y - DILATION);

  // The trainers' square of three deviations, in whole tiles, cut down to the box around the visible ellipse.
  let halfGap = 0.5 * (variance.x - variance.y);
  let largestVariance = 0.5 * (variance.x + variance.y) + sqrt(max(0.1, halfGap * halfGap + covariance * covariance));
  let radiusPx = ceil(3.0 * sqrt(largestVariance));
  let reachPx = sqrt(variance * outlineLevel(stored.opacity)) / TO_BASE_TWO;
  let firstPx = max(ceil(centerPx - reachPx - 0.5) + 0.5, regionLow);
  let lastPx = min(floor(centerPx + reachPx - 0.5) + 0.5, regionHigh);
  let firstTile = floor(max(firstPx, centerPx - radiusPx) / f32(TILE_PX));
  let lastTile = floor(min(lastPx, centerPx + radiusPx) / f32(TILE_PX));
  if !(all(firstPx <= lastPx) && all(firstTile <= lastTile)) {
    return UNSEEN;
  }

  var color = shape.baseColor;
  if run.shDegree > 0u {
    let row = select(index, shape.paletteRow, run.hasPalette != 0u);
    color += shColor(row * run.shQuadsPerRow, run.shDegree, normalize(stored.position - run.cameraPosition));
  }
  color = clamp(color, vec3f(0.0), vec3f(65504.0));

  let vy = TO_BASE_TWO * inverseSqrt(variance.y);
  let u = vy * inverseSqrt(det) * vec2f(variance.y, -covariance);
  let span = TileSpan(vec2u(firstTile) - view.region.first, vec2u(lastTile) - view.region.first);
  footprints[run.firstFootprint + i] = Footprint(
    vec4f(centerPx, u),
    vec4u(bitcast<u32>(vy), pack2x16float(color.rg), pack2x16float(vec2f(color.b, stored.opacity)), packTiles(span)),
  );
  return bitcast<u32>(inView.z);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if i < run.count {
    depthKeys[run.firstSlot + i] = project(i);
  }
}
