// A dense grid, with x fastest. Coordinates are in voxels, with corners at whole numbers.
@group(0) @binding(30) var<uniform> fieldSize: vec3i;

// Sums are kept in fixed point, since WebGPU has no float atomics. That also makes them independent of the threads' order.
const FIXED_ONE = 262144.0;

fn indexOf(corner: vec3i) -> u32 {
  return u32(corner.x + fieldSize.x * (corner.y + fieldSize.y * corner.z));
}

fn cornerAt(index: u32) -> vec3i {
  let row = i32(index) / fieldSize.x;
  return vec3i(i32(index) % fieldSize.x, row % fieldSize.y, row / fieldSize.y);
}

fn inGrid(corner: vec3i) -> bool {
  return all(corner >= vec3i(0)) && all(corner < fieldSize);
}

// Of a bin of the grid's transform, in cycles per voxel.
fn frequencyOf(bin: vec3i) -> vec3f {
  return vec3f(select(bin, bin - fieldSize, 2 * bin > fieldSize)) / vec3f(fieldSize);
}
