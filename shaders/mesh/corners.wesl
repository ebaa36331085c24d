// Corner 3 f + i is the ith of face f.

fn cornerAfter(corner: u32) -> u32 {
  return select(corner + 1u, corner - 2u, corner % 3u == 2u);
}

fn cornerBefore(corner: u32) -> u32 {
  return select(corner - 1u, corner + 2u, corner % 3u == 0u);
}

// Whether two of a face's three vertices are the same.
fn isCollapsed(three: vec3u) -> bool {
  return any(three == three.yzx);
}
