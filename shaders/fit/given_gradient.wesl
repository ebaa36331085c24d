// Lays a whole picture's gradient out as the backward pass of blending reads it, for a loss other than the built-in one.
import package::splats::footprint::TILE_PX;
import super::tile::{canvas, pixelIndex};

// Red, green and blue, by rows.
@group(0) @binding(0) var<storage, read> given: array<f32>;
@group(0) @binding(1) var<storage, read> picture: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> pictureGradient: array<vec4f>;

@compute @workgroup_size(TILE_PX, TILE_PX)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let tile = canvas.region.first + id.xy;
  let at = tile * TILE_PX + thread.xy;
  let first = 3u * (at.y * canvas.sizePx.x + at.x);
  let gradient = select(vec3f(0.0), vec3f(given[first], given[first + 1u], given[first + 2u]), all(at < canvas.sizePx));
  let index = pixelIndex(tile, thread.xy);
  pictureGradient[index] = vec4f(gradient, dot(gradient, picture[index].rgb));
}
