// A photo's thumbnail. Each of its pixels is the mean of those that it covers.

@group(0) @binding(0) var photo: texture_2d<f32>;
@group(0) @binding(1) var thumbnail: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(thumbnail);
  if any(id.xy >= size) {
    return;
  }
  let zoom = vec2f(textureDimensions(photo)) / vec2f(size);
  let low = vec2f(id.xy) * zoom;
  let high = min(low + zoom, vec2f(textureDimensions(photo)));
  var sum = vec4f();
  for (var y = floor(low.y); y < high.y; y += 1.0) {
    for (var x = floor(low.x); x < high.x; x += 1.0) {
      let covered = min(vec2f(x, y) + 1.0, high) - max(vec2f(x, y), low);
      sum += covered.x * covered.y * textureLoad(photo, vec2i(vec2f(x, y)), 0);
    }
  }
  textureStore(thumbnail, id.xy, sum / (zoom.x * zoom.y));
}
