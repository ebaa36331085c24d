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
  // Of the splats alone. Negated once the pixel has stopped, which makes every later splat fail the same test.
  transmittance: f32,
  surfaceEntry: u32,
  @if(MESHES) nearZ: f32,
  @if(MESHES) farZ: f32,
  @if(MESHES) farShare: f32,
  @if(MESHES) nearTransmittance: f32,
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
  pixel.transmittance = select(-1.0, 1.0, isInside);
  @if(MESHES) {
    let backdrop = loadBackdrop(min(position, sizePx - 1u), lens);
    pixel.nearZ = backdrop.nearZ;
    pixel.farZ = backdrop.farZ;
    pixel.farShare = backdrop.farShare;
    pixel.nearTransmittance = 1.0;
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
    pixel.color += abs(pixel.transmittance) * pixel.layerTransmittance * color.rgb;
    pixel.layerTransmittance *= 1.0 - color.a;
    pixel.layer++;
    pixel.layerZ = loadLayer(position, pixel.layer).z;
  }
  return pixel;
}

// `color.w` is the splat's view depth.
fn blendOver(reached: Pixel, position: vec2u, strength: f32, color: vec4f, entry: u32) -> Pixel {
  @if(LAYERS) let before = passLayers(reached, position, color.w);
  @else let before = reached;
  var pixel = before;
  let alpha = select(0.0, min(strength, MAX_ALPHA), strength >= MIN_ALPHA);
  var weight = alpha * before.transmittance;
  let remaining = before.transmittance - weight;
  var goesOn = remaining >= MIN_TRANSMITTANCE;
  @if(MESHES) {
    let isNear = color.w < before.nearZ;
    goesOn = goesOn & (color.w < before.farZ);
    pixel.nearTransmittance -= select(0.0, weight, goesOn & isNear);
    weight *= select(before.farShare, 1.0, isNear);
  }
  @if(LAYERS) weight *= before.layerTransmittance;
  pixel.color += select(0.0, weight, goesOn) * color.rgb;
  pixel.transmittance = select(-abs(before.transmittance), remaining, goesOn);
  pixel.surfaceEntry = select(before.surfaceEntry, entry, before.transmittance > SURFACE_TRANSMITTANCE);
  @if(COUNTS) if goesOn && alpha > 0.0 {
    pixel.endEntry = entry + 1u;
    pixel.blended++;
  }
  return pixel;
}

// The pixel's colour over what lies behind its splats, and the view depth of that.
fn finishPixel(blended: Pixel, position: vec2u, background: vec3f, lens: Lens) -> vec4f {
  @if(LAYERS) let pixel = passLayers(blended, position, FAR_AWAY);
  @else let pixel = blended;
  var behind = vec4f(abs(pixel.transmittance) * background, FAR_AWAY);
  @if(MESHES) {
    let backdrop = loadBackdrop(position, lens);
    let color = pixel.nearTransmittance * backdrop.nearColor + abs(pixel.transmittance) * backdrop.farColor;
    behind = vec4f(color, backdrop.nearZ);
  }
  @if(LAYERS) behind = vec4f(pixel.layerTransmittance * behind.rgb, behind.w);
  return behind + vec4f(pixel.color, 0.0);
}
