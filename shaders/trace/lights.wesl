// Draws one light for a point: from the sky, from a punctual light or from an emissive triangle.
import constants::MAX_LIGHTS;
import package::bvh::element::TRIANGLE;
import super::attributes::{Spot, baseColorAt, cornerVectors, dataAt, decoded, spotOn};
import super::color::luminance;
import super::coverage::coverageByAlpha;
import super::environment::{skyLight, towardsSky};
import super::random::{randomPair, randomUnit};
import super::tables::{EMISSIVE_SLOT, lookTable, placementTable};

const ENDLESS = 1e38;
// Of more punctual lights than this, a random choice of as many is weighed at each point.
const LIGHTS_WEIGHED = 16u;

struct PunctualLight {
  position: vec3f,
  isSun: u32,
  direction: vec3f,
  // The cosine to the axis times the scale, plus the offset, is the root of a spot's fade.
  coneScale: f32,
  intensity: vec3f,
  coneOffset: f32,
}

// The three chances sum to one.
struct Lights {
  skyChance: f32,
  punctualChance: f32,
  emissiveChance: f32,
  punctualCount: u32,
  emitterCount: u32,
}

struct PunctualLights {
  list: array<PunctualLight, MAX_LIGHTS>,
}

@group(3) @binding(4) var<uniform> sceneLights: Lights;
@group(3) @binding(5) var<uniform> punctualLights: PunctualLights;

struct LightSample {
  direction: vec3f,
  distance: f32,
  // Divided by the chance of this sample.
  light: vec3f,
  // Per steradian. Zero for a punctual light, which no path can hit.
  density: f32,
}

fn emissionAt(spot: Spot, look: u32) -> vec3f {
  var emission = lookTable[look].emissive;
  @if(EMISSIVE_TEXTURES) { emission *= decoded(dataAt(spot, look, EMISSIVE_SLOT)).rgb; }
  return emission;
}

// With which `sampleLight` takes a point of a triangle. `areaNormal` is twice the triangle's area long.
fn emitterDensity(instance: u32, areaNormal: vec3f, direction: vec3f, distance: f32) -> f32 {
  let placed = &placementTable[instance];
  let chance = sceneLights.emissiveChance * (*placed).emitterChance / f32((*placed).elementCount);
  return min(1e18, 2.0 * chance * distance * distance / max(abs(dot(areaNormal, direction)), 1e-30));
}

@if(EMITTERS)
fn sampleEmitter(position: vec3f, choice: vec2f, pair: vec2f) -> LightSample {
  var instance = 0u;
  for (var last = sceneLights.emitterCount - 1u; instance < last;) {
    let middle = (instance + last) / 2u;
    if placementTable[middle].emitterChanceSoFar > choice.x { last = middle; } else { instance = middle + 1u; }
  }
  let placed = &placementTable[instance];
  let element = min(u32(choice.y * f32((*placed).elementCount)), (*placed).elementCount - 1u);
  let spot = spotOn(instance, element, TRIANGLE, sqrt(pair.x) * vec2f(1.0 - pair.y, pair.y));
  let corners = cornerVectors((*placed).positions, spot);
  let toLight = vec4f(corners * spot.weights, 1.0) * (*placed).sceneFromEmitter - position;
  let edgeU = vec4f(corners[1] - corners[0], 0.0) * (*placed).sceneFromEmitter;
  let edgeV = vec4f(corners[2] - corners[0], 0.0) * (*placed).sceneFromEmitter;
  let distance = max(length(toLight), 1e-18);
  let density = max(1e-18, emitterDensity(instance, cross(edgeU, edgeV), toLight / distance, distance));
  var light = emissionAt(spot, (*placed).look) / density;
  @if(BVH_CUTOUTS) { light *= coverageByAlpha(baseColorAt(spot, (*placed).look).a, (*placed).look); }
  // The shadow ray stops short of the emitter itself.
  return LightSample(toLight / distance, 0.999 * distance, light, density);
}

// Chooses by the light that each would bring if nothing were in the way.
@if(PUNCTUAL_LIGHTS)
fn samplePunctual(position: vec3f) -> LightSample {
  let stride = (sceneLights.punctualCount + LIGHTS_WEIGHED - 1u) / LIGHTS_WEIGHED;
  var chosen = LightSample(vec3f(0.0, 1.0, 0.0), 0.0, vec3f(), 0.0);
  var total = 0.0;
  for (var index = u32(randomUnit() * f32(stride)); index < sceneLights.punctualCount; index += stride) {
    let source = punctualLights.list[index];
    var candidate = LightSample(-source.direction, ENDLESS, source.intensity, 0.0);
    if source.isSun == 0u {
      candidate.distance = max(distance(source.position, position), 1e-9);
      candidate.direction = (source.position - position) / candidate.distance;
      let fade = saturate(source.coneOffset - source.coneScale * dot(source.direction, candidate.direction));
      candidate.light *= fade * fade / (candidate.distance * candidate.distance);
    }
    let weight = luminance(candidate.light);
    total += weight;
    if randomUnit() * total < weight {
      chosen = candidate;
      chosen.light /= weight;
    }
  }
  chosen.light *= total * f32(stride) / sceneLights.punctualChance;
  return chosen;
}

fn sampleLight(position: vec3f) -> LightSample {
  let pair = randomPair();
  @if(EMITTERS || PUNCTUAL_LIGHTS) let choice = randomPair();
  @if(EMITTERS) if choice.x < sceneLights.emissiveChance {
    return sampleEmitter(position, choice / vec2f(sceneLights.emissiveChance, 1.0), pair);
  }
  @if(PUNCTUAL_LIGHTS) if choice.x < sceneLights.emissiveChance + sceneLights.punctualChance {
    return samplePunctual(position);
  }
  let direction = towardsSky(pair);
  let found = skyLight(direction);
  let density = max(1e-18, sceneLights.skyChance * found.density);
  return LightSample(direction, ENDLESS, select(vec3f(), found.radiance / density, density > 1e-18), density);
}

// The power heuristic: the share of a sample that was drawn with the first density and might have been with the other.
fn shareOf(density: f32, other: f32) -> f32 {
  let ratio = min(other / max(density, 1e-18), 1e15);
  return select(1.0 / (1.0 + ratio * ratio), 1.0, density == 0.0);
}
