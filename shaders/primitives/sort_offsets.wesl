// Radix sort, stage 2: one workgroup per digit turns its counts per block into a running sum.
import constants::WORKGROUP_SIZE;
import package::gpu::dispatch::divideRoundingUp;
import super::count::elementCount;
import super::sort_pass::{BLOCK, sortPass};
import super::workgroup_scan::workgroupScan;

@group(0) @binding(1) var<storage, read_write> histograms: array<u32>;
@group(0) @binding(2) var<storage, read_write> digitTotals: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let blocks = divideRoundingUp(elementCount(), BLOCK);
  let perThread = divideRoundingUp(blocks, WORKGROUP_SIZE);
  let row = id.x * sortPass.rowLength;
  let first = row + thread * perThread;
  let end = min(first + perThread, row + blocks);
  var sum = 0u;
  for (var i = first; i < end; i++) {
    sum += histograms[i];
  }
  let scanned = workgroupScan(thread, sum);
  var before = scanned.before;
  for (var i = first; i < end; i++) {
    let next = histograms[i];
    histograms[i] = before;
    before += next;
  }
  if thread == 0u {
    digitTotals[id.x] = scanned.total;
  }
}
