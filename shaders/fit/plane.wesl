// A splat's plane: where the camera's rays meet its highest density (as in RaDe-GS). It is kept as the vector m for which
// m . offset = 1 at the plane's points, so that m is along the normal and m . ray is the inverse of the depth. Blending
// these vectors in place of colours thus gives a picture of both.
import super::parameters::axesOf;

// Keeps the plane of a flat splat that is seen edge on from holding the ray.
const ROUNDNESS = 0.005;

struct Plane {
  vector: vec3f,
  // The splat's axes, and the inverse variance along each as a share of their sum.
  axes: mat3x3f,
  shares: vec3f,
  // The normal, of such a length that it is `vector` times `reach`.
  normal: vec3f,
  reach: f32,
}

struct PlaneGradient {
  byOffset: vec3f,
  byLogScales: vec3f,
  torque: vec3f,
}

// `offset` leads from the camera to the splat.
fn planeOf(offset: vec3f, rotation: vec4f, logScales: vec3f) -> Plane {
  let axes = axesOf(rotation, vec3f(0.0));
  let inverseVariances = exp(2.0 * (min(logScales.x, min(logScales.y, logScales.z)) - logScales));
  let shares = inverseVariances / dot(inverseVariances, vec3f(1.0));
  let normal = axes * ((shares + ROUNDNESS) * (offset * axes));
  let reach = dot(normal, offset);
  return Plane(normal / reach, axes, shares, normal, reach);
}

fn planeBackward(plane: Plane, offset: vec3f, byVector: vec3f) -> PlaneGradient {
  let along = dot(byVector, plane.vector);
  let byNormal = (byVector - along * offset) / plane.reach;
  let throughNormal = plane.axes * ((plane.shares + ROUNDNESS) * (byNormal * plane.axes));
  let byShares = (byNormal * plane.axes) * (offset * plane.axes);
  return PlaneGradient(
    throughNormal - along * plane.vector,
    -2.0 * plane.shares * (byShares - dot(plane.shares, byShares)),
    cross(plane.normal, byNormal) - cross(offset, throughNormal),
  );
}
