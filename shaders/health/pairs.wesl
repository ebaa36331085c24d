// A list of pairs of numbers that threads add to. Those that do not fit are still counted.
import package::remesh::slice::{NONE, itemOf};

struct PairList {
  count: atomic<u32>,
  pairs: array<vec2u>,
}

@group(0) @binding(20) var<storage, read_write> listedPairs: PairList;
// Where the items that are run for this list start.
@group(0) @binding(19) var<uniform> firstItem: u32;

fn listingItemOf(workgroup: vec3u, thread: u32) -> u32 {
  let item = itemOf(workgroup, thread);
  return select(firstItem + item, NONE, item == NONE);
}

fn listPair(first: u32, second: u32) {
  // The count stops far short of wrapping.
  if atomicLoad(&listedPairs.count) < 0x40000000u {
    let at = atomicAdd(&listedPairs.count, 1u);
    if at < arrayLength(&listedPairs.pairs) {
      listedPairs.pairs[at] = vec2u(first, second);
    }
  }
}
