// Fetches the places and colours of listed splats, from the page that holds them.
import package::splats::stored::storedCenters;
import super::page::{Page, THREADS, threadIndex};
import super::property::baseColorOf;

struct Sampling {
  page: Page,
  count: u32,
}

struct Sample {
  position: vec3f,
  color: vec3f,
}

@group(0) @binding(0) var<uniform> sampling: Sampling;
@group(0) @binding(1) var<storage, read> wanted: array<u32>;
@group(0) @binding(2) var<storage, read_write> samples: array<Sample>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let at = threadIndex(id, thread);
  let i = wanted[at] - sampling.page.firstBit;
  if at < sampling.count && i < sampling.page.count {
    samples[at] = Sample(bitcast<vec3f>(storedCenters[i].xyz), baseColorOf(i));
  }
}
