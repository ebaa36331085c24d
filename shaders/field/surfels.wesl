// Fits each sample's neighbourhood with a plane, whose normal has no side yet, and gives the sample its share of the area.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::samples::{ALWAYS, FULL_COVER, Surfel, sortedSamples, searchAround, nextSample, opacityOf, weightOf, falloff};

@group(0) @binding(10) var<uniform> largestRadius: f32;
@group(0) @binding(11) var<storage, read_write> surfels: array<Surfel>;
// The opacity that a neighbourhood must hold in all.
@group(0) @binding(12) var<uniform> enough: f32;

const SMALLEST_RADIUS = 1.9;
// As in `surfels.ts`.
const POINT_AREA = 1e9;
// In radii. The neighbours of a sample at a sheet's rim are centred 0.42 away; those of a floater are further.
const FLOATER_OFFSET = 0.62;

struct Neighbourhood {
  // The sum of the offsets, and the count, both by opacity alone.
  crowd: vec4f,
  // The rest are by weight and falloff. The last member is how many times over the surface is covered.
  first: vec4f,
  second: mat3x3f,
  // Of the samples' own normals.
  facing: mat3x3f,
}

fn outer(v: vec3f) -> mat3x3f {
  return mat3x3f(v * v.x, v * v.y, v * v.z);
}

fn trace(m: mat3x3f) -> f32 {
  return m[0].x + m[1].y + m[2].z;
}

fn gather(center: vec3f, radius: f32) -> Neighbourhood {
  var sums: Neighbourhood;
  var search = searchAround(center, radius);
  for (var index = nextSample(&search); index != NONE; index = nextSample(&search)) {
    let offset = sortedSamples[index].position - center;
    if dot(offset, offset) < radius * radius {
      let other = sortedSamples[index];
      let weight = f32(search.stride) * weightOf(other, radius) * falloff(offset, radius);
      sums.crowd += f32(search.stride) * opacityOf(other) * vec4f(offset, 1.0);
      sums.first += weight * vec4f(offset, 1.0);
      sums.second += weight * outer(offset);
      sums.facing += weight * outer(other.normal);
    }
  }
  return sums;
}

// The eigenvector of the largest eigenvalue, by repeated squaring. No eigenvalue may be negative.
fn mainAxis(matrix: mat3x3f) -> vec3f {
  var m = matrix;
  for (var i = 0u; i < 8u; i++) {
    m = m * m;
    m *= 1.0 / trace(m);
  }
  return normalize(select(select(m[2], m[1], m[1].y > m[2].z), m[0], m[0].x > max(m[1].y, m[2].z)));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let own = sortedSamples[item];
  var radius = SMALLEST_RADIUS;
  var sums: Neighbourhood;
  loop {
    sums = gather(own.position, radius);
    if sums.crowd.w >= enough || radius >= largestRadius {
      break;
    }
    // Small steps, so that a floater's neighbourhood stops soon after it has reached the surface.
    radius *= clamp(sqrt(1.2 * enough / max(sums.crowd.w, 0.01)), 1.15, 1.45);
  }
  let cover = sums.first.w;
  if sums.crowd.w < enough || cover < 1e-6 || length(sums.crowd.xyz) > FLOATER_OFFSET * radius * sums.crowd.w {
    surfels[item] = Surfel(own.position, radius, vec3f(0.0, 0.0, 1.0), 0.0, 0.0, 0.0);
    return;
  }
  // Two votes for the normal: the direction in which the neighbours spread least, and the way they face.
  let mean = sums.first.xyz / cover;
  let spread = sums.second * (1.0 / cover) - outer(mean);
  let identity = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
  let normal = mainAxis(2.0 * (identity - spread * (1.0 / max(trace(spread), 1e-4))) + sums.facing * (1.0 / cover));
  let weight = weightOf(own, radius);
  let area = weight / max(FULL_COVER, max(cover, weight * falloff(vec3f(0.0), radius)));
  // Points are measured on a surface, however it folds. Splats are only there to look right.
  let depth = sqrt(max(0.0, dot(normal, spread * normal))) / radius;
  let crisp = select(1.0 - smoothstep(0.06, 0.14, depth), 1.0, own.area >= POINT_AREA);
  surfels[item] = Surfel(own.position + normal * dot(normal, mean), radius, normal, area, crisp, ALWAYS);
}
