// Plane sweep (Collins 1996): the depth at which a patch correlates best with the two partners that agree most, so that
// it may be hidden from the others. The patch faces the camera, and below the horizon it is also tried as level ground.
import package::stereo::rig::{cellCentre, inPartner, Partner, Rig};

const REACH = 2;
const PATCH_PIXELS = 25.0;
// A patch that varies less than this shows only noise.
const MIN_VARIANCE = 2e-6;
const MIN_CORRELATION = 0.6;
const MIN_DESCENT = 0.05;

@group(0) @binding(0) var<uniform> rig: Rig;
@group(0) @binding(1) var thumbnail: texture_2d<f32>;
@group(0) @binding(2) var partner0: texture_2d<f32>;
@group(0) @binding(3) var partner1: texture_2d<f32>;
@group(0) @binding(4) var partner2: texture_2d<f32>;
@group(0) @binding(5) var partner3: texture_2d<f32>;
@group(0) @binding(6) var bilinear: sampler;
// Zero where no depth was found.
@group(0) @binding(7) var<storage, read_write> nearnesses: array<f32>;

// Without its mean, and of length 1.
var<private> ownPatch: array<f32, 25>;

fn brightness(picture: texture_2d<f32>, place: vec2f) -> f32 {
  return dot(textureSampleLevel(picture, bilinear, place, 0.0).rgb, vec3f(0.299, 0.587, 0.114));
}

// `slant` is the share by which the nearness grows from one pixel to the next.
fn correlation(picture: texture_2d<f32>, partner: Partner, pixel: vec2f, nearness: f32, slant: vec2f) -> f32 {
  let there = inPartner(partner, pixel, nearness);
  let scale = 1.0 / (there.z * vec2f(textureDimensions(picture)));
  let middle = there.xy * scale;
  if partner.rows == 0u || there.z <= 0.0 || any(middle != saturate(middle)) {
    return -1.0;
  }
  let byX = partner.x + partner.shift * nearness * slant.x;
  let byY = partner.y + partner.shift * nearness * slant.y;
  let across = (byX.xy - there.xy * byX.z / there.z) * scale;
  let down = (byY.xy - there.xy * byY.z / there.z) * scale;
  let level = brightness(picture, middle);
  var sums = vec3f();
  for (var i = 0; i < 25; i++) {
    let value = brightness(picture, middle + across * f32(i % 5 - REACH) + down * f32(i / 5 - REACH)) - level;
    sums += value * vec3f(1.0, value, ownPatch[i]);
  }
  return sums.z * inverseSqrt(max(sums.y - sums.x * sums.x / PATCH_PIXELS, PATCH_PIXELS * MIN_VARIANCE));
}

fn agreement(pixel: vec2f, nearness: f32, slant: vec2f) -> f32 {
  let a = correlation(partner0, rig.partners[0], pixel, nearness, slant);
  let b = correlation(partner1, rig.partners[1], pixel, nearness, slant);
  let c = correlation(partner2, rig.partners[2], pixel, nearness, slant);
  let d = correlation(partner3, rig.partners[3], pixel, nearness, slant);
  return 0.5 * max(max(a + b, c + d), max(a, b) + max(c, d));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= rig.cells) {
    return;
  }
  let pixel = cellCentre(id.xy);
  var mean = 0.0;
  for (var i = 0; i < 25; i++) {
    let place = pixel + vec2f(vec2i(i % 5, i / 5) - REACH);
    ownPatch[i] = brightness(thumbnail, place / vec2f(textureDimensions(thumbnail)));
    mean += ownPatch[i] / PATCH_PIXELS;
  }
  var squares = 0.0;
  for (var i = 0; i < 25; i++) {
    squares += (ownPatch[i] - mean) * (ownPatch[i] - mean);
  }
  if squares < PATCH_PIXELS * MIN_VARIANCE || textureLoad(thumbnail, vec2i(pixel), 0).a < 0.9 {
    return;
  }
  for (var i = 0; i < 25; i++) {
    ownPatch[i] = (ownPatch[i] - mean) * inverseSqrt(squares);
  }

  var best = MIN_CORRELATION;
  var found = 0.0;
  let descent = dot(rig.descent, vec3f(pixel, 1.0));
  for (var tilt = 0.0; tilt <= f32(descent > MIN_DESCENT); tilt += 1.0) {
    let slant = tilt * rig.descent.xy / max(descent, MIN_DESCENT);
    // The agreements at three planes in a row. A parabola through a peak gives its place between them.
    var three = vec3f(2.0);
    for (var plane = 0u; plane < rig.planes; plane++) {
      three = vec3f(three.yz, agreement(pixel, rig.farthest + f32(plane) * rig.spacing, slant));
      if three.y > max(best, three.x) && three.y >= three.z {
        best = three.y;
        let offset = 0.5 * (three.x - three.z) / (three.x - 2.0 * three.y + three.z);
        found = rig.farthest + (f32(plane) - 1.0 + offset) * rig.spacing;
      }
    }
  }
  nearnesses[rig.firstCell + id.y * rig.cells.x + id.x] = found;
}
