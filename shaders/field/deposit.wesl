// Spreads surfels over a grid, in fixed point.
import package::remesh::band::cornerOffset;
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::dense::{FIXED_ONE, indexOf, inGrid};
import super::samples::{Surfel, spiral};

// The side of the grid's cells, in voxels.
@group(0) @binding(10) var<uniform> cellSide: f32;
@group(0) @binding(11) var<storage, read> surfels: array<Surfel>;
@group(0) @binding(12) var<storage, read_write> sums: array<atomic<i32>>;
@group(0) @binding(13) var<storage, read> factors: array<f32>;
@group(0) @binding(14) var<storage, read> moments: array<vec3f>;

const MOST_POINTS = 8192.0;

fn add(point: vec3f, amount: f32) {
  let low = vec3i(floor(point));
  if !inGrid(low) || !inGrid(low + 1) {
    return;
  }
  // The last corner takes what rounding left. A dipole's two charges must cancel exactly, or they are felt far away.
  var left = i32(round(FIXED_ONE * amount));
  for (var i = 0u; i < 7u; i++) {
    let shares = 1.0 - abs(point - vec3f(low + cornerOffset(i)));
    let part = i32(round(FIXED_ONE * amount * shares.x * shares.y * shares.z));
    atomicAdd(&sums[indexOf(low + cornerOffset(i))], part);
    left -= part;
  }
  atomicAdd(&sums[indexOf(low + 1)], left);
}

// Area, which FACTORS weights; or with DIPOLES, minus the divergence of the moments, as a charge just inside and its
// opposite just outside.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE || surfels[item].area == 0.0 {
    return;
  }
  let surfel = surfels[item];
  // Wider in a haze, where single splats say less about the surface.
  let radius = mix(1.5, 1.0, surfel.crisp) * surfel.radius / cellSide;
  let count = clamp(ceil(radius * radius), 3.0, MOST_POINTS);
  var amount = surfel.area / (cellSide * cellSide * count);
  var normal = surfel.normal;
  @if(FACTORS) {
    amount *= factors[item];
  }
  @if(DIPOLES) {
    let strength = length(moments[item]);
    if strength < 1e-3 {
      return;
    }
    amount *= strength;
    normal = moments[item] / strength;
  }
  for (var i = 0u; f32(i) < count; i++) {
    // As dense as `falloff`.
    let distance = radius * sqrt(1.0 - pow((f32(i) + 0.5) / count, 1.0 / 3.0));
    let point = surfel.center / cellSide + spiral(normal, item + i, distance);
    @if(!DIPOLES) add(point, amount);
    @if(DIPOLES) add(point - 0.5 * normal, amount);
    @if(DIPOLES) add(point + 0.5 * normal, -amount);
  }
}
