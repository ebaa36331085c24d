// Copies one picture into the atlas, with a border of one texel that repeats its far side.
import package::raster::display::srgbFromLinear;

struct Entry {
  // Of the border.
  corner: vec2u,
  layer: u32,
  level: u32,
  // Reading such a texture decodes it, and the atlas keeps the bytes.
  srgb: u32,
}

@group(0) @binding(0) var<uniform> entry: Entry;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var atlas: texture_storage_2d_array<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(source, entry.level);
  if any(id.xy >= size + 2u) {
    return;
  }
  let texel = textureLoad(source, (id.xy + size - 1u) % size, entry.level);
  let stored = select(texel, vec4f(srgbFromLinear(texel.rgb), texel.a), entry.srgb != 0u);
  textureStore(atlas, entry.corner + id.xy, entry.layer, round(stored * 255.0) / 255.0);
}
