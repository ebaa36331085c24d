// Exclusive prefix sum by reduce-then-scan, which needs no ordering between workgroups.
// With COMPACT, non-zero inputs count as one, and the output lists their indices instead.
import constants::{WORKGROUP_SIZE, PER_THREAD};
import package::gpu::dispatch::{workgroupIndex, divideRoundingUp};
import super::count::elementCount;
import super::workgroup_scan::workgroupScan;

const BLOCK = WORKGROUP_SIZE * PER_THREAD;

@group(0) @binding(0) var<storage, read> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> blockSums: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@group(0) @binding(3) var<storage, read_write> totals: array<u32>;
@group(0) @binding(4) var<uniform> totalWord: u32;

var<workgroup> blockSum: atomic<u32>;

// A block's results go through here, so that neighbouring threads write neighbouring words.
var<workgroup> sums: array<u32, BLOCK + BLOCK / 32u>;

// A spare word after every 32 keeps the threads on different banks.
fn padded(place: u32) -> u32 {
  return place + place / 32u;
}

fn inputAt(index: u32, count: u32) -> u32 {
  if index >= count {
    return 0u;
  }
  @if(COMPACT) return u32(input[index] != 0u);
  @else return input[index];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn sumBlocks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = workgroupIndex(id);
  let count = elementCount();
  if block * BLOCK >= count {
    return;
  }
  var sum = 0u;
  for (var i = 0u; i < PER_THREAD; i++) {
    sum += inputAt(block * BLOCK + i * WORKGROUP_SIZE + thread, count);
  }
  atomicAdd(&blockSum, sum);
  workgroupBarrier();
  if thread == 0u {
    blockSums[block] = atomicLoad(&blockSum);
  }
}

// One workgroup, in which each thread takes a run of blocks.
@compute @workgroup_size(WORKGROUP_SIZE)
fn scanBlockSums(@builtin(local_invocation_index) thread: u32) {
  let blocks = divideRoundingUp(elementCount(), BLOCK);
  let perThread = divideRoundingUp(blocks, WORKGROUP_SIZE);
  let first = thread * perThread;
  let end = min(first + perThread, blocks);
  var sum = 0u;
  for (var block = first; block < end; block++) {
    sum += blockSums[block];
  }
  let scanned = workgroupScan(thread, sum);
  var before = scanned.before;
  for (var block = first; block < end; block++) {
    let next = blockSums[block];
    blockSums[block] = before;
    before += next;
  }
  if thread == 0u {
    totals[totalWord] = scanned.total;
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn scanBlocks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = workgroupIndex(id);
  let count = elementCount();
  if block * BLOCK >= count {
    return;
  }
  let first = block * BLOCK + thread * PER_THREAD;
  var values: array<u32, PER_THREAD>;
  var sum = 0u;
  for (var i = 0u; i < PER_THREAD; i++) {
    values[i] = inputAt(first + i, count);
    sum += values[i];
  }
  var before = blockSums[block] + workgroupScan(thread, sum).before;
  for (var i = 0u; i < PER_THREAD; i++) {
    @if(COMPACT) if values[i] != 0u {
      output[before] = first + i;
    }
    @if(!COMPACT) { sums[padded(thread * PER_THREAD + i)] = before; }
    before += values[i];
  }
  @if(!COMPACT) {
    workgroupBarrier();
    for (var i = 0u; i < PER_THREAD; i++) {
      let place = i * WORKGROUP_SIZE + thread;
      if block * BLOCK + place < count {
        output[block * BLOCK + place] = sums[padded(place)];
      }
    }
  }
}
