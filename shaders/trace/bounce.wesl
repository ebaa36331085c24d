// What happens to a path at a vertex: it gathers light there, and sends out a shadow ray and its next ray. Between its
// vertices it waits in private memory, under its number among the thread's paths.
import constants::PATHS_PER_THREAD;
import package::bvh::queries::transmittance;
import package::bvh::ray::{RAY_DIFFUSE, RAY_GLOSSY, RAY_SHADOW, RAY_TRANSMISSION, noHit, rayOf};
import super::bsdf::{DIFFUSED, ENTERED, Scattering, TRANSMITTED, response, scatter};
import super::color::{brightest, luminance};
import super::film::{albedoOf, filmPage};
import super::lights::{LightSample, sampleLight, shareOf};
import super::media::{Dive, fogAlong};
import super::random::{PI, onSphere, plainState, randomBits, randomPair, randomUnit, startBounce};
import super::search::{SHADOWS, closestHits, legOf, legs, rayAlong, sharesPassed};
import super::shot::{keptOf, tracedShot};
@if(SPARED_SPLATS) import super::shot::rayForSplats;
import super::tables::{lookTable, placementTable};
import super::vertex::{IN_FOG, IN_SKY, ON_PICTURE, Path, Vertex, nextVertex, searchRay};

// From this vertex on, dim paths are ended at random and the others brightened.
const FIRST_ROULETTE = 3u;
const CATCHER_CANDIDATES = 8u;
const ISOTROPIC = 1.0 / (4.0 * PI);

// What a path keeps beside its rays, which are in `legs`.
struct Progress {
  throughput: vec3f,
  density: f32,
  // The light so far, and what `recordFirst` returned.
  sum: vec3f,
  albedo: f32,
  // The light that its shadow ray will add if nothing is in the way.
  unshadowed: vec3f,
  plainState: u32,
  @if(CATCHERS) catchesShadows: bool,
  // Of its ray, before the planes cut it.
  @if(SECTIONS) tMin: f32,
  @if(GLASS) absorption: vec3f,
  @if(SUBSURFACE) dive: Dive,
}

var<private> progress: array<Progress, PATHS_PER_THREAD>;

fn keepPath(number: u32, path: Path) {
  let kept = &progress[number];
  legs[number] = legOf(searchRay(path.ray));
  // Under a surface, the walk makes its own queries.
  @if(SUBSURFACE) if path.dive.radius > 0.0 {
    legs[number].mask = 0u;
  }
  closestHits[number] = noHit();
  (*kept).throughput = path.throughput;
  (*kept).density = path.density;
  (*kept).plainState = plainState;
  @if(SECTIONS) { (*kept).tMin = path.ray.tMin; }
  @if(GLASS) { (*kept).absorption = path.absorption; }
  @if(SUBSURFACE) { (*kept).dive = path.dive; }
}

fn keptPath(number: u32) -> Path {
  let kept = &progress[number];
  var path: Path;
  path.ray = rayAlong(legs[number]);
  path.ray.solidsOnly = false;
  path.throughput = (*kept).throughput;
  path.density = (*kept).density;
  plainState = (*kept).plainState;
  @if(SECTIONS) { path.ray.tMin = (*kept).tMin; }
  @if(GLASS) { path.absorption = (*kept).absorption; }
  @if(SUBSURFACE) { path.dive = (*kept).dive; }
  return path;
}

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

// Sets a path's shadow ray, and returns the share of light that gets past what the search along it leaves out.
// Splats already show the shadows that they cast on each other, so only meshes shade a catcher.
@if(SURFACES)
fn aimShadowRay(number: u32, vertex: Vertex, light: LightSample, time: f32) -> f32 {
  var ray = rayOf(vertex.position, light.direction, RAY_SHADOW);
  @if(GLASS) if dot(vertex.facet, light.direction) < 0.0 && vertex.bsdf.eta > 0.0 {
    return 0.0;
  }
  ray.tMax = light.distance;
  var passed = 1.0;
  @if(SPARED_SPLATS) if !vertex.catchesShadows {
    let amongSplats = rayForSplats(ray);
    if amongSplats.tMin < amongSplats.tMax {
      passed = transmittance(amongSplats);
    }
  }
  let kept = keptOf(ray);
  ray.tMin = kept.tMin;
  ray.tMax = kept.tMax;
  ray.time = time;
  ray.seed = randomBits();
  ray.solidsOnly = vertex.catchesShadows;
  @if(SPARED_SPLATS) { ray.solidsOnly = true; }
  legs[SHADOWS + number] = legOf(ray);
  @if(GLASS) { legs[SHADOWS + number].passesGlass = light.density == 0.0; }
  return passed;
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

// `depth` counts the vertices before the one that the light comes from.
fn addLight(number: u32, light: vec3f, depth: u32) {
  if any(light != vec3f()) {
    let limit = select(1e15, tracedShot.indirectLimit, depth > 1u);
    progress[number].sum += light * min(1.0, limit / max(brightest(light), 1e-30));
  }
}

// Adds what the camera sees first to the film. Returns what its light is later divided by, or zero if it is not lit.
fn recordFirst(index: u32, vertex: Vertex) -> f32 {
  let sums = &filmPage[index];
  if vertex.t > 0.0 {
    (*sums).distance += vec2f(vertex.t, 1.0);
  }
  if vertex.kind == ON_PICTURE || (vertex.kind == IN_SKY && tracedShot.backdrop == 0u) {
    (*sums).shown += select(vec4f(), vec4f(vertex.color, 1.0), vertex.kind == ON_PICTURE);
    return 0.0;
  }
  // A backdrop is its own albedo, which keeps it sharp under the ground's shadows.
  let albedo = albedoOf(select(vertex.color, vertex.emitted, vertex.kind == IN_SKY));
  (*sums).albedo += vec4f(albedo, 0.0);
  (*sums).glow += select(vertex.emitted, vec3f(), vertex.kind == IN_SKY);
  (*sums).normal += vec4f(vertex.bsdf.gloss.normal, 0.0);
  return luminance(albedo);
}

// Takes a path through its next vertex, once its ray has been searched along. `index` is its pixel's in the film's page.
// Returns a bit for each of `legs` that it has set.
fn passVertex(number: u32, depth: u32, index: u32) -> u32 {
  var path = keptPath(number);
  let kept = &progress[number];
  startBounce(depth);
  let vertex = nextVertex(path, closestHits[number]);
  @if(GLASS) { path.throughput *= exp(-path.absorption * vertex.t); }
  if depth == 0u {
    (*kept).albedo = recordFirst(index, vertex);
  }
  var emitted = select(vec3f(), path.throughput * vertex.emitted, depth > 0u || vertex.kind == IN_SKY);
  var onward = 0u;
  @if(SURFACES) {
    let toEye = -path.ray.direction;
    let goesOn = vertex.kind <= IN_FOG && depth <= tracedShot.bounces && vertex.bsdf.totalChance > 0.0;
    var wantsLight = goesOn;
    @if(CATCHERS) { wantsLight |= vertex.catchesShadows; }
    if wantsLight {
      let light = lightFor(vertex);
      var direct = light.light;
      if goesOn {
        let value = responseAt(vertex, toEye, light.direction);
        direct *= value.rgb * shareOf(light.density, value.a);
      }
      if brightest(direct) > 0.0 {
        let passed = aimShadowRay(number, vertex, light, path.ray.time);
        onward = select(0u, 1u << (SHADOWS + number), passed > 0.0);
        // A catcher's shadow ray decides over its own light.
        (*kept).unshadowed = select(emitted, path.throughput * direct * passed, goesOn);
        emitted = select(vec3f(), emitted, goesOn);
        @if(CATCHERS) { (*kept).catchesShadows = !goesOn; }
      }
    }
    if goesOn {
      continuePath(&path, vertex, scatterAt(vertex, toEye));
      let survival = saturate(sqrt(brightest(path.throughput)) * select(1e9, 1.0, depth >= FIRST_ROULETTE));
      if randomUnit() < survival {
        path.throughput /= survival;
        keepPath(number, path);
        onward |= 1u << number;
      }
    }
  }
  addLight(number, emitted, depth);
  return onward;
}

// Adds what the shadow ray from the vertex at `depth` has brought, once it has been searched along.
fn passShadow(number: u32, depth: u32, index: u32) {
  var passed = sharesPassed[number];
  @if(FOG) if brightest(passed) > 0.0 {
    passed *= fogAlong(rayAlong(legs[SHADOWS + number])).passed;
  }
  @if(CATCHERS) if progress[number].catchesShadows {
    passed = vec3f(luminance(passed));
    if progress[number].albedo == 0.0 {
      filmPage[index].albedo.a += 1.0 - passed.x;
    }
  }
  addLight(number, progress[number].unshadowed * passed, depth);
}
