// Disjoint sets that many threads unite at once. No thread waits for another, and the root of a set is its lowest member
// whatever their order. Each node must start as its own parent.
@group(0) @binding(40) var<storage, read_write> parents: array<atomic<u32>>;

fn rootOf(start: u32) -> u32 {
  var node = start;
  for (var parent = atomicLoad(&parents[node]); parent != node;) {
    let grandparent = atomicLoad(&parents[parent]);
    if grandparent != parent {
      atomicMin(&parents[node], grandparent);
    }
    node = parent;
    parent = grandparent;
  }
  return node;
}

fn unite(first: u32, second: u32) {
  var pair = vec2u(rootOf(first), rootOf(second));
  while pair.x != pair.y {
    let high = max(pair.x, pair.y);
    let low = min(pair.x, pair.y);
    let previous = atomicMin(&parents[high], low);
    if previous == high {
      return;
    }
    // Another thread gave it a parent first, and that one must join too.
    pair = vec2u(rootOf(previous), rootOf(low));
  }
}
