// One pixel's part in the blend: splats over one another, between the layers of transparent mesh and the backdrop.
import package::frame::lens::{FAR_AWAY, Lens};
import super::backdrop::{loadBackdrop, loadLayer};
import super::footprint::MIN_ALPHA;

const MAX_ALPHA = 0.99;
const MIN_TRANSMITTANCE = 0.0001;
// A pixel's surface is the splat that takes its transmittance down to this.
const SURFACE_TRANSMITTANCE = 0.5;

struct Pixel {
  color: vec3f,
  // Of the splats alone. It goes on falling after the pixel has stopped, so every later splat fails the same test.
  transmittance: f32,
  surfaceEntry: u32,
  @if(MESHES) nearZ: f32,
  @if(MESHES) farZ: f32,
  @if(MESHES) farShare: f32,
  // What the splats that were blended let through to either layer of the backdrop.
  @if(MESHES) nearTransmittance: f32,
  @if(MESHES) farTransmittance: f32,
  // The first layer that is not yet in the colour, its view depth, and what those before it let through.
  @if(LAYERS) layer: u32,
  @if(LAYERS) layerZ: f32,
  @if(LAYERS) layerTransmittance: f32,
  @if(COUNTS) endEntry: u32,
  @if(COUNTS) blended: u32,
}

fn openPixel(position: vec2u, sizePx: vec2u, lens: Lens) -> Pixel {
  var pixel: Pixel;
  let isInside = all(position < sizePx);
  pixel.transmittance = f32(isInside);
  @if(MESHES) {
    let backdrop = loadBackdrop(min(position, sizePx - 1u), lens);
    pixel.nearZ = backdrop.nearZ;
    pixel.farZ = backdrop.farZ;
    pixel.farShare = backdrop.farShare;
    pixel.nearTransmittance = 1.0;
    pixel.farTransmittance = 1.0;
  }
  @if(LAYERS) {
    pixel.layerZ = select(FAR_AWAY, loadLayer(min(position, sizePx - 1u), 0u).z, isInside);
    pixel.layerTransmittance = 1.0;
  }
  return pixel;
}

@if(LAYERS)
fn passLayers(before: Pixel, position: vec2u, viewDepth: f32) -> Pixel {
  var pixel = before;
  while pixel.layerZ < viewDepth {
    let color = loadLayer(position, pixel.layer).color;
    pixel.color += pixel.farTransmittance * pixel.layerTransmittance * color.rgb;
    pixel.layerTransmittance *= 1.0 - color.a;
    pixel.layer++;
    pixel.layerZ = loadLayer(position, pixel.layer).z;
  }
  return pixel;
}

fn hasSurface(pixel: Pixel) -> bool {
  @if(MESHES) return pixel.farTransmittance <= SURFACE_TRANSMITTANCE;
  @else return pixel.transmittance <= SURFACE_TRANSMITTANCE;
}

// A splat's colour as `blendOver` takes it. Without meshes it counts from the background's, so that a pixel need not keep
// track of how much of that is left.
fn paintOf(color: vec3f, background: vec3f) -> vec3f {
  @if(MESHES) return MAX_ALPHA * color;
  @else return MAX_ALPHA * (color - background);
}

// `strength` is in units of MAX_ALPHA, which makes the limit free. `paint.w` is the splat's view depth.
fn blendOver(reached: Pixel, position: vec2u, strength: f32, paint: vec4f, entry: u32) -> Pixel {
  @if(LAYERS) let before = passLayers(reached, position, paint.w);
  @else let before = reached;
  var pixel = before;
  var weight = saturate(strength * step(MIN_ALPHA / MAX_ALPHA, strength)) * before.transmittance;
  pixel.transmittance = fma(-MAX_ALPHA, weight, before.transmittance);
  @if(MESHES) { pixel.transmittance = select(0.0, pixel.transmittance, paint.w < before.farZ); }
  weight *= step(MIN_TRANSMITTANCE, pixel.transmittance);
  @if(COUNTS) if weight > 0.0 {
    pixel.endEntry = entry + 1u;
    pixel.blended++;
  }
  @if(MESHES) {
    let isNear = paint.w < before.nearZ;
    pixel.farTransmittance = fma(-MAX_ALPHA, weight, before.farTransmittance);
    pixel.nearTransmittance = fma(-MAX_ALPHA, select(0.0, weight, isNear), before.nearTransmittance);
    weight *= select(before.farShare, 1.0, isNear);
  }
  @if(LAYERS) weight *= before.layerTransmittance;
  pixel.color += weight * paint.rgb;
  pixel.surfaceEntry = select(before.surfaceEntry, entry, before.transmittance > SURFACE_TRANSMITTANCE);
  return pixel;
}

// The pixel's colour over what lies behind its splats, and the view depth of that.
fn finishPixel(blended: Pixel, position: vec2u, background: vec3f, lens: Lens) -> vec4f {
  @if(LAYERS) let pixel = passLayers(blended, position, FAR_AWAY);
  @else let pixel = blended;
  var behind = vec4f(background, FAR_AWAY);
  @if(MESHES) {
    let backdrop = loadBackdrop(position, lens);
    let color = pixel.nearTransmittance * backdrop.nearColor + pixel.farTransmittance * backdrop.farColor;
    behind = vec4f(color, backdrop.nearZ);
  }
  @if(LAYERS) behind = vec4f(pixel.layerTransmittance * behind.rgb, behind.w);
  return behind + vec4f(pixel.color, 0.0);
}
