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

struct Search {
  walk: Walk,
  leg: u32,
  passed: f32,
}

fn takeHit(search: ptr<function, Search>, hit: Hit) {
  let coverage = coverageOf(hit);
  let leg = (*search).leg;
  @if(SURFACES) if leg >= SHADOWS {
    (*search).passed *= 1.0 - coverage;
    (*search).walk.going = (*search).passed >= DARKEST;
    return;
  }
  if (hit.t < (*search).walk.ray.tMax || isCloser(hit, closestHits[leg])) && stopsRayBy(coverage, hit, (*search).walk.ray.seed) {
    closestHits[leg] = hit;
    (*search).walk.ray.tMax = hit.t;
  }
}

// `wanted` has a bit for each of `legs` to search along.
fn searchLegs(wanted: u32) {
  var left = wanted;
  var search: Search;
  loop {
    leaveInstance(&search.walk);
    if !search.walk.going {
      @if(SURFACES) if search.leg >= SHADOWS {
        var passed = vec3f(select(0.0, search.passed, search.passed >= DARKEST));
        @if(GLASS) { passed *= glassTint; }
        sharesPassed[search.leg - SHADOWS] = passed;
      }
      if left == 0u {
        break;
      }
      let leg = lowestBit(left);
      left &= left - 1u;
      var ray = rayAlong(legs[leg]);
      @if(SURFACES) { ray.anyHit = leg >= SHADOWS; }
      search = Search(startWalk(ray), leg, 1.0);
      @if(GLASS) {
        glassTint = vec3f(1.0);
        passesGlass = legs[leg].passesGlass;
      }
    }
    for (var turn = 0u; turn < TURNS_PER_ROUND; turn++) {
      visitNode(&search.walk);
      if turn == 0u {
        enterInstance(&search.walk);
      }
      let hit = testElement(&search.walk);
      if isHit(hit) {
        takeHit(&search, hit);
        if !search.walk.going {
          break;
        }
      }
    }
  }
}
