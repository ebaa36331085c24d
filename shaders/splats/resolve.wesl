// A frame without splats: each pixel takes the mean of the meshes' samples, or the background.
import package::frame::lens::{FAR_AWAY, Lens, storedDepthOf};
import super::backdrop::loadBackdrop;

struct Resolving {
  lens: Lens,
  background: vec3f,
  firstPx: vec2u,
  sizePx: vec2u,
}

@group(0) @binding(0) var<uniform> resolving: Resolving;
@group(0) @binding(1) var colorTarget: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(2) var depthTarget: texture_storage_2d<r32float, write>;
@group(0) @binding(3) var slotTarget: texture_storage_2d<r32uint, write>;

// A workgroup is one tile.
@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let position = resolving.firstPx + id.xy;
  if any(position >= resolving.sizePx) {
    return;
  }
  var behind = vec4f(resolving.background, FAR_AWAY);
  @if(MESHES) {
    let backdrop = loadBackdrop(position, resolving.lens);
    behind = vec4f(backdrop.nearColor + backdrop.farColor, backdrop.nearZ);
  }
  // Rounded as the blend rounds.
  textureStore(colorTarget, position, vec4f(round(255.0 * behind.rgb) / 255.0, 1.0));
  textureStore(depthTarget, position, vec4f(storedDepthOf(resolving.lens, behind.w)));
  textureStore(slotTarget, position, vec4u(0u));
}
