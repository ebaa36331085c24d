// Sets points against a surface: as matches for ICP, or as signed distances.
import package::bvh::closest_point::{Nearest, nothingNear};
import package::bvh::surface::directionOf;
import super::neighbours::{nearestWithin, neighboursOf};
import super::stored::{THREADS, itemOf, surfaceIndices, surfacePlanes, surfacePosition, workSlice};

struct Search {
  sampleCount: u32,
  reach: f32,
}

@group(0) @binding(4) var<uniform> search: Search;
@group(0) @binding(5) var<storage, read> samples: array<f32>;
@group(0) @binding(6) var<storage, read> poses: array<mat4x4f>;
@group(0) @binding(7) var<storage, read_write> matches: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> deviations: array<f32>;

// A sample lies past the surface's rim if it is farther to the side than this share of its height, plus some leeway.
const STEEPEST = 0.5;
// That leeway, in radii of a point's neighbourhood.
const BETWEEN_POINTS = 0.6;
// What single precision may be off by, as a share of a triangle's coordinates.
const ROUNDING = 2e-6;

// The nearest place on the surface.
struct Foot {
  position: vec3f,
  normal: vec3f,
  leeway: f32,
}

fn footOf(nearest: Nearest) -> Foot {
  @if(BVH_POINTS) {
    let plane = surfacePlanes[nearest.element];
    return Foot(surfacePosition(nearest.element), plane.xyz, BETWEEN_POINTS * plane.w);
  }
  @else {
    let a = surfacePosition(surfaceIndices[3u * nearest.element]);
    let ab = surfacePosition(surfaceIndices[3u * nearest.element + 1u]) - a;
    let ac = surfacePosition(surfaceIndices[3u * nearest.element + 2u]) - a;
    let size = length(a) + length(ab) + length(ac);
    return Foot(a + nearest.uv.x * ab + nearest.uv.y * ac, directionOf(cross(ab, ac)), ROUNDING * size);
  }
}

fn posedSample(item: u32) -> vec3f {
  let at = 3u * (item % search.sampleCount);
  return (poses[item / search.sampleCount] * vec4f(samples[at], samples[at + 1u], samples[at + 2u], 1.0)).xyz;
}

@compute @workgroup_size(THREADS)
fn findMatches(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if itemOf(id, thread) >= workSlice.count {
    return;
  }
  let item = workSlice.first + itemOf(id, thread);
  let position = posedSample(item);
  let nearest = nearestWithin(position, search.reach);
  var found = vec4f();
  if nearest.instance != nothingNear().instance {
    let foot = footOf(nearest);
    let height = dot(foot.normal, position - foot.position);
    let aside = length(position - foot.position - height * foot.normal);
    found = select(found, vec4f(foot.normal, height), aside <= foot.leeway + STEEPEST * abs(height));
  }
  matches[item] = found;
}

// Positive outside. Beside an edge or a corner, one face's normal can give the wrong side, so the normals of all that
// meet there are added up, each by its angle (Bærentzen and Aanæs 2005). The triangles need not share their vertices.
@compute @workgroup_size(THREADS)
fn findDeviations(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if itemOf(id, thread) >= workSlice.count {
    return;
  }
  let item = workSlice.first + itemOf(id, thread);
  let position = posedSample(item);
  let nearest = nearestWithin(position, search.reach);
  var foot = footOf(nearest);
  @if(!BVH_POINTS) if abs(dot(foot.normal, position - foot.position)) < 0.99 * nearest.distance {
    foot.normal = neighboursOf(foot.position, foot.leeway).sum;
  }
  deviations[item] = select(nearest.distance, -nearest.distance, dot(foot.normal, position - foot.position) < 0.0);
}
