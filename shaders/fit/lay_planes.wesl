// Gives the visible splats of one page their planes in view space, front to back, for the blend to draw.
import package::gpu::dispatch::workgroupIndex;
import package::splats::footprint::Footprint;
import super::parameters::{CENTER_QUAD, ROTATION_QUAD, SCALE_QUAD, loadQuad, splatStore};
import super::plane::planeOf;
import super::projection::{pinhole, viewAxes};
import super::tile::PlanarFootprint;

const WORKGROUP_SIZE = 128u;

@group(0) @binding(0) var<storage, read> visibleCount: u32;
@group(0) @binding(1) var<storage, read> slotFromRank: array<u32>;
@group(0) @binding(2) var<storage, read> colored: array<Footprint>;
@group(0) @binding(3) var<storage, read_write> planar: array<PlanarFootprint>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let rank = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  let slot = slotFromRank[rank] - splatStore.first;
  if rank < visibleCount && slot < splatStore.count {
    let offset = loadQuad(CENTER_QUAD, slot).xyz - pinhole.position;
    let plane = planeOf(offset, loadQuad(ROTATION_QUAD, slot), loadQuad(SCALE_QUAD, slot).xyz);
    planar[rank] = PlanarFootprint(colored[rank], plane.vector * viewAxes());
  }
}
