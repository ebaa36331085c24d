// Trees that are built together. Their leaves lie end to end, and each tree has one node slot per leaf.
struct Forest {
  treeCount: u32,
  leafCount: u32,
  // Where the first tree starts in the node buffer.
  firstNode: u32,
}

struct Tree {
  // The cube that Morton codes divide.
  cubeCorner: vec3f,
  cubeSide: f32,
  firstLeaf: u32,
  leafCount: u32,
}

@group(1) @binding(1) var<uniform> forest: Forest;
@group(1) @binding(2) var<storage, read> trees: array<Tree>;

fn treeIndexOf(leaf: u32) -> u32 {
  var found = 0u;
  var end = forest.treeCount;
  while end - found > 1u {
    let middle = (found + end) / 2u;
    if trees[middle].firstLeaf <= leaf {
      found = middle;
    } else {
      end = middle;
    }
  }
  return found;
}

// Whether the tree uses this slot: a tree has one node fewer than leaves, but always a root.
fn hasNode(tree: Tree, index: u32) -> bool {
  return index == 0u || index + 1u < tree.leafCount;
}
