// Tints each tile by one plane of the tile counts, from zero to the frame's largest.
import constants::RAMP_STOPS;
import package::splats::footprint::TILE_PX;

// The picture stays faintly visible, so that the tiles can be placed.
const TINT = 0.8;

struct HeatMap {
  ramp: array<vec4f, RAMP_STOPS>,
  firstCount: u32,
  tilesPerRow: u32,
}

@group(0) @binding(0) var<uniform> heatMap: HeatMap;
@group(0) @binding(1) var<storage, read> tileCounts: array<u32>;
@group(0) @binding(2) var<storage, read> largestCount: u32;
@group(0) @binding(3) var picture: texture_2d<f32>;
@group(0) @binding(4) var tinted: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(TILE_PX, TILE_PX)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(picture)) {
    return;
  }
  let count = tileCounts[heatMap.firstCount + tile.y * heatMap.tilesPerRow + tile.x];
  let along = f32(count) / f32(max(largestCount, 1u)) * f32(RAMP_STOPS - 1u);
  let stop = min(u32(along), RAMP_STOPS - 2u);
  let heat = mix(heatMap.ramp[stop].rgb, heatMap.ramp[stop + 1u].rgb, along - f32(stop));
  let color = textureLoad(picture, id.xy, 0).rgb;
  let gray = vec3f(dot(color, vec3f(0.3, 0.59, 0.11)));
  textureStore(tinted, id.xy, vec4f(select(mix(gray, heat, TINT), color, count == 0u), 1.0));
}
