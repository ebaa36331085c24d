// Between the blend and the loss. `forward` gives the picture the exposure, colour and vignetting of its photo (see
// geometry/captures/corrections.ts), and pairs it with the photo. `backward` takes the loss's gradient back through that.
import constants::THREADS;
import package::splats::footprint::{Region, TILE_PX};
import super::pairs::{IGNORED, frame, inTile, indexOf, isInside, isPhotoClipped};
import super::parameters::isSound;

struct Shot {
  // The tiles that count towards the look's gradient.
  own: Region,
  // A row of the colour matrix for each channel, then the vignette's factors for `vignetteTerms`.
  look: mat4x4f,
  // Shows through where the photo, whose alpha is premultiplied, is transparent.
  background: vec3f,
  // The photo has this many pixels a side for each of the picture's.
  reduction: u32,
  // Scores are of the picture as it would be shown, and training takes it as it is.
  brightest: f32,
  // Training aims this much above white where the photo is burnt out, so that a darker exposure still shows white.
  headroom: f32,
}

@group(0) @binding(0) var<uniform> shot: Shot;
@group(0) @binding(1) var<storage, read> picture: array<vec4f>;
@group(0) @binding(2) var photo: texture_2d<f32>;
@group(0) @binding(3) var<storage, read_write> pairPlanes: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> pictureGradient: array<vec4f>;
// The look's gradient for each tile.
@group(0) @binding(5) var<storage, read_write> lookGradients: array<vec4f>;

var<workgroup> threadSums: array<mat4x4f, THREADS>;

// A corner of the picture is at a radius of 1.
fn vignetteTerms(at: vec2i) -> vec4f {
  let size = vec2f(frame.sizePx);
  let place = (2.0 * (vec2f(at) + vec2f(frame.region.first * TILE_PX) + 0.5) - size) / length(size);
  let square = dot(place, place);
  return vec4f(square, square * square, place);
}

// The splats' own colour, without the background, and how much of the pixel they cover.
fn splatsAt(at: vec2i) -> vec4f {
  let pixel = picture[indexOf(at, 0u)];
  return vec4f(pixel.rgb - pixel.w * shot.background, 1.0 - pixel.w);
}

@compute @workgroup_size(TILE_PX, TILE_PX)
fn forward(@builtin(global_invocation_id) id: vec3u) {
  let at = vec2i(id.xy);
  var isIgnored = !isInside(at);
  var texel = vec4f(0.0);
  for (var i = 0u; i < shot.reduction * shot.reduction && !isIgnored; i++) {
    let corner = (id.xy + frame.region.first * TILE_PX) * shot.reduction;
    let one = textureLoad(photo, corner + vec2u(i % shot.reduction, i / shot.reduction), 0);
    // Premultiplied white without alpha, which no photo can hold, is how undistort.wesl marks a masked pixel.
    isIgnored = one.r - one.a > 0.75;
    texel += one / f32(shot.reduction * shot.reduction);
  }
  let wanted = texel.rgb + (1.0 - texel.a) * shot.background;
  let splats = splatsAt(at);
  let developed = exp(dot(shot.look[3], vignetteTerms(at))) * (splats * shot.look).rgb + (1.0 - splats.w) * shot.background;
  for (var channel = 0u; channel < 3u; channel++) {
    let isClipped = isPhotoClipped(wanted[channel]);
    let brightest = select(shot.brightest, 1.0, isClipped);
    let value = developed[channel] - select(0.0, shot.headroom, isClipped);
    // NaN must get through, so that the step is refused.
    let shown = select(value, min(value, brightest), isSound(vec4f(value)));
    pairPlanes[indexOf(at, channel)] = select(vec2f(shown, wanted[channel]), IGNORED, isIgnored);
  }
}

@compute @workgroup_size(THREADS)
fn backward(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  var sums = mat4x4f();
  for (var i = thread; i < TILE_PX * TILE_PX; i += THREADS) {
    let at = vec2i(id.xy * TILE_PX) + inTile(i);
    let splats = splatsAt(at);
    let terms = vignetteTerms(at);
    let byDeveloped = pictureGradient[indexOf(at, 0u)].rgb;
    let byMixed = exp(dot(shot.look[3], terms)) * byDeveloped;
    let bySplats = shot.look * vec4f(byMixed, 0.0);
    let byTransmittance = dot(byDeveloped, shot.background) - bySplats.w;
    pictureGradient[indexOf(at, 0u)] = vec4f(bySplats.rgb, dot(bySplats.rgb, splats.rgb) + (1.0 - splats.w) * byTransmittance);
    sums += mat4x4f(byMixed.r * splats, byMixed.g * splats, byMixed.b * splats, dot(bySplats, splats) * terms);
  }
  threadSums[thread] = sums;
  workgroupBarrier();
  if thread < 4u {
    var sum = vec4f(0.0);
    for (var other = 0u; other < THREADS; other++) {
      sum += threadSums[other][thread];
    }
    let isOwn = all(id.xy + frame.region.first - shot.own.first < shot.own.size);
    lookGradients[4u * (id.y * frame.region.size.x + id.x) + thread] = select(vec4f(0.0), sum, isOwn);
  }
}
