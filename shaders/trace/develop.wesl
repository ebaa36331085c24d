// From the film to a picture. With DENOISE, light and caught shadow first go through an edge-avoiding à-trous filter
// that is guided by their own variance (Schied et al. 2017), so that it fades away as they converge.
import package::raster::display::{neutralToneMap, srgbFromLinear};
import super::color::luminance;
import super::film::{BLOCK_PIXELS, FilmPixel, filmBlocks, filmPage, filmPlace};

const NEUTRAL = 0u;
const FILMIC = 1u;
// Two values that differ by this many of their variances count for 1 / e.
const TOLERANCE = 4.0;
// Below this many paths, their spread says too little about the variance.
const FEW_PATHS = 8.0;
const LARGEST_HALF = 65000.0;

struct Print {
  background: vec3f,
  exposure: f32,
  samples: f32,
  toneMap: u32,
  transparent: u32,
  // Between the filter's taps, or the pixels of a preview.
  stepPx: i32,
}

@group(1) @binding(0) var<uniform> print: Print;
// Light without its albedo, then shadow.
@group(1) @binding(1) var signalIn: texture_2d<f32>;
@group(1) @binding(2) var signalOut: texture_storage_2d<rgba16float, write>;
// Of the light's brightness, and of the shadow.
@group(1) @binding(3) var varianceIn: texture_2d<f32>;
@group(1) @binding(4) var varianceOut: texture_storage_2d<rg32float, write>;
// The normal; the distance; and the shares of the pixel that have light and that can have shadow.
@group(1) @binding(5) var guideIn: texture_2d<u32>;
@group(1) @binding(6) var guideOut: texture_storage_2d<rgba32uint, write>;
@group(1) @binding(7) var picture: texture_storage_2d<rgba8unorm, write>;
@group(1) @binding(8) var preview: texture_2d<f32>;
@group(1) @binding(9) var bilinear: sampler;

fn meanShadow(sums: FilmPixel) -> f32 {
  return sums.albedo.a / max(1.0, print.samples - sums.light.a);
}

@compute @workgroup_size(BLOCK_PIXELS)
fn separate(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let place = filmPlace(group, thread);
  if !place.inside {
    return;
  }
  let sums = filmPage[place.index];
  let counts = max(vec2f(sums.light.a, print.samples - sums.light.a), vec2f(1.0));
  let light = min(print.exposure * sums.light.rgb / max(sums.albedo.rgb, vec3f(1e-9)), vec3f(LARGEST_HALF));
  let shadow = meanShadow(sums);
  let squares = vec2f(min(print.exposure * print.exposure * sums.normal.a / counts.x, 1e12), shadow);
  let means = vec2f(luminance(sums.light.rgb) * print.exposure / max(luminance(sums.albedo.rgb), 1e-9), shadow);
  let variance = max(squares - saturate((counts - 1.0) / FEW_PATHS) * means * means, vec2f()) / counts;
  let normal = sums.normal.xyz / max(length(sums.normal.xyz), 1e-9);
  let lit = sums.light.a / print.samples;
  let distance = sums.distance.x / max(1.0, sums.distance.y);
  textureStore(signalOut, place.pixel, vec4f(light, shadow));
  textureStore(varianceOut, place.pixel, vec4f(variance, 0.0, 0.0));
  let guide = vec4u(pack4x8snorm(vec4f(normal, 0.0)), bitcast<u32>(distance), pack2x16unorm(vec2f(lit, 1.0 - lit)), 0u);
  textureStore(guideOut, place.pixel, guide);
}

@compute @workgroup_size(BLOCK_PIXELS)
fn smoothen(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let place = filmPlace(group, thread);
  if !place.inside {
    return;
  }
  let own = textureLoad(signalIn, place.pixel, 0);
  let ownVariance = textureLoad(varianceIn, place.pixel, 0).xy;
  let ownGuide = textureLoad(guideIn, place.pixel, 0);
  let ownDistance = bitcast<f32>(ownGuide.y);
  var sum = vec4f();
  var variance = vec2f();
  var total = vec2f();
  for (var tap = 0; tap < 9; tap++) {
    let offset = vec2i(tap % 3, tap / 3) - 1;
    let at = vec2i(place.pixel) + print.stepPx * offset;
    if any(vec2u(at) >= filmBlocks.sizePx) {
      continue;
    }
    let other = textureLoad(signalIn, at, 0);
    let otherVariance = textureLoad(varianceIn, at, 0).xy;
    let guide = textureLoad(guideIn, at, 0);
    let gap = vec2f(luminance(other.rgb - own.rgb), other.a - own.a);
    let turn = unpack4x8snorm(guide.x).xyz - unpack4x8snorm(ownGuide.x).xyz;
    let distance = bitcast<f32>(guide.y);
    let jump = (distance - ownDistance) / max(0.02 * sqrt(f32(print.stepPx)) * max(distance, ownDistance), 1e-30);
    let unlike = gap * gap / (TOLERANCE * (ownVariance + otherVariance) + 1e-9) + vec2f(16.0 * dot(turn, turn), 0.0);
    let bell = 1.0 / f32(1u << u32(abs(offset.x) + abs(offset.y)));
    let weight = bell * unpack2x16unorm(guide.z) * exp(-unlike - jump * jump) + select(0.0, 1e-6, tap == 4);
    sum += weight.xxxy * other;
    variance += weight * weight * otherVariance;
    total += weight;
  }
  textureStore(signalOut, place.pixel, sum / total.xxxy);
  textureStore(varianceOut, place.pixel, vec4f(variance / (total * total), 0.0, 0.0));
}

fn toneMapped(light: vec3f) -> vec3f {
  if print.toneMap == NEUTRAL {
    return neutralToneMap(light);
  }
  // Narkowicz's fit to the ACES curve.
  let x = min(0.6 * light, vec3f(1e3));
  return select(light, x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), print.toneMap == FILMIC);
}

// Lit, shown and background paths are mixed in display space, as the rasteriser mixes meshes and splats.
@compute @workgroup_size(BLOCK_PIXELS)
fn compose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let place = filmPlace(group, thread);
  if !place.inside {
    return;
  }
  let sums = filmPage[place.index];
  @if(DENOISE) let signal = textureLoad(signalIn, place.pixel, 0) * vec4f(sums.albedo.rgb, 1.0);
  @if(!DENOISE) let signal = vec4f(print.exposure * sums.light.rgb, meanShadow(sums));
  let lit = srgbFromLinear(toneMapped((signal.rgb + print.exposure * sums.glow) / max(1.0, sums.light.a)));
  let unshaded = pow(max(1.0 - signal.a, 1e-9), 1.0 / 2.2);
  let color = (lit * sums.light.a + unshaded * sums.shown.rgb) / print.samples;
  let clear = unshaded * (1.0 - (sums.light.a + sums.shown.a) / print.samples);
  var result = vec4f(color + clear * print.background, 1.0);
  if print.transparent != 0u {
    result = vec4f(color / max(1.0 - clear, 1e-6), 1.0 - clear);
  }
  textureStore(picture, place.pixel, round(saturate(result) * 255.0) / 255.0);
}

@compute @workgroup_size(BLOCK_PIXELS)
fn enlarge(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let place = filmPlace(group, thread);
  if place.inside {
    let uv = (vec2f(place.pixel) + 0.5) / (f32(print.stepPx) * vec2f(textureDimensions(preview)));
    textureStore(picture, place.pixel, round(textureSampleLevel(preview, bilinear, uv, 0.0) * 255.0) / 255.0);
  }
}
