// The FFT's load callback: the windowed luminance of a crop, straight from the frame.
import constants::WIDTH;

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var<uniform> originPx: vec2u;
// The window along a row, then along a column.
@group(1) @binding(2) var<storage, read> weights: array<f32>;

const REC_709 = vec3f(0.2126, 0.7152, 0.0722);

fn load(offset: u32) -> vec2f {
  let pixel = vec2u(offset % WIDTH, offset / WIDTH);
  let luminance = dot(textureLoad(picture, originPx + pixel, 0).rgb, REC_709);
  return vec2f(luminance * weights[pixel.x] * weights[WIDTH + pixel.y], 0.0);
}
