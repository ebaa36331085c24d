// The panorama around the scene, and directions drawn in proportion to its brightness.
import super::random::PI;

struct Sky {
  // Turns a texel into radiance.
  scale: f32,
  // In whole turns about +Y.
  turn: f32,
}

@group(3) @binding(0) var<uniform> sky: Sky;
@group(3) @binding(1) var skyTexels: texture_2d<f32>;
@group(3) @binding(2) var skySampler: sampler;
// Each row holds its cells' running shares, from a leading 0 to 1. One more row holds those of the rows.
@group(3) @binding(3) var skyShares: texture_2d<f32>;

struct SkyLight {
  radiance: vec3f,
  // Per steradian.
  density: f32,
}

fn skyCells() -> vec2u {
  return textureDimensions(skyShares) - 1u;
}

fn shareBefore(cell: u32, row: u32) -> f32 {
  return textureLoad(skyShares, vec2u(cell, row), 0).x;
}

fn skyLight(direction: vec3f) -> SkyLight {
  let ring = max(length(direction.xz), 1e-6);
  let longitude = atan2(direction.z, select(direction.x, 1e-9, direction.x == 0.0));
  let uv = vec2f(fract(longitude / (2.0 * PI) + 0.5 + sky.turn), atan2(ring, select(direction.y, 1e-9, direction.y == 0.0)) / PI);
  let cells = skyCells();
  let cell = min(vec2u(uv * vec2f(cells)), cells - 1u);
  let chance = (shareBefore(cell.x + 1u, cell.y) - shareBefore(cell.x, cell.y))
    * (shareBefore(cell.y + 1u, cells.y) - shareBefore(cell.y, cells.y));
  let radiance = sky.scale * textureSampleLevel(skyTexels, skySampler, uv, 0.0).rgb;
  return SkyLight(radiance, chance * f32(cells.x * cells.y) / (2.0 * PI * PI * ring));
}

// Where along a row of `count` cells, a power of two, the running share reaches `share`.
fn placeOfShare(share: f32, row: u32, count: u32) -> f32 {
  var cell = 0u;
  for (var reach = count / 2u; reach > 0u; reach /= 2u) {
    cell += select(0u, reach, shareBefore(cell + reach, row) <= share);
  }
  let before = shareBefore(cell, row);
  // Kept off the cell's edges, so that `skyLight` finds the same cell again.
  return f32(cell) + clamp((share - before) / (shareBefore(cell + 1u, row) - before), 0.002, 0.998);
}

fn towardsSky(pair: vec2f) -> vec3f {
  let cells = skyCells();
  let down = placeOfShare(pair.y, cells.y, cells.y);
  let across = placeOfShare(pair.x, u32(down), cells.x);
  let longitude = 2.0 * PI * (fract(across / f32(cells.x) - sky.turn) - 0.5);
  let fromZenith = PI * down / f32(cells.y);
  return normalize(vec3f(sin(fromZenith) * cos(longitude), cos(fromZenith), sin(fromZenith) * sin(longitude)));
}
