// Unites the solid that Poisson's equation gives with a wall around every surfel that bounds no volume.
import package::remesh::slice::{THREADS, NONE, itemOf};
import package::remesh::band::{cornerOffset, unit};
import super::dense::{FIXED_ONE, indexOf, cornerAt, inGrid};
import super::samples::{Surfel, sortedSamples, distanceToDisc};

@group(0) @binding(10) var<uniform> standOff: f32;
@group(0) @binding(11) var<storage, read> surfels: array<Surfel>;
// 1 more inside than at the grid's first corner.
@group(0) @binding(13) var<storage, read> indicator: array<f32>;
// The complement of the least distance to a disc, so that a cleared word means none within reach.
@group(0) @binding(14) var<storage, read_write> walls: array<atomic<u32>>;
@group(0) @binding(15) var<storage, read_write> united: array<f32>;
// For each surfel, the indicator at its sample.
@group(0) @binding(16) var<storage, read_write> probes: array<f32>;
// On a coarser grid: the surfels' areas times their probes, and the areas alone.
@group(0) @binding(17) var<storage, read> probeSums: array<i32>;
@group(0) @binding(18) var<storage, read> weightSums: array<i32>;
@group(0) @binding(19) var<uniform> coarse: CoarseGrid;

struct CoarseGrid {
  size: vec3i,
  cellSide: f32,
}

// How far the blurred indicator takes to rise by 1, at its steepest.
const RISE = 2.7;
// Where the indicator is lower at the samples, they enclose too little to be the surface of a solid.
const LOWEST_LEVEL = 0.15;

fn shareOf(point: vec3f, corner: vec3i) -> f32 {
  let shares = 1.0 - abs(point - vec3f(corner));
  return shares.x * shares.y * shares.z;
}

@compute @workgroup_size(THREADS)
fn probe(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let point = sortedSamples[item].position;
  var value = -indicator[0];
  for (var i = 0u; i < 8u; i++) {
    let corner = vec3i(point) + cornerOffset(i);
    value += shareOf(point, corner) * indicator[indexOf(corner)];
  }
  probes[item] = value;
}

// The mean indicator at the samples nearby, so that the surface goes through them though their areas are only estimates.
// Away from all samples it is a half.
fn levelAt(position: vec3f) -> f32 {
  let point = position / coarse.cellSide;
  var sums = vec2f(0.5, 1.0) * 0.025 * FIXED_ONE;
  for (var i = 0u; i < 8u; i++) {
    let corner = vec3i(point) + cornerOffset(i);
    let index = corner.x + coarse.size.x * (corner.y + coarse.size.y * corner.z);
    sums += shareOf(point, corner) * vec2f(f32(probeSums[index]), f32(weightSums[index]));
  }
  return sums.x / sums.y;
}

@compute @workgroup_size(THREADS)
fn thicken(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE || surfels[item].area == 0.0 {
    return;
  }
  let surfel = surfels[item];
  if levelAt(surfel.center) > surfel.wallBelow {
    return;
  }
  let radius = 0.6 * surfel.radius;
  let reach = standOff + 1.0;
  // Columns run along the axis nearest to the normal, and so cross the wall in a few steps.
  let slope = abs(surfel.normal);
  let through = vec3f(unit(select(select(2u, 1u, slope.y > slope.z), 0u, slope.x > max(slope.y, slope.z))));
  let steepness = dot(surfel.normal, through);
  let side = round(radius + reach);
  for (var u = -side; u <= side; u += 1.0) {
    for (var v = -side; v <= side; v += 1.0) {
      let column = round(surfel.center) + u * through.yzx + v * through.zxy;
      let middle = dot(surfel.center - column, surfel.normal) / steepness;
      for (var depth = ceil(middle - reach / abs(steepness)); depth <= middle + reach / abs(steepness); depth += 1.0) {
        let corner = column + depth * through;
        let distance = distanceToDisc(corner, surfel, radius);
        if distance < reach && inGrid(vec3i(corner)) {
          atomicMax(&walls[indexOf(vec3i(corner))], ~bitcast<u32>(distance));
        }
      }
    }
  }
}

@compute @workgroup_size(THREADS)
fn unite(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let word = atomicLoad(&walls[item]);
  let wall = select(bitcast<f32>(~word) - standOff, 1.0, word == 0u);
  let value = indicator[item] - indicator[0];
  var level = LOWEST_LEVEL;
  if value > 0.02 {
    level = clamp(levelAt(vec3f(cornerAt(item))), LOWEST_LEVEL, 0.8);
  }
  united[item] = min(wall, RISE * (level - value));
}
