// Which cells of a tile, 4 x 4 pixels each, a splat still matters to. Only pixels that have not stopped count: the
// end of a long list is walked for a few open pixels, and nearly all of it misses them.
import super::footprint::Outline;

const CELL_PX = 4u;
const CELLS_PER_SIDE = 4u;
const CELLS = 16u;
// Adding this leaves a small number, rounded, in the low bits of the float. Conversions are eight times as slow.
const ROUNDING = 12582912.0;

// A bit for each pixel of the tile, by rows.
var<workgroup> stoppedPixels: array<atomic<u32>, 8>;

// `bits` are for the pixels of one row, from `inTile` on.
fn markStopped(inTile: vec2u, bits: u32) {
  atomicOr(&stoppedPixels[inTile.y / 2u], bits << (16u * (inTile.y % 2u) + inTile.x));
}

// For each of four rows, the bits of the pixels whose centres lie left of `x`.
fn pixelsBefore(x: vec4f) -> vec4u {
  return (vec4u(1u) << bitcast<vec4u>(clamp(x, vec4f(0.0), vec4f(16.0)) + ROUNDING)) - 1u;
}

// A bit for each cell, by rows. `corner` is the centre of the tile's first pixel, from the splat's centre.
fn cellsReached(outline: Outline, corner: vec2f) -> u32 {
  let pxPerU = 1.0 / outline.u.x;
  var cells = 0u;
  for (var band = 0u; band < CELLS_PER_SIDE; band++) {
    let open = ~vec2u(atomicLoad(&stoppedPixels[2u * band]), atomicLoad(&stoppedPixels[2u * band + 1u]));
    let y = corner.y + (vec4f(0.0, 1.0, 2.0, 3.0) + f32(CELL_PX * band));
    let v = outline.vy * y;
    let room = outline.level - v * v;
    if any(room > vec4f(0.0)) && any(open != vec2u(0u)) {
      let middle = outline.slopes.x * y + (0.5 - corner.x);
      let reach = max(room, vec4f(0.0)) * inverseSqrt(max(room, vec4f(1e-12))) * pxPerU;
      let rows = (pixelsBefore(middle + reach) ^ pixelsBefore(middle - reach)) & (open.xxyy >> vec4u(0u, 16u, 0u, 16u));
      // Each group of four columns becomes its lowest bit, and the product lays those side by side.
      var columns = rows.x | rows.y | rows.z | rows.w;
      columns |= columns >> 2u;
      columns |= columns >> 1u;
      cells |= ((((columns & 0x1111u) * 0x1248u) >> 12u) & 15u) << (CELLS_PER_SIDE * band);
    }
  }
  return cells;
}
