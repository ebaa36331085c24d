// A surfel's outside is the side that can be seen from far away.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::dense::{FIXED_ONE, indexOf, inGrid};
import super::samples::{ALWAYS, FULL_COVER, Surfel, sortedSamples, searchAround, nextSample, weightOf, falloff, spiral};

@group(0) @binding(10) var<uniform> cellSide: f32;
// 1 if the samples' own normals point outwards.
@group(0) @binding(11) var<uniform> trusted: f32;
@group(0) @binding(12) var<storage, read> surfels: array<Surfel>;
@group(0) @binding(13) var<storage, read> cover: array<i32>;
// The mean over rays of their direction and of 1, each times the light that gets through. A hemisphere counts as 1.
@group(0) @binding(14) var<storage, read_write> exposure: array<vec4f>;
// With the areas shared anew.
@group(0) @binding(15) var<storage, read_write> visible: array<Surfel>;
// The outward normal. It shrinks to nothing where both sides are well seen, since a sheet encloses no volume.
@group(0) @binding(16) var<storage, read_write> moments: array<vec3f>;

const RAYS = 12u;
// In cells: clear of the surfel's own layer.
const LIFT = 2.0;
// The optical depth of one layer of surface.
const DEPTH = 5.0;

fn skyAbove(center: vec3f, normal: vec3f, seed: u32) -> vec4f {
  var sum = vec4f(0.0);
  for (var ray = 0u; ray < RAYS; ray++) {
    let share = (f32(ray) + 0.5) / f32(RAYS);
    let direction = spiral(normal, seed + ray, sqrt(share)) + normal * sqrt(1.0 - share);
    var layers = 0.0;
    for (var point = center / cellSide + LIFT * normal + 0.5; layers < 1.0; point += direction) {
      let cell = vec3i(floor(point));
      if !inGrid(cell) {
        sum += exp(-DEPTH * layers) * vec4f(direction, 1.0);
        break;
      }
      layers += f32(cover[indexOf(cell)]) / FIXED_ONE;
    }
  }
  return sum / f32(RAYS);
}

@compute @workgroup_size(THREADS)
fn look(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE || surfels[item].area == 0.0 {
    return;
  }
  let surfel = surfels[item];
  let seen = skyAbove(surfel.center, surfel.normal, item) + skyAbove(surfel.center, -surfel.normal, item);
  // A given normal decides where no ray gets out.
  let given = sortedSamples[item].normal;
  exposure[item] = seen + trusted * max(0.0, 0.1 - seen.w) * vec4f(given, length(given));
}

fn visibility(sky: vec4f) -> f32 {
  return smoothstep(0.0, 0.08, sky.w);
}

// Neighbours vote on the side, and the area is shared anew among the samples that are not buried.
@compute @workgroup_size(THREADS)
fn vote(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  var surfel = surfels[item];
  let own = visibility(exposure[item]) * weightOf(sortedSamples[item], surfel.radius);
  var sky = vec4f(0.0);
  var crisp = 0.0;
  var total = 0.0;
  var search = searchAround(surfel.center, surfel.radius);
  for (var index = nextSample(&search); own > 0.0 && index != NONE; index = nextSample(&search)) {
    let near = f32(search.stride) * falloff(surfels[index].center - surfel.center, surfel.radius);
    if near > 0.0 {
      let theirs = exposure[index];
      let weight = near * visibility(theirs) * weightOf(sortedSamples[index], surfel.radius);
      sky += weight * theirs;
      crisp += weight * surfels[index].crisp;
      total += weight;
    }
  }
  // The mean direction to the sky is 2/3 long on the face of a solid, and nothing on a sheet.
  let outward = sky.xyz / max(sky.w, 1e-12);
  let alike = dot(surfel.normal, outward);
  let oneSided = smoothstep(0.2, 0.45, abs(alike));
  // In a haze the fitted plane may stand edge-on, and then that direction is the better normal.
  let hazy = normalize(outward + alike * surfel.normal + 1e-12) * smoothstep(0.03, 0.2, length(outward));
  surfel.crisp = smoothstep(0.3, 0.7, crisp / max(total, 1e-12));
  moments[item] = mix(hazy, oneSided * sign(alike) * surfel.normal, surfel.crisp);
  surfel.wallBelow = select(0.02, select(0.25, ALWAYS, oneSided <= 0.5), surfel.crisp > 0.5);
  surfel.area = own / max(FULL_COVER, max(total, own * falloff(vec3f(0.0), surfel.radius)));
  visible[item] = surfel;
}
