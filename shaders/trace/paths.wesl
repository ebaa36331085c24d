// The path tracer: one thread follows all the paths of one pixel, and adds them to the film.
import package::bvh::queries::transmittance;
import package::bvh::ray::{RAY_DIFFUSE, RAY_GLOSSY, RAY_SHADOW, RAY_TRANSMISSION, rayOf};
import super::bsdf::{DIFFUSED, ENTERED, Scattering, TRANSMITTED, response, scatter};
import super::color::{brightest, luminance};
import super::coverage::{glassTint, passesGlass};
import super::film::{BLOCK_PIXELS, FilmPixel, albedoOf, filmPage, filmPlace};
import super::lights::{LightSample, sampleLight, shareOf};
import super::media::{Dive, fogAlong};
import super::random::{PI, onSphere, randomBits, randomPair, randomUnit, startBounce, startRandom};
import super::shot::{cameraRay, keptOf, tracedShot};
@if(SPARED_SPLATS) import super::shot::rayForSplats;
import super::tables::{lookTable, placementTable};
import super::vertex::{IN_FOG, IN_SKY, ON_PICTURE, Path, Vertex, nextVertex};

// From this vertex on, dim paths are ended at random and the others brightened.
const FIRST_ROULETTE = 3u;
const CATCHER_CANDIDATES = 8u;
const ISOTROPIC = 1.0 / (4.0 * PI);

struct Samples {
  first: u32,
  count: u32,
  pixelSidePx: f32,
}

@group(0) @binding(4) var<uniform> wantedSamples: Samples;

// The light to send a shadow ray to. For a catcher, one of several is chosen by what it would bring, so that the chance
// of that ray being stopped is the share of light that is lost (resampled importance sampling).
fn lightFor(vertex: Vertex) -> LightSample {
  @if(!CATCHERS) return sampleLight(vertex.position);
  @if(CATCHERS) {
    var chosen: LightSample;
    var total = 0.0;
    for (var left = select(1u, CATCHER_CANDIDATES, vertex.catchesShadows); left > 0u; left--) {
      let candidate = sampleLight(vertex.position);
      let cosine = select(1.0, max(0.0, candidate.direction.y), vertex.kind == IN_SKY);
      let weight = cosine * luminance(candidate.light);
      total += weight;
      if randomUnit() * total < weight {
        chosen = candidate;
      }
    }
    return chosen;
  }
}

// Splats already show the shadows that they cast on each other, so only meshes shade a catcher.
@if(SURFACES)
fn visibility(vertex: Vertex, light: LightSample, time: f32) -> vec3f {
  var ray = rayOf(vertex.position, light.direction, RAY_SHADOW);
  @if(GLASS) if dot(vertex.facet, light.direction) < 0.0 && vertex.bsdf.eta > 0.0 {
    return vec3f();
  }
  ray.tMax = light.distance;
  var pastSplats = 1.0;
  @if(SPARED_SPLATS) if !vertex.catchesShadows {
    let amongSplats = rayForSplats(ray);
    if amongSplats.tMin < amongSplats.tMax {
      pastSplats = transmittance(amongSplats);
    }
  }
  let kept = keptOf(ray);
  if kept.tMin >= kept.tMax {
    return vec3f(pastSplats);
  }
  ray.tMin = kept.tMin;
  ray.tMax = kept.tMax;
  ray.time = time;
  ray.seed = randomBits();
  ray.solidsOnly = vertex.catchesShadows;
  @if(SPARED_SPLATS) { ray.solidsOnly = true; }
  glassTint = vec3f(1.0);
  passesGlass = light.density == 0.0;
  var passed = pastSplats * transmittance(ray);
  passesGlass = false;
  @if(FOG) if passed > 0.0 {
    passed *= fogAlong(ray).passed;
  }
  return passed * glassTint;
}

fn responseAt(vertex: Vertex, toEye: vec3f, toLight: vec3f) -> vec4f {
  @if(FOG) if vertex.kind == IN_FOG {
    return ISOTROPIC * vec4f(vertex.color, 1.0);
  }
  return response(vertex.bsdf, toEye, toLight);
}

fn scatterAt(vertex: Vertex, toEye: vec3f) -> Scattering {
  @if(FOG) if vertex.kind == IN_FOG {
    return Scattering(onSphere(randomPair()), DIFFUSED, vertex.color, ISOTROPIC);
  }
  return scatter(vertex.bsdf, toEye);
}

// A reflection that a shading normal sends into the surface starts above it all the same, and so bounces once more.
fn continuePath(path: ptr<function, Path>, vertex: Vertex, next: Scattering) {
  let time = (*path).ray.time;
  (*path).ray = rayOf(vertex.position, next.direction, select(RAY_GLOSSY, RAY_DIFFUSE, next.lobe == DIFFUSED));
  (*path).ray.time = time;
  (*path).throughput *= next.weight;
  (*path).density = next.density;
  @if(GLASS) if next.lobe == TRANSMITTED && dot(next.direction, vertex.facet) < 0.0 {
    (*path).ray.origin = vertex.behind;
    (*path).ray.mask = RAY_TRANSMISSION;
    if vertex.bsdf.eta > 0.0 {
      (*path).absorption = select(vec3f(), lookTable[placementTable[vertex.instance].look].absorption, vertex.bsdf.eta >= 1.0);
    }
  }
  @if(SUBSURFACE) {
    (*path).dive.radius = 0.0;
    if next.lobe == ENTERED {
      let placed = &placementTable[vertex.instance];
      (*path).dive = Dive(vertex.color, lookTable[(*placed).look].subsurfaceRadius, (*placed).object, vertex.position, vertex.facet);
      (*path).ray.origin = vertex.behind;
      (*path).ray.direction = faceForward(next.direction, next.direction, vertex.facet);
    }
  }
}

fn limited(light: vec3f, limit: f32) -> vec3f {
  return light * min(1.0, limit / max(brightest(light), 1e-30));
}

// Adds what the camera sees first to the film. Returns what its light is later divided by, or zero if it is not lit.
fn recordFirst(index: u32, vertex: Vertex, shadow: f32) -> f32 {
  let sums = &filmPage[index];
  if vertex.t > 0.0 {
    (*sums).distance += vec2f(vertex.t, 1.0);
  }
  if vertex.kind == ON_PICTURE || (vertex.kind == IN_SKY && tracedShot.backdrop == 0u) {
    (*sums).shown += select(vec4f(), vec4f(vertex.color, 1.0), vertex.kind == ON_PICTURE);
    (*sums).albedo.a += shadow;
    return 0.0;
  }
  // A backdrop is its own albedo, which keeps it sharp under the ground's shadows.
  let albedo = albedoOf(select(vertex.color, vertex.emitted, vertex.kind == IN_SKY));
  (*sums).albedo += vec4f(albedo, 0.0);
  (*sums).glow += select(vertex.emitted, vec3f(), vertex.kind == IN_SKY);
  (*sums).normal += vec4f(vertex.bsdf.gloss.normal, 0.0);
  return luminance(albedo);
}

fn addPath(pixel: vec2u, index: u32) {
  var path: Path;
  path.ray = cameraRay(pixel, wantedSamples.pixelSidePx);
  path.throughput = vec3f(1.0);
  var sum = vec3f();
  var albedo = 0.0;
  var limit = 1e15;
  for (var depth = 0u;; depth++) {
    startBounce(depth);
    let vertex = nextVertex(path);
    @if(GLASS) { path.throughput *= exp(-path.absorption * vertex.t); }
    let toEye = -path.ray.direction;
    let goesOn = vertex.kind <= IN_FOG && depth <= tracedShot.bounces && vertex.bsdf.totalChance > 0.0;
    var direct = vec3f();
    var shadow = 0.0;
    @if(SURFACES) if goesOn || vertex.catchesShadows {
      let light = lightFor(vertex);
      direct = light.light;
      if goesOn {
        let value = responseAt(vertex, toEye, light.direction);
        direct *= value.rgb * shareOf(light.density, value.a);
      }
      if brightest(direct) > 0.0 {
        let passed = visibility(vertex, light, path.ray.time);
        direct = select(vec3f(), direct * passed, goesOn);
        shadow = select(1.0 - luminance(passed), 0.0, goesOn);
      }
    }
    if depth == 0u {
      albedo = recordFirst(index, vertex, shadow);
    }
    if depth > 0u || vertex.kind == IN_SKY {
      sum += limited(path.throughput * vertex.emitted * (1.0 - shadow), limit);
    }
    sum += limited(path.throughput * direct, limit);
    @if(!SURFACES) break;
    @if(SURFACES) {
      if !goesOn {
        break;
      }
      let next = scatterAt(vertex, toEye);
      continuePath(&path, vertex, next);
      if depth > 0u {
        limit = tracedShot.indirectLimit;
      }
      let survival = saturate(sqrt(brightest(path.throughput)) * select(1e9, 1.0, depth >= FIRST_ROULETTE));
      if !(randomUnit() < survival) {
        break;
      }
      path.throughput /= survival;
    }
  }
  if albedo > 0.0 {
    // No number is better than one that would spoil the pixel for good.
    let light = select(vec3f(), sum, all(bitcast<vec3u>(sum) < vec3u(0x7f000000u)));
    let brightness = luminance(light) / albedo;
    filmPage[index].light += vec4f(light, 1.0);
    filmPage[index].normal.a += brightness * brightness;
  }
}

@compute @workgroup_size(BLOCK_PIXELS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let place = filmPlace(group, thread);
  if !place.inside {
    return;
  }
  if wantedSamples.first == 0u {
    filmPage[place.index] = FilmPixel();
  }
  let pixel = tracedShot.firstPx + place.pixel;
  for (var taken = 0u; taken < wantedSamples.count; taken++) {
    startRandom(pixel, wantedSamples.first + taken);
    addPath(pixel, place.index);
  }
}
