// How far along `edge`, from `start`, the segment is nearest to zero.
fn alongEdge(start: vec3f, edge: vec3f) -> f32 {
  return saturate(-dot(start, edge) / max(dot(edge, edge), 1e-37));
}

// The (u, v, distance) of a triangle's point that is nearest to zero. Segments and points are triangles without area.
fn nearestOnTriangle(a: vec3f, ab: vec3f, ac: vec3f, unitNormal: vec3f) -> vec3f {
  let acrossAb = cross(unitNormal, ab);
  let acrossAc = cross(ac, unitNormal);
  let inPlane = -vec2f(dot(a, acrossAc), dot(a, acrossAb)) / max(dot(ac, acrossAb), 1e-37);
  if all(inPlane > vec2f()) && inPlane.x + inPlane.y < 1.0 {
    return vec3f(inPlane, length(a + inPlane.x * ab + inPlane.y * ac));
  }
  let onAb = alongEdge(a, ab);
  let onAc = alongEdge(a, ac);
  let onBc = alongEdge(a + ab, ac - ab);
  let first = vec3f(onAb, 0.0, length(a + onAb * ab));
  let second = vec3f(0.0, onAc, length(a + onAc * ac));
  let third = vec3f(1.0 - onBc, onBc, length(a + ab + onBc * (ac - ab)));
  let better = select(first, second, second.z < first.z);
  return select(better, third, third.z < better.z);
}
