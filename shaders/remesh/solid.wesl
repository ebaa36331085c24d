// The whole result while it is being finished: quads, and vertices on a fine lattice. Geometry is worked out in steps of
// the lattice, counted from the grid's origin. Those are whole numbers, so differences between vertices are exact.
struct Lattice {
  // The lattice point below the grid's origin, in steps from the model's zero.
  base: vec3f,
  // In the model's units. It is a power of two.
  step: f32,
  // From `base` to the grid's origin, in steps.
  shift: vec3f,
  stepsPerVoxel: f32,
  // The plane of a flat base, as in `cutters.wesl`.
  basePlane: vec4f,
}

@group(0) @binding(24) var<uniform> lattice: Lattice;
// Three words for each quad, which lets a binding hold a third more. See `loadQuad`.
@group(0) @binding(25) var<storage, read_write> solidQuads: array<u32>;
// In the model's units.
@group(0) @binding(26) var<storage, read_write> solidPositions: array<f32>;

const INDEX_BITS = 0xffffffu;
// In voxels: how far above the plane the fit may leave a vertex of the base's rim.
const RIM_SLACK = 0.05;

// Counter-clockwise from outside. The diagonal from the first vertex to the third cuts it into triangles.
fn loadQuad(index: u32) -> vec4u {
  let words = vec3u(solidQuads[3u * index], solidQuads[3u * index + 1u], solidQuads[3u * index + 2u]);
  return vec4u(words & vec3u(INDEX_BITS), dot(words >> vec3u(24u), vec3u(1u, 0x100u, 0x10000u)));
}

fn packQuad(quad: vec4u) -> vec3u {
  return quad.xyz | ((vec3u(quad.w) >> vec3u(0u, 8u, 16u)) << vec3u(24u));
}

fn storeQuad(index: u32, quad: vec4u) {
  let words = packQuad(quad);
  for (var i = 0u; i < 3u; i++) {
    solidQuads[3u * index + i] = words[i];
  }
}

// The first or the second triangle of a quad.
fn halfOf(quad: vec4u, which: u32) -> vec3u {
  return select(quad.xyz, quad.xzw, which == 1u);
}

fn loadPoint(vertex: u32) -> vec3f {
  let position = vec3f(solidPositions[3u * vertex], solidPositions[3u * vertex + 1u], solidPositions[3u * vertex + 2u]);
  return round(position / lattice.step) - lattice.base;
}

fn storePoint(vertex: u32, point: vec3f) {
  let position = (round(point) + lattice.base) * lattice.step;
  for (var axis = 0u; axis < 3u; axis++) {
    solidPositions[3u * vertex + axis] = position[axis];
  }
}

fn loadCorners(triangle: vec3u) -> mat3x3f {
  return mat3x3f(loadPoint(triangle.x), loadPoint(triangle.y), loadPoint(triangle.z));
}

// As long as twice the area.
fn areaNormal(corners: mat3x3f) -> vec3f {
  return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

fn stepsFromVoxels(point: vec3f) -> vec3f {
  return point * lattice.stepsPerVoxel + lattice.shift;
}

fn voxelsFromSteps(point: vec3f) -> vec3f {
  return (point - lattice.shift) / lattice.stepsPerVoxel;
}

// Puts a point, in voxels, on the base's plane if it is below that or only just above.
fn ontoBase(point: vec3f) -> vec3f {
  let height = dot(lattice.basePlane, vec4f(point, 1.0));
  return point - select(0.0, height, height < RIM_SLACK) * lattice.basePlane.xyz;
}
