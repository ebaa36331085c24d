// The photo's brightness, enlarged to the size of the pyramid's first octave.

struct Enlargement {
  size: vec2u,
  layer: u32,
}

@group(0) @binding(0) var<uniform> enlargement: Enlargement;
@group(0) @binding(1) var photo: texture_2d<f32>;
@group(0) @binding(2) var written: texture_storage_2d_array<r32float, write>;

fn brightness(pixel: vec2i) -> f32 {
  let inside = clamp(pixel, vec2i(0), vec2i(textureDimensions(photo)) - 1);
  return dot(textureLoad(photo, inside, 0).rgb, vec3f(0.299, 0.587, 0.114));
}

// A sampler would round its weights to 8 bits, and its result too on some GPUs.
@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= enlargement.size) {
    return;
  }
  let place = (vec2f(id.xy) + 0.5) * vec2f(textureDimensions(photo)) / vec2f(enlargement.size) - 0.5;
  let corner = vec2i(floor(place));
  let share = place - floor(place);
  let upper = mix(brightness(corner), brightness(corner + vec2i(1, 0)), share.x);
  let lower = mix(brightness(corner + vec2i(0, 1)), brightness(corner + vec2i(1, 1)), share.x);
  textureStore(written, id.xy, enlargement.layer, vec4f(mix(upper, lower, share.y)));
}
