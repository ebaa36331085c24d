// What blending and its backward pass share. Both must round alike, so that they stop a pixel at the same splat.
import constants::SEGMENT;
import package::splats::footprint::{Footprint, Region, MIN_ALPHA, TILE_PX, colorOf, outlineOf, touchesSquare};

const TILE_PIXELS = TILE_PX * TILE_PX;
const CELL_PX = 4u;
const CELLS = 16u;
const MAX_ALPHA = 0.99;
const MIN_TRANSMITTANCE = 0.0001;

struct Canvas {
  region: Region,
  sizePx: vec2u,
  background: vec3f,
}

// With PLANES, a splat's plane (see plane.wesl) is blended in place of its colour.
struct PlanarFootprint {
  footprint: Footprint,
  plane: vec3f,
}

@group(1) @binding(0) var<uniform> canvas: Canvas;
@group(1) @binding(1) var<storage, read> listStarts: array<u32>;
@group(1) @binding(2) var<storage, read> entryRanks: array<u32>;
@if(!PLANES) @group(1) @binding(3) var<storage, read> rankedFootprints: array<Footprint>;
@if(PLANES) @group(1) @binding(3) var<storage, read> rankedFootprints: array<PlanarFootprint>;

// Blending leaves every pixel's colour and transmittance here after each SEGMENT entries of a list, so that the backward
// pass can take the segments side by side. The one before entry e is number e / SEGMENT, which no two lists share.
struct Checkpoint {
  list: u32,
  entry: u32,
  // The drawing that wrote it. Those of earlier drawings are never cleared.
  stamp: u32,
  pixels: array<vec4f, TILE_PIXELS>,
}

fn checkpointBefore(entry: u32) -> u32 {
  return entry / SEGMENT;
}

// A splat as one tile sees it: the falloff's u and v as functions of the place in the tile.
struct TileSplat {
  // ux, uy, u at the corner, and log2 of the opacity.
  u: vec4f,
  // vy, and v at the corner.
  v: vec2f,
  // A bit for each cell of 4 x 4 pixels that it touches, by rows.
  cells: u32,
  color: vec3f,
}

fn tileOfList(list: u32) -> vec2u {
  return canvas.region.first + vec2u(list % canvas.region.size.x, list / canvas.region.size.x);
}

@if(!PLANES)
fn seenFromTile(footprint: Footprint, tile: vec2u) -> TileSplat {
  return coloredInTile(footprint, tile);
}

@if(PLANES)
fn seenFromTile(planar: PlanarFootprint, tile: vec2u) -> TileSplat {
  var splat = coloredInTile(planar.footprint, tile);
  splat.color = planar.plane;
  return splat;
}

fn coloredInTile(footprint: Footprint, tile: vec2u) -> TileSplat {
  let outline = outlineOf(footprint);
  let color = colorOf(footprint);
  let cornerPx = vec2f(tile * TILE_PX);
  let offset = cornerPx + 0.5 - outline.center;
  var cells = 0u;
  for (var cell = 0u; cell < CELLS; cell++) {
    cells |= u32(touchesSquare(outline, cornerPx + vec2f(vec2u(cell % 4u, cell / 4u) * CELL_PX), f32(CELL_PX))) << cell;
  }
  return TileSplat(vec4f(outline.u, dot(outline.u, offset), log2(color.a)), outline.vy * vec2f(1.0, offset.y), cells, color.rgb);
}

// u, v, and the splat's strength, which is zero where it is too faint to count.
fn falloffAt(splatU: vec4f, splatV: vec2f, at: vec2f) -> vec3f {
  let u = fma(splatU.x, at.x, fma(splatU.y, at.y, splatU.z));
  let v = fma(splatV.x, at.y, splatV.y);
  let strength = exp2(fma(-u, u, fma(-v, v, splatU.w)));
  return vec3f(u, v, select(0.0, strength, strength >= MIN_ALPHA));
}

// A region's pictures hold whole tiles, by rows of pixels.
fn pixelIndex(tile: vec2u, inTile: vec2u) -> u32 {
  let inRegion = (tile - canvas.region.first) * TILE_PX + inTile;
  return inRegion.y * canvas.region.size.x * TILE_PX + inRegion.x;
}

// Transmittance is negated once a pixel has stopped, and those outside the picture start so.
fn firstTransmittance(tile: vec2u, inTile: vec2u) -> f32 {
  return select(-1.0, 1.0, all(tile * TILE_PX + inTile < canvas.sizePx));
}
