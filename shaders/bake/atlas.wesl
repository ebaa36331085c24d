// Which point of a mesh each texel of its atlas shows.
@group(0) @binding(1) var<storage, read> atlasIndices: array<u32>;
@group(0) @binding(2) var<storage, read> atlasUvs: array<vec2f>;
// In texels.
@group(0) @binding(3) var<uniform> atlasSide: u32;

fn verticesOf(triangle: u32) -> vec3u {
  return vec3u(atlasIndices[3u * triangle], atlasIndices[3u * triangle + 1u], atlasIndices[3u * triangle + 2u]);
}

// In texels.
fn flatCornersOf(triangle: u32) -> mat3x2f {
  let three = verticesOf(triangle);
  return mat3x2f(atlasUvs[three.x], atlasUvs[three.y], atlasUvs[three.z]) * f32(atlasSide);
}

// The corners' weights at the triangle's point nearest to `point`, and in w how far that is, squared.
fn nearestWeights(corners: mat3x2f, point: vec2f) -> vec4f {
  // Each of these has a value for the edge from each corner to the next.
  let rows = transpose(corners);
  let edgeX = rows[0].yzx - rows[0];
  let edgeY = rows[1].yzx - rows[1];
  let x = point.x - rows[0];
  let y = point.y - rows[1];
  let areas = edgeX * y - edgeY * x;
  if all(areas > vec3f()) || all(areas < vec3f()) {
    return vec4f(areas.yzx / (areas.x + areas.y + areas.z), 0.0);
  }
  let shares = saturate((x * edgeX + y * edgeY) / max(edgeX * edgeX + edgeY * edgeY, vec3f(1e-20)));
  let gaps = (x - shares * edgeX) * (x - shares * edgeX) + (y - shares * edgeY) * (y - shares * edgeY);
  let first = vec4f(1.0 - shares.x, shares.x, 0.0, gaps.x);
  let better = select(first, vec4f(0.0, 1.0 - shares.y, shares.y, gaps.y), gaps.y < gaps.x);
  return select(better, vec4f(shares.z, 0.0, 1.0 - shares.z, gaps.z), gaps.z < better.w);
}
