struct Box {
  low: vec3f,
  // While a tree is built: the leaf's index before the sort.
  source: u32,
  high: vec3f,
  // While a tree is fitted: the surface area cost of everything inside.
  cost: f32,
}

fn boxOf(low: vec3f, high: vec3f) -> Box {
  return Box(low, 0u, high, 0.0);
}

fn emptyBox() -> Box {
  return boxOf(vec3f(3e38), vec3f(-3e38));
}

fn merged(a: Box, b: Box) -> Box {
  return boxOf(min(a.low, b.low), max(a.high, b.high));
}

fn centerOf(box: Box) -> vec3f {
  return 0.5 * box.low + 0.5 * box.high;
}

// Half the surface.
fn areaOf(box: Box) -> f32 {
  let size = min(box.high - box.low, vec3f(1e15));
  return dot(size, size.yzx);
}

fn largestOf(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}
