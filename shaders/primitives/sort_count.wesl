// Radix sort, stage 1: how often each digit occurs in each block.
import constants::{WORKGROUP_SIZE, PER_THREAD};
import package::gpu::dispatch::workgroupIndex;
import super::count::elementCount;
import super::sort_pass::{BLOCK, RADIX, sortPass, digitOf, isKept};

@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> histograms: array<u32>;

var<workgroup> histogram: array<atomic<u32>, RADIX>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = workgroupIndex(id);
  let count = elementCount();
  if block * BLOCK >= count {
    return;
  }
  var loaded: array<u32, PER_THREAD>;
  for (var i = 0u; i < PER_THREAD; i++) {
    loaded[i] = keys[min(block * BLOCK + i * WORKGROUP_SIZE + thread, count - 1u)];
  }
  for (var i = 0u; i < PER_THREAD; i++) {
    if block * BLOCK + i * WORKGROUP_SIZE + thread < count && isKept(loaded[i]) {
      atomicAdd(&histogram[digitOf(loaded[i])], 1u);
    }
  }
  workgroupBarrier();
  for (var digit = thread; digit <= sortPass.digitMask; digit += WORKGROUP_SIZE) {
    histograms[digit * sortPass.rowLength + block] = atomicLoad(&histogram[digit]);
  }
}
