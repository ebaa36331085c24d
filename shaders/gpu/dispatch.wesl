// A one-dimensional dispatch is folded into rows, since a dimension ends at 65,535 workgroups. See `Recorder.dispatch`.
const WORKGROUPS_PER_ROW = 4096u;

fn workgroupIndex(workgroupId: vec3u) -> u32 {
  return workgroupId.y * WORKGROUPS_PER_ROW + workgroupId.x;
}

fn divideRoundingUp(count: u32, per: u32) -> u32 {
  return count / per + u32(count % per != 0u);
}
