// Gives each point of a cloud a plane, and then turns its normal to the outside.
import package::bvh::surface::directionOf;
import super::neighbours::{CROWD, nearestWithin, neighboursOf};
import super::stored::{THREADS, itemOf, surfacePlanes, surfacePosition, workSlice};

@group(0) @binding(4) var<uniform> usualRadius: f32;
// Normals that point outwards: one for each point, or with GUIDED, one for each point of the bound BVH.
@group(0) @binding(5) var<storage, read> outwardNormals: array<f32>;

const ENOUGH = 10.0;
// The variance across the plane, as a share of the lesser one within it.
const FLAT = 0.08;

// The normal of a covariance, and how far from flat it is. The powers of its adjugate tend to the normal's outer product.
fn planeOf(covariance: mat3x3f) -> vec4f {
  let adjugate = mat3x3f(cross(covariance[1], covariance[2]), cross(covariance[2], covariance[0]), cross(covariance[0], covariance[1]));
  var power = adjugate;
  for (var i = 0u; i < 5u; i++) {
    power *= 1.0 / max(power[0].x + power[1].y + power[2].z, 1e-20);
    power *= power;
  }
  let larger = select(power[0], power[1], power[1].y > power[0].x);
  let normal = directionOf(select(larger, power[2], power[2].z > max(power[0].x, power[1].y)));
  let spread = covariance[0].x + covariance[1].y + covariance[2].z;
  // Points along one scan line have no plane, however thin the line is.
  let across = dot(normal, covariance * normal) + 1e-3 * spread;
  return vec4f(normal, across * spread / max(dot(normal, adjugate * normal), 1e-20));
}

// The radius grows where points are sparse or noisy, and shrinks where they crowd, as they do near a scanner.
@compute @workgroup_size(THREADS)
fn fit(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if itemOf(id, thread) >= workSlice.count {
    return;
  }
  let point = workSlice.first + itemOf(id, thread);
  var radius = usualRadius;
  var plane = vec4f(0.0, 0.0, 0.0, radius);
  var hasPlane = false;
  for (var attempt = 0u; attempt < 10u; attempt++) {
    let near = neighboursOf(surfacePosition(point), radius);
    if near.count >= CROWD {
      if hasPlane {
        break;
      }
      radius *= 0.4;
      continue;
    }
    let mean = near.sum / near.count;
    let found = planeOf(near.products * (1.0 / near.count) - mat3x3f(mean * mean.x, mean * mean.y, mean * mean.z));
    plane = vec4f(found.xyz, radius);
    hasPlane = near.count >= ENOUGH;
    if hasPlane && (found.w < 2.0 * FLAT || near.count > CROWD / 3.0) {
      break;
    }
    radius *= select(1.5, 2.0, near.count < ENOUGH / 3.0);
  }
  surfacePlanes[point] = plane;
}

@compute @workgroup_size(THREADS)
fn orient(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if itemOf(id, thread) >= workSlice.count {
    return;
  }
  let point = workSlice.first + itemOf(id, thread);
  var guide = point;
  @if(GUIDED) { guide = nearestWithin(surfacePosition(point), 3e38).element; }
  let outwards = vec3f(outwardNormals[3u * guide], outwardNormals[3u * guide + 1u], outwardNormals[3u * guide + 2u]);
  let plane = surfacePlanes[point];
  let along = dot(plane.xyz, outwards);
  surfacePlanes[point] = vec4f(select(sign(along) * plane.xyz, outwards, along == 0.0), plane.w);
}
