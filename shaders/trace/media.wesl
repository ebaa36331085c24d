// Light inside things: fog, through volume queries, and scattering under a surface, through local ones.
import package::bvh::queries::{closestHit, volumeHit};
import package::bvh::ray::{Ray, isHit};
import package::bvh::surface::{Surface, surfaceAt};
import super::color::brightest;
import super::lights::ENDLESS;
import super::random::{onSphere, randomUnit};
import super::tables::{lookTable, placementTable};

// Fogs that overlap are told apart up to this many.
const FOG_SLOTS = 8u;
const MAX_FOG_BOUNDARIES = 32u;
const MAX_WALK_STEPS = 128u;

fn freeFlight() -> f32 {
  return -log(1.0 - randomUnit());
}

struct Fog {
  // Where the ray scatters, or ENDLESS.
  t: f32,
  color: vec3f,
  // The share of light that gets through unscattered.
  passed: f32,
}

// Between `tMin` and `tMax`. A ray that leaves a fog which it never entered began inside, so the search runs on past
// `tMax`. Each fog draws its own distance, and the nearest wins.
fn fogAlong(ray: Ray) -> Fog {
  var fog = Fog(ENDLESS, vec3f(), 1.0);
  var entered: array<f32, FOG_SLOTS>;
  var search = ray;
  search.tMax = ENDLESS;
  for (var boundary = 0u; boundary < MAX_FOG_BOUNDARIES; boundary++) {
    let hit = volumeHit(search);
    if !isHit(hit) {
      break;
    }
    let look = &lookTable[placementTable[hit.instance].look];
    let slot = (*look).fogIndex % FOG_SLOTS;
    let start = max(entered[slot], ray.tMin);
    let end = min(hit.t, ray.tMax);
    if end > start && dot(surfaceAt(hit, search).normal, ray.direction) > 0.0 {
      fog.passed *= exp(-(*look).fogDensity * (end - start));
      let t = start + freeFlight() / (*look).fogDensity;
      if t < min(end, fog.t) {
        fog.t = t;
        fog.color = (*look).baseColor.rgb;
      }
    }
    entered[slot] = hit.t;
    search.tMin = hit.t * 1.00001 + 1e-30;
  }
  return fog;
}

// Light that has gone under the surface of an object.
struct Dive {
  // The colour that a thick piece should show.
  color: vec3f,
  radius: f32,
  object: u32,
  // Just above where it went in, and the normal there.
  entry: vec3f,
  outwards: vec3f,
}

struct Emergence {
  // False if the walk was given up, as in a mesh that is not closed.
  found: bool,
  surface: Surface,
  // Away from the object.
  outwards: vec3f,
  weight: vec3f,
}

// A random walk with isotropic scattering. Its albedo comes from inverting van de Hulst's formula for a thick slab
// (Kulla and Conty 2017).
fn walkUnder(first: Ray, dive: Dive) -> Emergence {
  let c = saturate(dive.color);
  let root = 4.09712 + 4.20863 * c - sqrt(9.59217 + 41.6808 * c + 17.7126 * c * c);
  let albedo = saturate(1.0 - root * root);
  var end: Emergence;
  end.weight = vec3f(1.0);
  var ray = first;
  ray.object = dive.object;
  for (var taken = 0u; taken < MAX_WALK_STEPS; taken++) {
    ray.tMax = dive.radius * freeFlight();
    let near = closestHit(ray);
    if isHit(near) {
      end.found = true;
      end.surface = surfaceAt(near, ray);
      end.outwards = faceForward(end.surface.normal, -ray.direction, end.surface.normal);
      break;
    }
    end.weight *= albedo;
    let survival = saturate(4.0 * brightest(end.weight));
    if randomUnit() >= survival {
      end.weight = vec3f();
      break;
    }
    end.weight /= survival;
    ray.origin += ray.tMax * ray.direction;
    ray.direction = onSphere(vec2f(randomUnit(), randomUnit()));
  }
  return end;
}
