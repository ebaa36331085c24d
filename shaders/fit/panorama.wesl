// One face of a cube around a 360-degree photo. The photo's middle lies along +z, and its top along -y.
const PI = 3.14159265;

@group(0) @binding(0) var panorama: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var<uniform> panoramaFromView: mat4x4f;
@group(0) @binding(3) var face: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(face);
  if any(id.xy >= size) {
    return;
  }
  let ray = (panoramaFromView * vec4f(2.0 * (vec2f(id.xy) + 0.5) / vec2f(size) - 1.0, 1.0, 0.0)).xyz + 1e-7;
  let place = 0.5 + vec2f(0.5 * atan2(ray.x, ray.z), atan2(ray.y, length(ray.xz))) / PI;
  textureStore(face, id.xy, round(255.0 * textureSampleLevel(panorama, bilinear, place, 0.0)) / 255.0);
}
