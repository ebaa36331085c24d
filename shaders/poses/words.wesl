// Names the nearest word for each descriptor. The pool holds the vocabulary, and then the descriptors.
import super::nearest::nearest;

struct Lookup {
  vocabularySize: u32,
  first: u32,
  count: u32,
}

@group(0) @binding(1) var<uniform> lookup: Lookup;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < lookup.count {
    let index = lookup.first + id.x;
    words[index] = nearest(lookup.vocabularySize + index, 0u, lookup.vocabularySize).index;
  }
}
