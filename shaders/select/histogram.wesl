// Two passes over all pages: `findRange` gives a property's ends, and `count` fills even bins between them.
import constants::BINS;
import package::splats::stored::storedCenters;
import super::page::{Page, THREADS, bitOf, isPresent, threadIndex};
import super::property::propertyOf;

struct Counting {
  worldFromStored: mat4x4f,
  page: Page,
  property: u32,
  logScale: f32,
}

// All start as zeros, so the lower end is kept inverted.
struct Tally {
  lowInverted: atomic<u32>,
  high: atomic<u32>,
  // All splats, then the selected.
  bins: array<atomic<u32>>,
}

@group(0) @binding(0) var<uniform> counting: Counting;
@group(0) @binding(1) var<storage, read> selection: array<u32>;
@group(0) @binding(2) var<storage, read_write> tally: Tally;

// Words that order as the floats do.
fn ordered(value: f32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn fromOrdered(word: u32) -> f32 {
  return bitcast<f32>(select(~word, word & 0x7fffffffu, word >= 0x80000000u));
}

fn isCounted(i: u32) -> bool {
  return i < counting.page.count && isPresent(storedCenters[i]);
}

@compute @workgroup_size(THREADS)
fn findRange(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if !isCounted(i) {
    return;
  }
  // Few splats set a record, and a load is far cheaper than a contended write.
  let word = ordered(propertyOf(i, counting.property, counting.worldFromStored, counting.logScale));
  if word > atomicLoad(&tally.high) {
    atomicMax(&tally.high, word);
  }
  if ~word > atomicLoad(&tally.lowInverted) {
    atomicMax(&tally.lowInverted, ~word);
  }
}

@compute @workgroup_size(THREADS)
fn count(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if !isCounted(i) {
    return;
  }
  let low = fromOrdered(~atomicLoad(&tally.lowInverted));
  let span = max(fromOrdered(atomicLoad(&tally.high)) - low, 1e-30);
  let value = propertyOf(i, counting.property, counting.worldFromStored, counting.logScale);
  let bin = min(u32(saturate((value - low) / span) * f32(BINS)), BINS - 1u);
  atomicAdd(&tally.bins[bin], 1u);
  let index = counting.page.firstBit + i;
  if (selection[index / 32u] & bitOf(index)) != 0u {
    atomicAdd(&tally.bins[BINS + bin], 1u);
  }
}
