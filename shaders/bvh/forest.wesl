// Trees that are built or fitted together. A stage has a thread for each of their leaves or nodes, which lie end to end.
struct Forest {
  treeCount: u32,
  itemCount: u32,
}

struct Tree {
  // Its share of the stage's items.
  first: u32,
  count: u32,
  // Where it starts among the leaves' boxes, in the builder's links, and in its page.
  firstLeaf: u32,
  firstLink: u32,
  firstNode: u32,
}

@group(1) @binding(5) var<uniform> forest: Forest;
@group(1) @binding(6) var<storage, read> trees: array<Tree>;

fn treeIndexOf(item: u32) -> u32 {
  var found = 0u;
  var end = forest.treeCount;
  while end - found > 1u {
    let middle = (found + end) / 2u;
    if trees[middle].first <= item {
      found = middle;
    } else {
      end = middle;
    }
  }
  return found;
}
