// One direction of a Gaussian blur. A thread makes four neighbouring pixels, which share their loads.
import constants::MAX_TAPS;

struct Blur {
  // The corner and the layer of each rectangle.
  source: vec3i,
  destination: vec3i,
  size: vec2i,
  // (1, 0) or (0, 1).
  axis: vec2i,
  // With 2, every second pixel of the source is taken.
  stride: i32,
  radius: i32,
  // What each loaded pixel gives to the four.
  taps: array<vec4f, MAX_TAPS>,
}

@group(0) @binding(0) var<uniform> blur: Blur;
@group(0) @binding(1) var sharp: texture_2d_array<f32>;
@group(0) @binding(2) var written: texture_storage_2d_array<r32float, write>;

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = vec2i(id.xy) * (1 + 3 * blur.axis);
  if any(first >= blur.size) {
    return;
  }
  var sums = vec4f(0.0);
  for (var tap = 0; tap < 2 * blur.radius + 4; tap++) {
    let pixel = clamp(first + (tap - blur.radius) * blur.axis, vec2i(0), blur.size - 1);
    sums += blur.taps[tap] * textureLoad(sharp, blur.source.xy + blur.stride * pixel, blur.source.z, 0).x;
  }
  for (var i = 0; i < 4; i++) {
    let pixel = first + i * blur.axis;
    if all(pixel < blur.size) {
      textureStore(written, blur.destination.xy + pixel, blur.destination.z, vec4f(sums[i]));
    }
  }
}
