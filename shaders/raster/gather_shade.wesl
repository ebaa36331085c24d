// Estimates, at half resolution, the share of light that reaches each surface and the ground. Every texel of a 4 x 4
// block takes other taps, and `smooth_shade.wesl` averages the block.
import super::finishing::{
  drawnDepthAt, finishing, groundAt, groundReach, pointAt, samplePx, shadeOut, storedPerPixel
};
import super::lighting::diffuseLight;
import super::panorama::PI;
import super::punctual::incidentAt;
import super::shadows::{KEY_MAP, LIFT_TEXELS, UNDERSIDE_MAP, depthInMap, lightPassed, placeInMap, shadowMaps};
import super::view::{inPanorama, pixelRay, towardsEye, unitOrZero, view};

const GOLDEN_ANGLE = 2.39996323;
const SLICES = 2u;
const STEPS = 5u;
const KEY_TAPS = 10u;
const GROUND_SLICES = 3u;
// What lies less than this sine above a surface's plane hides nothing. That keeps the facets of a curve from showing.
const LEAST_SINE = 0.1;
// An occluder counts in full up to this many radii away, and not at all at twice that.
const FULL_RADII = 1.2;
// What is seen through a hole keeps this share of its light, however far behind the rim it lies.
const THROUGH_HOLE = 0.3;
// A rim lies within this cosine of the way to the eye.
const RIM_COSINE = 0.7;
// Light that bounces between surfaces gives back this share of what is hidden.
const BOUNCED = 0.12;
const UP = vec3f(0.0, 1.0, 0.0);

// Two numbers from 0 to 1, each of which takes 16 even values over a block.
fn jitterOf(texel: vec2u) -> vec2f {
  let index = (texel.x & 3u) + 4u * (texel.y & 3u);
  return (vec2f(vec2u((index * 7u) & 15u, reverseBits(index) >> 28u)) + 0.5) / 16.0;
}

fn unitAt(angle: f32) -> vec2f {
  return vec2f(cos(angle), sin(angle));
}

// The change of stored depth over one step, on whichever side the surface runs on more evenly.
fn depthSlope(pixel: vec2i, along: vec2i, here: f32) -> f32 {
  let near = vec2f(drawnDepthAt(pixel + along, 0u), drawnDepthAt(pixel - along, 0u));
  let far = vec2f(drawnDepthAt(pixel + 2 * along, 0u), drawnDepthAt(pixel - 2 * along, 0u));
  let unevenness = select(abs(2.0 * near - far - here), vec2f(2.0), near == vec2f(0.0));
  if (min(unevenness.x, unevenness.y) >= 2.0) { return 0.0; }
  return select(here - near.y, near.x - here, unevenness.x < unevenness.y);
}

// The cosine-weighted sky between the direction of the eye and a horizon, in a slice whose normal leans by `lean`.
fn skyUpTo(horizon: f32, lean: f32) -> f32 {
  return cos(lean) - cos(2.0 * horizon - lean) + 2.0 * horizon * sin(lean);
}

// Ground-truth ambient occlusion (Jimenez et al. 2016): the horizons on both sides of a few slices through the eye.
fn openness(pixel: vec2i, point: vec3f, normal: vec3f, pixelSize: f32, jitter: vec2f) -> f32 {
  let toEye = towardsEye(point);
  let reach = FULL_RADII * finishing.radiusPx * pixelSize;
  var sums = vec2f(1e-6);
  var rims = 0u;
  for (var half = 0u; half < 2u * SLICES; half++) {
    let onScreen = unitAt(PI * (f32(half) + jitter.x) / f32(SLICES));
    let inWorld = view.eyeFromView * vec3f(onScreen, 0.0);
    let aside = normalize(inWorld - toEye * dot(inWorld, toEye));
    let projected = vec2f(dot(normal, aside), max(dot(normal, toEye), 1e-4));
    let lean = atan2(projected.x, projected.y);
    let flatCosine = -sin(lean);
    var cosine = flatCosine;
    for (var i = 0u; i < STEPS; i++) {
      let share = (f32(i) + jitter.y) / f32(STEPS);
      let other = pixel + vec2i(round(onScreen * mix(1.5, finishing.radiusPx, share * share)));
      let stored = drawnDepthAt(other, 0u);
      if (stored == 0.0) { continue; }
      let offset = (pointAt(samplePx(other, 0u), stored) - point) / reach;
      let direction = unitOrZero(offset);
      if (dot(direction, normal) < LEAST_SINE) { continue; }
      cosine = max(cosine, mix(flatCosine, dot(direction, toEye), saturate(2.0 - length(offset))));
      if (dot(direction, toEye) > RIM_COSINE) { rims |= 1u << half; }
    }
    sums += length(projected) * vec2f(skyUpTo(acos(clamp(cosine, -1.0, 1.0)), lean), skyUpTo(lean + PI / 2.0, lean));
  }
  return min(saturate(sums.x / sums.y), select(1.0, THROUGH_HOLE, countOneBits(rims) == 2u * SLICES));
}

// How far towards the key light its map shows a surface, beside a place. It is 0 unless that is above the place's own plane.
fn blockerHeight(place: vec4f, normal: vec3f, aside: vec2f) -> f32 {
  let stored = depthInMap(KEY_MAP, place.xy + aside);
  let offset = shadowMaps.list[KEY_MAP].eyeFromMap * vec3f(aside, stored - place.z);
  return select(0.0, max(dot(offset, finishing.toKey), 0.0), stored > 0.0 && dot(offset, normal) > 0.0);
}

// Percentage-closer soft shadows (Fernando 2005): the mean height of the blockers gives the width of the penumbra.
fn keyPassed(point: vec3f, normal: vec3f, jitter: vec2f) -> f32 {
  let map = shadowMaps.list[KEY_MAP];
  let place = placeInMap(KEY_MAP, point + LIFT_TEXELS * map.texelSize * normal);
  let side = dot(map.eyeFromMap[0], unitOrZero(map.eyeFromMap[0]));
  let spread = finishing.keySpread / side;
  let least = LIFT_TEXELS * map.texelSize / side;
  let widest = max(least, spread * (1.0 - place.z) * dot(map.eyeFromMap[2], finishing.toKey));
  var heights = vec2f(0.0);
  for (var tap = 0u; tap < KEY_TAPS; tap++) {
    let radius = widest * (f32(tap) + jitter.y - 0.5) / f32(KEY_TAPS);
    let height = blockerHeight(place, normal, select(radius, 0.0, tap == 0u) * unitAt(GOLDEN_ANGLE * f32(tap) + 2.0 * PI * jitter.x));
    if (height > 0.0 && (tap == 0u || height * spread + least >= radius)) { heights += vec2f(height, 1.0); }
  }
  if (heights.y == 0.0) { return 1.0; }
  let penumbra = max(least, spread * heights.x / heights.y);
  var passed = 0.0;
  for (var tap = 0u; tap < KEY_TAPS; tap++) {
    let radius = penumbra * sqrt((f32(tap) + jitter.y) / f32(KEY_TAPS));
    passed += f32(blockerHeight(place, normal, radius * unitAt(GOLDEN_ANGLE * f32(tap) + 2.0 * PI * jitter.x)) == 0.0);
  }
  return passed / f32(KEY_TAPS);
}

// A bit for each of 24 rings of the sky that lie below this elevation. Each ring gives level ground the same light.
fn ringsBelow(height: f32, away: f32) -> u32 {
  let sine = unitOrZero(vec3f(away, height, 0.0)).y;
  return (1u << u32(24.0 * sine * sine + 0.5)) - 1u;
}

// The share of the sky that the ground sees. The map has only the meshes' underside, so they are given a thickness.
fn groundOpenness(point: vec3f, jitter: vec2f) -> f32 {
  let eyeFromMap = shadowMaps.list[UNDERSIDE_MAP].eyeFromMap;
  let place = placeInMap(UNDERSIDE_MAP, point);
  let side = dot(eyeFromMap[0], unitOrZero(eyeFromMap[0]));
  let thickness = 0.3 * max(side, finishing.sceneHeight);
  var hidden = 0u;
  for (var slice = 0u; slice < GROUND_SLICES; slice++) {
    let along = unitAt(2.0 * PI * (f32(slice) + jitter.x) / f32(GROUND_SLICES)) / side;
    var rings = 0u;
    for (var i = 0u; i < 2u * STEPS; i++) {
      let share = (f32(i) + jitter.y) / f32(2u * STEPS);
      let away = 0.7 * groundReach() * share * share;
      let stored = depthInMap(UNDERSIDE_MAP, place.xy + away * along);
      if (stored == 0.0) { continue; }
      let bottom = max(0.0, eyeFromMap[2].y * (stored - place.z));
      rings |= ringsBelow(min(bottom + thickness, finishing.sceneHeight), away) & ~ringsBelow(bottom, away);
    }
    hidden += countOneBits(rings);
  }
  return 1.0 - f32(hidden) / f32(24u * GROUND_SLICES);
}

fn mean(light: vec3f) -> f32 {
  return (light.r + light.g + light.b) / 3.0;
}

// The irradiance from the panorama that arrives at a point, and that which would arrive if nothing were in the way.
// Occlusion dims the key light too. That is more than is true, but keeps a crease plain to see on the lit side.
fn panoramaLight(point: vec3f, normal: vec3f, open: f32, hasShadow: bool, jitter: vec2f) -> vec2f {
  let whole = PI * mean(diffuseLight(inPanorama(normal)));
  var key = 0.0;
  if (hasShadow) { key = min(whole, finishing.keyIrradiance * saturate(dot(normal, finishing.toKey))); }
  var arriving = whole;
  if (key > 0.0) { arriving -= finishing.keyDepth * key * (1.0 - keyPassed(point, normal, jitter)); }
  return vec2f(open * arriving, whole);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= textureDimensions(shadeOut))) { return; }
  let pixel = 2 * vec2i(id.xy);
  let px = samplePx(pixel, 0u);
  let jitter = jitterOf(id.xy);
  let stored = drawnDepthAt(pixel, 0u);
  let isGround = stored == 0.0;
  var point: vec3f;
  var normal = UP;
  var slope = vec2f(0.0);
  var open = 1.0;
  var strength = 1.0 - BOUNCED;
  if (isGround) {
    let ground = groundAt(px);
    if (ground.remoteness >= 1.0) {
      textureStore(shadeOut, id.xy, vec4f(1.0, 0.0, 0.0, 0.0));
      return;
    }
    point = ground.inEye;
    open = groundOpenness(point, jitter);
    strength *= 1.0 - smoothstep(0.0, 1.0, ground.remoteness);
  } else {
    point = pointAt(px, stored);
    slope = vec2f(depthSlope(pixel, vec2i(1, 0), stored), depthSlope(pixel, vec2i(0, 1), stored)) / storedPerPixel(stored);
    // The surface's two tangents, in pixel widths. Unlike differences of points, they lose no precision far from the eye.
    let sight = pixelRay(px).direction;
    let acrossX = view.eyeFromView[0] * (view.lens.focalPx.y / view.lens.focalPx.x) - slope.x * sight;
    normal = normalize(cross(view.eyeFromView[1] - slope.y * sight, acrossX));
    let pixelSize = (view.clipFromEye * vec4f(point, 1.0)).w / view.lens.focalPx.y;
    if (finishing.radiusPx > 0.0) { open = openness(pixel, point, normal, pixelSize, jitter); }
  }

  var light = panoramaLight(point, normal, open, isGround || finishing.hasShadows != 0u, jitter);
  // Surfaces have had their punctual lights, and the shadows of those, when they were drawn.
  for (var i = 0u; i < select(0u, view.lightCount, isGround); i++) {
    let incident = incidentAt(i, point);
    let direct = mean(incident.irradiance) * saturate(incident.toLight.y);
    light += direct * vec2f(lightPassed(i, point, UP, incident.toLight), 1.0);
  }
  let share = select(1.0, light.x / light.y, light.y > 0.0);
  textureStore(shadeOut, id.xy, vec4f(mix(1.0, share, strength), stored, slope));
}
