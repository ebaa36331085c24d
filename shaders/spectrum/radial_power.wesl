// The mean power of each ring. Without float atomics, bins cannot add themselves to a ring, so a workgroup gathers one:
// each row of the spectrum crosses the ring in one run of columns, and in its mirror image.

@group(0) @binding(0) var<uniform> size: vec2u;
@group(0) @binding(1) var<storage, read> bins: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> rings: array<f32>;

const INVOCATIONS = 64u;
// Many bins lie exactly halfway between two rings. This gives them to the outer one, where rounding would otherwise decide.
const HALF_RING = 0.5 - 1.0 / 1024.0;

// Power, and the number of bins.
var<workgroup> partials: array<vec2f, INVOCATIONS>;

// Lengths are in rings, which are one bin of the shorter side apart.
fn firstColumnOf(ring: u32, y: f32, ringsPerColumn: f32) -> u32 {
  let inner = f32(ring) - 1.0 + HALF_RING;
  if (y >= inner) {
    return 0u;
  }
  return min(u32(ceil(sqrt((inner - y) * (inner + y)) / ringsPerColumn)), size.x / 2u + 1u);
}

@compute @workgroup_size(INVOCATIONS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let ring = group.x;
  let ringsPerBin = f32(min(size.x, size.y)) / vec2f(size);
  var total = vec2f();
  for (var row = local; row < size.y; row += INVOCATIONS) {
    let y = f32(min(row, size.y - row)) * ringsPerBin.y;
    let end = firstColumnOf(ring + 1u, y, ringsPerBin.x);
    for (var column = firstColumnOf(ring, y, ringsPerBin.x); column < end; column++) {
      // A real picture's spectrum is symmetric, so a column stands for its mirror image too, unless it is its own.
      let weight = select(2.0, 1.0, column == 0u || 2u * column == size.x);
      let bin = bins[row * size.x + column];
      total += weight * vec2f(dot(bin, bin), 1.0);
    }
  }
  partials[local] = total;
  workgroupBarrier();
  if (local == 0u) {
    for (var other = 1u; other < INVOCATIONS; other++) {
      total += partials[other];
    }
    rings[ring] = total.x / total.y;
  }
}
