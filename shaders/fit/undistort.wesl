// Resamples a photo as a pinhole camera would have taken it. Where each pixel comes from is interpolated in a grid.
// A pixel that the mask rules out becomes white without alpha, which a premultiplied photo cannot hold.
import constants::GRID_CELLS;

@group(0) @binding(0) var original: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
// Places in the original, from 0 to 1, for the corners of the cells by rows.
@group(0) @binding(2) var<storage, read> grid: array<vec2f>;
@group(0) @binding(3) var undistorted: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(4) var mask: texture_2d<f32>;
@group(0) @binding(5) var<uniform> hasMask: u32;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(undistorted);
  if any(id.xy >= size) {
    return;
  }
  let inGrid = (vec2f(id.xy) + 0.5) / vec2f(size) * f32(GRID_CELLS);
  let corner = u32(inGrid.y) * (GRID_CELLS + 1u) + u32(inGrid.x);
  let below = corner + GRID_CELLS + 1u;
  let share = fract(inGrid);
  let place = mix(mix(grid[corner], grid[corner + 1u], share.x), mix(grid[below], grid[below + 1u], share.x), share.y);
  let color = round(255.0 * textureSampleLevel(original, bilinear, place, 0.0)) / 255.0;
  let isMasked = hasMask != 0u && all(textureSampleLevel(mask, bilinear, place, 0.0).rgb < vec3f(0.5));
  textureStore(undistorted, id.xy, select(color, vec4f(1.0, 1.0, 1.0, 0.0), isMasked));
}
