// The ray queries, for any kernel to import. Each call site holds a whole traversal, so a large kernel does best with one
// `closestHit` whose ray says what it looks for.
import package::gpu::hash::scrambled;
import super::element::SPLAT;
import super::instance::{CUTOUT, TRANSLUCENT};
import super::ray::{Ray, Hit, RAY_VOLUME, ANY_OBJECT, isCloser, isHit, noHit};
import super::scene::placementAt;
import super::walk::{advance, startWalk};
@if(BVH_CUTOUTS) import package::trace::coverage::surfaceCoverage;

// The part of the light that a hit stops.
fn coverageOf(hit: Hit) -> f32 {
  var coverage = 1.0;
  @if(BVH_SPLATS) coverage = select(1.0, hit.uv.x, hit.kind == SPLAT);
  if (hit.flags & TRANSLUCENT) != 0u {
    let placement = placementAt(hit.placement);
    coverage *= placement.opacity;
    @if(BVH_CUTOUTS) if (placement.flags & CUTOUT) != 0u {
      coverage *= surfaceCoverage(hit);
    }
  }
  return coverage;
}

// True with the probability of the hit's coverage, whatever the order in which the walk finds it.
fn stopsRay(hit: Hit, seed: u32) -> bool {
  return stopsRayBy(coverageOf(hit), hit, seed);
}

fn stopsRayBy(coverage: f32, hit: Hit, seed: u32) -> bool {
  return coverage >= 1.0 || f32(scrambled(scrambled(seed + hit.instance * 0x9e3779b9u) + hit.element) >> 8u) < coverage * 16777216.0;
}

// Local and volume rays look for boundaries, however clear they are.
fn closestHit(ray: Ray) -> Hit {
  let takesAll = ray.object != ANY_OBJECT || ray.mask == RAY_VOLUME;
  var best = noHit();
  var walk = startWalk(ray);
  while walk.going {
    let hit = advance(&walk);
    if isHit(hit) && isCloser(hit, best) && (takesAll || stopsRay(hit, ray.seed)) {
      best = hit;
      walk.ray.tMax = hit.t;
      walk.going = !ray.anyHit;
    }
  }
  return best;
}

// The nearest boundary of an instance that holds a medium.
fn volumeHit(ray: Ray) -> Hit {
  var probe = ray;
  probe.mask = RAY_VOLUME;
  return closestHit(probe);
}

// Less light than this counts as none.
const DARKEST = 1e-4;

// The part of the light that gets from `tMin` to `tMax`.
fn transmittance(ray: Ray) -> f32 {
  var left = 1.0;
  var walk = startWalk(ray);
  while walk.going {
    let hit = advance(&walk);
    if isHit(hit) {
      left *= 1.0 - coverageOf(hit);
      walk.going = left >= DARKEST;
    }
  }
  return select(0.0, left, left >= DARKEST);
}

const LISTED_HITS = 4u;

struct HitList {
  count: u32,
  // Nearest first.
  hits: array<Hit, LISTED_HITS>,
}

// The nearest hits on one object.
fn localHits(ray: Ray, object: u32) -> HitList {
  var list: HitList;
  var walk = startWalk(ray);
  walk.ray.object = object;
  while walk.going {
    let hit = advance(&walk);
    if isHit(hit) && (list.count < LISTED_HITS || isCloser(hit, list.hits[LISTED_HITS - 1u])) {
      list.count = min(list.count + 1u, LISTED_HITS);
      var at = list.count - 1u;
      for (; at > 0u && isCloser(hit, list.hits[at - 1u]); at--) {
        list.hits[at] = list.hits[at - 1u];
      }
      list.hits[at] = hit;
      if list.count == LISTED_HITS {
        walk.ray.tMax = list.hits[LISTED_HITS - 1u].t;
      }
    }
  }
  return list;
}
