// Trainable splats become the footprints and depth keys that the rasteriser's sort and bin stages take.
import package::gpu::dispatch::workgroupIndex;
import package::splats::flatten::footprintOf;
import package::splats::footprint::{Footprint, Region, MIN_ALPHA};
import super::parameters::{CENTER_QUAD, isSound, loadQuad, sigmoid, splatStore};
import super::projection::{colorTowards, onScreen, pinhole, projectionOf, viewPositionOf};

const WORKGROUP_SIZE = 128u;
const UNSEEN = 0xffffffffu;

@group(0) @binding(0) var<uniform> region: Region;
// Of this page.
@group(0) @binding(1) var<storage, read_write> footprints: array<Footprint>;
@group(0) @binding(2) var<storage, read_write> depthKeys: array<u32>;

fn project(slot: u32) -> u32 {
  let center = loadQuad(CENTER_QUAD, slot);
  let opacity = sigmoid(center.w);
  let inView = viewPositionOf(center.xyz);
  if !isSound(center) || inView.z <= pinhole.near || opacity < MIN_ALPHA {
    return UNSEEN;
  }
  let p = projectionOf(slot, inView);
  let outline = onScreen(p, opacity, region);
  if !outline.isSeen {
    return UNSEEN;
  }
  let color = colorTowards(slot, normalize(center.xyz - pinhole.position));
  if !isSound(vec4f(color + p.axes * vec3f(1.0), 0.0)) {
    return UNSEEN;
  }
  footprints[slot] = footprintOf(outline, color);
  return bitcast<u32>(p.z);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if slot < splatStore.count {
    depthKeys[splatStore.first + slot] = project(slot);
  }
}
