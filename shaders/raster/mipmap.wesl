// Halves a picture. Through sRGB views, the sampler averages light and not its encoding.

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn vertexMain(@builtin(vertex_index) corner: u32) -> Varyings {
  let uv = vec2f(f32(corner & 1u) * 2.0, f32(corner & 2u));
  return Varyings(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment
fn fragmentMain(in: Varyings) -> @location(0) vec4f {
  return textureSampleLevel(larger, bilinear, in.uv, 0.0);
}
