// Searches the BVH for all the rays of a thread's paths in one loop, in which each starts when the one before has ended.
// Rays differ widely in cost, so threads that waited for each other after every ray would idle two thirds of the time.
import constants::PATHS_PER_THREAD;
import package::bvh::queries::{DARKEST, coverageOf, stopsRayBy};
import package::bvh::ray::{Hit, Ray, isCloser, isHit, rayOf};
import package::bvh::walk::{Walk, enterInstance, leaveInstance, startWalk, testElement, visitNode};
import package::gpu::bits::lowestBit;
import super::coverage::{glassTint, passesGlass};

// Starting a ray and changing trees are rare and slow, and hold up the other threads. All do so together, once a round.
const TURNS_PER_ROUND = 6u;

// A ray of a path, with only the fields that differ among those.
struct Leg {
  origin: vec3f,
  tMin: f32,
  direction: vec3f,
  tMax: f32,
  mask: u32,
  seed: u32,
  @if(MOTION_BLUR) time: f32,
  @if(SPLATS) solidsOnly: bool,
  @if(GLASS) passesGlass: bool,
}

// A path's own ray has the path's number, and its shadow ray that plus SHADOWS.
const SHADOWS = PATHS_PER_THREAD;

var<private> legs: array<Leg, 2u * PATHS_PER_THREAD>;
// The answers, by path: its ray's closest hit, which must start as none, and the share of light that its shadow ray passes.
var<private> closestHits: array<Hit, PATHS_PER_THREAD>;
var<private> sharesPassed: array<vec3f, PATHS_PER_THREAD>;

fn legOf(ray: Ray) -> Leg {
  var leg: Leg;
  leg.origin = ray.origin;
  leg.tMin = ray.tMin;
  leg.direction = ray.direction;
  leg.tMax = ray.tMax;
  leg.mask = ray.mask;
  leg.seed = ray.seed;
  @if(MOTION_BLUR) { leg.time = ray.time; }
  @if(SPLATS) { leg.solidsOnly = ray.solidsOnly; }
  return leg;
}

fn rayAlong(leg: Leg) -> Ray {
  var ray = rayOf(leg.origin, leg.direction, leg.mask);
  ray.tMin = leg.tMin;
  ray.tMax = leg.tMax;
  ray.seed = leg.seed;
  @if(MOTION_BLUR) { ray.time = leg.time; }
  @if(SPLATS) { ray.solidsOnly = leg.solidsOnly; }
  return ray;
}

// Returns the share of light that still passes, which means something only for a shadow ray.
fn takeHit(walk: ptr<function, Walk>, leg: u32, hit: Hit, passed: f32) -> f32 {
  let coverage = coverageOf(hit);
  @if(SURFACES) if leg >= SHADOWS {
    let left = passed * (1.0 - coverage);
    (*walk).going = left >= DARKEST;
    return left;
  }
  if (hit.t < (*walk).ray.tMax || isCloser(hit, closestHits[leg])) && stopsRayBy(coverage, hit, (*walk).ray.seed) {
    closestHits[leg] = hit;
    (*walk).ray.tMax = hit.t;
  }
  return passed;
}

// `wanted` has a bit for each of `legs` to search along.
fn searchLegs(wanted: u32) {
  var left = wanted;
  var walk: Walk;
  var leg = 0u;
  var passed = 1.0;
  loop {
    leaveInstance(&walk);
    if !walk.going {
      @if(SURFACES) if leg >= SHADOWS {
        var share = vec3f(select(0.0, passed, passed >= DARKEST));
        @if(GLASS) { share *= glassTint; }
        sharesPassed[leg - SHADOWS] = share;
      }
      if left == 0u {
        break;
      }
      leg = lowestBit(left);
      left &= left - 1u;
      var ray = rayAlong(legs[leg]);
      @if(SURFACES) { ray.anyHit = leg >= SHADOWS; }
      walk = startWalk(ray);
      passed = 1.0;
      @if(GLASS) {
        glassTint = vec3f(1.0);
        passesGlass = legs[leg].passesGlass;
      }
    }
    for (var turn = 0u; turn < TURNS_PER_ROUND; turn++) {
      visitNode(&walk);
      if turn == 0u {
        enterInstance(&walk);
      }
      let hit = testElement(&walk);
      if isHit(hit) {
        passed = takeHit(&walk, leg, hit, passed);
        if !walk.going {
          break;
        }
      }
    }
  }
}
