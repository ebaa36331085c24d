// What the three stages of one radix sort pass share.
import constants::{WORKGROUP_SIZE, PER_THREAD};

const RADIX = 256u;
const BLOCK = WORKGROUP_SIZE * PER_THREAD;

// Elements with this key are left out of the result when the sort is asked to drop them.
const DROPPED_KEY = 0xffffffffu;

struct SortPass {
  shift: u32,
  digitMask: u32,
  drops: u32,
  // Without values, each key's index stands in.
  hasValues: u32,
  // The histograms are a table with a row per digit and a column per block.
  rowLength: u32,
  keptWord: u32,
}

@group(0) @binding(0) var<uniform> sortPass: SortPass;

fn digitOf(key: u32) -> u32 {
  return (key >> sortPass.shift) & sortPass.digitMask;
}

fn isKept(key: u32) -> bool {
  return key != DROPPED_KEY || sortPass.drops == 0u;
}
