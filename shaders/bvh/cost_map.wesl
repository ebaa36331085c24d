// A picture of what each pixel's camera ray costs. `count` runs once per page, and `paint` after all.
import constants::{WORKGROUP_SIZE, RAMP_STOPS};
import package::frame::lens::{Lens, rayThrough};
import super::instance::FarPosition;
import package::gpu::hash::scrambled;
import super::queries::stopsRay;
import super::ray::{isHit, rayOf};
import super::scene::bvhPage;
import super::slice::{slice, itemOf};
import super::walk::{advance, startWalk};

const EVERY_RAY = 0x3fu;

struct CostView {
  lens: Lens,
  sceneFromView: mat3x3f,
  position: FarPosition,
  ramp: array<vec4f, RAMP_STOPS>,
  width: u32,
}

@group(0) @binding(0) var<uniform> costView: CostView;
@group(0) @binding(1) var<storage, read_write> pixelCosts: array<f32>;
@group(0) @binding(2) var<storage, read> largestCost: f32;
@group(0) @binding(3) var picture: texture_storage_2d<rgba8unorm, write>;

fn pixelAt(index: u32) -> vec2u {
  return vec2u(index % costView.width, index / costView.width);
}

// The nodes and elements that the search for the closest hit tests.
@compute @workgroup_size(WORKGROUP_SIZE)
fn count(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index >= slice.end {
    return;
  }
  let inView = rayThrough(costView.lens, vec2f(pixelAt(index)) + 0.5);
  let origin = costView.position.rounded + costView.sceneFromView * inView.origin;
  var walk = startWalk(rayOf(origin, costView.sceneFromView * inView.direction, EVERY_RAY));
  walk.ray.originRest = costView.position.rest;
  walk.ray.tMin = costView.lens.near;
  while walk.going {
    let hit = advance(&walk);
    if isHit(hit) && stopsRay(hit, scrambled(index)) {
      walk.ray.tMax = hit.t;
    }
  }
  pixelCosts[index] = select(0.0, pixelCosts[index], bvhPage > 0u) + f32(walk.cost);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn paint(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index < slice.end {
    let along = pixelCosts[index] / largestCost * f32(RAMP_STOPS - 1u);
    let stop = min(u32(along), RAMP_STOPS - 2u);
    let color = mix(costView.ramp[stop].rgb, costView.ramp[stop + 1u].rgb, along - f32(stop));
    textureStore(picture, pixelAt(index), vec4f(round(255.0 * color) / 255.0, 1.0));
  }
}
