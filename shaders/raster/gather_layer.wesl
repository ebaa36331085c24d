// Resolves one peeled layer of see-through surfaces for the splat blend: its mean colour and its nearest view depth.
import package::frame::lens::{Lens, viewDepthOf};

struct Gathering {
  lens: Lens,
  @align(16) layer: u32,
}

@group(0) @binding(0) var<uniform> gathering: Gathering;
@group(0) @binding(1) var peeledColor: texture_multisampled_2d<f32>;
@group(0) @binding(2) var peeledDepth: texture_depth_multisampled_2d;
@group(0) @binding(3) var layers: texture_storage_2d_array<rg32uint, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= textureDimensions(layers))) { return; }
  var color = vec4f(0.0);
  var nearest = 0.0;
  for (var i = 0u; i < 4u; i++) {
    color += textureLoad(peeledColor, id.xy, i) / 4.0;
    nearest = max(nearest, textureLoad(peeledDepth, id.xy, i));
  }
  // A word of zeros ends a pixel's list, so the faintest layer keeps a trace of alpha.
  color.a = max(color.a, 1.0 / 255.0);
  let words = vec2u(pack4x8unorm(color), bitcast<u32>(viewDepthOf(gathering.lens, nearest)));
  textureStore(layers, id.xy, gathering.layer, vec4u(select(vec2u(0u), words, nearest > 0.0), 0u, 0u));
}
