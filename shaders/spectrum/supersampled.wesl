// Reduces a supersampled frame to the size of the ordinary one, and takes their difference.

@group(0) @binding(0) var frame: texture_2d<f32>;
@group(0) @binding(1) var fine: texture_2d<f32>;
// The filter along one side, centred on a pixel of the frame.
@group(0) @binding(2) var<storage, read> taps: array<f32>;
@group(0) @binding(3) var reference: texture_storage_2d<rgba32float, write>;
@group(0) @binding(4) var difference: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= textureDimensions(frame))) {
    return;
  }
  let last = vec2i(textureDimensions(fine)) - 1;
  let factor = i32(textureDimensions(fine).x / textureDimensions(frame).x);
  let count = i32(arrayLength(&taps));
  let first = vec2i(id.xy) * factor - (count - factor) / 2;
  var sum = vec4f();
  for (var y = 0; y < count; y++) {
    for (var x = 0; x < count; x++) {
      sum += taps[x] * taps[y] * textureLoad(fine, clamp(first + vec2i(x, y), vec2i(), last), 0);
    }
  }
  textureStore(reference, id.xy, sum);
  textureStore(difference, id.xy, textureLoad(frame, id.xy, 0) - sum);
}
