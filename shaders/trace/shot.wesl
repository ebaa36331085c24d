// What all the paths of one picture share. Positions are in the BVH's scene space.
import constants::MAX_SECTIONS;
import package::bvh::ray::{RAY_CAMERA, Ray, rayOf};
import package::frame::lens::{Lens, rayThrough};
import super::random::{onCircle, randomBits, randomPair};

struct Section {
  // What lies where the dot product with the normal exceeds the offset is cut away.
  normal: vec3f,
  offset: f32,
  capped: u32,
  sparesSplats: u32,
}

struct Shot {
  sceneFromView: mat4x4f,
  sections: array<Section, MAX_SECTIONS>,
  lens: Lens,
  // The film's first pixel in the whole picture, which the lens describes.
  @align(16) firstPx: vec2u,
  lensRadius: f32,
  focusDepth: f32,
  bounces: u32,
  sectionCount: u32,
  groundHeight: f32,
  backdrop: u32,
  maxShDegree: u32,
  unlitExposure: f32,
  // The most light that one path may bring from beyond its second surface.
  indirectLimit: f32,
}

@group(0) @binding(3) var<uniform> tracedShot: Shot;

// Through a random point of the pixel and of the lens, at a random time. A preview's pixels are `sidePx` wide.
fn cameraRay(pixel: vec2u, sidePx: f32) -> Ray {
  let lens = tracedShot.lens;
  let sharp = rayThrough(lens, sidePx * (vec2f(pixel) + randomPair()));
  let pair = randomPair();
  let onLens = vec3f(tracedShot.lensRadius * sqrt(pair.y) * onCircle(pair.x), 0.0);
  let perDepth = sharp.direction - onLens / tracedShot.focusDepth;
  let origin = tracedShot.sceneFromView * vec4f(sharp.origin + onLens, 1.0);
  var ray = rayOf(origin.xyz, normalize((tracedShot.sceneFromView * vec4f(perDepth, 0.0)).xyz), RAY_CAMERA);
  ray.tMin = lens.near * length(perDepth);
  @if(MOTION_BLUR) { ray.time = randomPair().x; }
  return ray;
}

// The stretch of a ray that the section planes leave, which may be empty.
struct Kept {
  tMin: f32,
  tMax: f32,
  // Of the plane at `tMin`, if that is capped. Otherwise zero.
  capNormal: vec3f,
}

fn keptOf(ray: Ray) -> Kept {
  var kept = Kept(ray.tMin, ray.tMax, vec3f());
  @if(SECTIONS) for (var index = 0u; index < tracedShot.sectionCount; index++) {
    let plane = tracedShot.sections[index];
    @if(SPARED_SPLATS) if ray.splatsOnly && plane.sparesSplats != 0u {
      continue;
    }
    let slope = dot(plane.normal, ray.direction);
    let t = (plane.offset - dot(plane.normal, ray.origin)) / select(slope, 1e-12, abs(slope) < 1e-12);
    if slope > -1e-12 {
      kept.tMax = min(kept.tMax, t);
    } else if t > kept.tMin {
      kept.tMin = t;
      kept.capNormal = plane.normal * f32(plane.capped);
    }
  }
  return kept;
}

// Where a plane spares splats, they are looked for apart from the rest, along the stretch that the other planes leave.
@if(SPARED_SPLATS)
fn rayForSplats(whole: Ray) -> Ray {
  var ray = whole;
  ray.splatsOnly = true;
  let kept = keptOf(ray);
  ray.tMin = kept.tMin;
  ray.tMax = kept.tMax;
  ray.seed = randomBits();
  return ray;
}
