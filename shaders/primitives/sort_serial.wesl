// The three stages of a radix sort pass for a GPU that is really a CPU, where a barrier costs more than the work between
// two of them. A thread takes a whole block, key by key, and shares nothing.
import package::gpu::dispatch::{workgroupIndex, divideRoundingUp};
import super::count::elementCount;
import super::sort_pass::{BLOCK, sortPass, digitOf, isKept};

const BLOCKS_PER_WORKGROUP = 4u;

@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
// Here with a row per block.
@group(0) @binding(3) var<storage, read_write> histograms: array<u32>;
@group(0) @binding(4) var<storage, read_write> digitTotals: array<u32>;
@group(0) @binding(5) var<storage, read_write> sortedKeys: array<u32>;
@group(0) @binding(6) var<storage, read_write> sortedValues: array<u32>;
@group(0) @binding(7) var<storage, read_write> kept: array<u32>;

fn slotOf(block: u32, digit: u32) -> u32 {
  return block * (sortPass.digitMask + 1u) + digit;
}

@compute @workgroup_size(BLOCKS_PER_WORKGROUP)
fn countDigits(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = workgroupIndex(id) * BLOCKS_PER_WORKGROUP + thread;
  let end = min(elementCount(), (block + 1u) * BLOCK);
  if block * BLOCK >= end {
    return;
  }
  for (var digit = 0u; digit <= sortPass.digitMask; digit++) {
    histograms[slotOf(block, digit)] = 0u;
  }
  for (var i = block * BLOCK; i < end; i++) {
    histograms[slotOf(block, digitOf(keys[i]))] += u32(isKept(keys[i]));
  }
}

@compute @workgroup_size(1)
fn sumOffsets(@builtin(workgroup_id) id: vec3u) {
  let blocks = divideRoundingUp(elementCount(), BLOCK);
  var before = 0u;
  for (var block = 0u; block < blocks; block++) {
    let next = histograms[slotOf(block, id.x)];
    histograms[slotOf(block, id.x)] = before;
    before += next;
  }
  digitTotals[id.x] = before;
}

@compute @workgroup_size(BLOCKS_PER_WORKGROUP)
fn scatter(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let block = workgroupIndex(id) * BLOCKS_PER_WORKGROUP + thread;
  let end = min(elementCount(), (block + 1u) * BLOCK);
  if block * BLOCK >= max(end, 1u) {
    return;
  }
  var total = 0u;
  for (var digit = 0u; digit <= sortPass.digitMask; digit++) {
    histograms[slotOf(block, digit)] += total;
    total += digitTotals[digit];
  }
  if sortPass.drops != 0u && block == 0u {
    kept[sortPass.keptWord] = total;
  }
  for (var i = block * BLOCK; i < end; i++) {
    let key = keys[i];
    if isKept(key) {
      let slot = slotOf(block, digitOf(key));
      let destination = histograms[slot];
      histograms[slot] = destination + 1u;
      sortedKeys[destination] = key;
      sortedValues[destination] = select(i, values[i], sortPass.hasValues != 0u);
    }
  }
}
