// A ray against one element. Positions are given relative to the ray's origin.
import package::splats::opacity::strengthOf;
import super::element::{Gaussian, FAINTEST, SPLAT_REACH};
import super::ray::MISS;

// Turns squared standard deviations into the falloff's powers of two.
const HALF_LOG2_E = 0.7213475204;

// Where a ray meets an element. See `Hit`.
struct Contact {
  t: f32,
  uv: vec2f,
}

fn noContact() -> Contact {
  return Contact(MISS, vec2f());
}

// A ray made ready for triangles (Woop, Benthin and Wald 2013): a shear that turns it into the z axis, with z = t.
struct Shear {
  longestAxis: u32,
  factors: vec3f,
}

fn withAxisLast(v: vec3f, axis: u32) -> vec3f {
  return select(select(v, v.zxy, axis == 1u), v.yzx, axis == 0u);
}

fn shearOf(direction: vec3f) -> Shear {
  let size = abs(direction);
  let axis = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
  let turned = withAxisLast(direction, axis);
  return Shear(axis, vec3f(-turned.xy, 1.0) / turned.z);
}

fn sheared(shear: Shear, position: vec3f) -> vec3f {
  let turned = withAxisLast(position, shear.longestAxis);
  return vec3f(fma(shear.factors.xy, turned.zz, turned.xy), shear.factors.z * turned.z);
}

// Watertight, and both sides count.
fn hitTriangle(shear: Shear, cornerA: vec3f, cornerB: vec3f, cornerC: vec3f) -> Contact {
  let a = sheared(shear, cornerA);
  let b = sheared(shear, cornerB);
  let c = sheared(shear, cornerC);
  // Each edge function is plus - minus. Its sign comes from comparing the two, because a compiler may fuse the
  // subtraction with either product, and then two triangles disagree about their shared edge. A tie is inside both.
  let plus = vec3f(c.x, a.x, b.x) * vec3f(b.y, c.y, a.y);
  let minus = vec3f(c.y, a.y, b.y) * vec3f(b.x, c.x, a.x);
  if any(plus < minus) & any(plus > minus) {
    return noContact();
  }
  // Without this, rounding could let a sliver catch a ray that crosses the line through it, beyond its ends.
  if any(min(a.xy, min(b.xy, c.xy)) > vec2f()) || any(max(a.xy, max(b.xy, c.xy)) < vec2f()) {
    return noContact();
  }
  let areas = select(abs(plus - minus), vec3f(), plus == minus);
  let total = areas.x + areas.y + areas.z;
  if total == 0.0 {
    return noContact();
  }
  let weights = areas / total;
  return Contact(dot(weights, vec3f(a.z, b.z, c.z)), weights.yz);
}

// Where the ray's line is inside a convex shape: t and u on the way in, then on the way out.
fn widened(span: vec4f, t: f32, u: f32) -> vec4f {
  return vec4f(select(span.xy, vec2f(t, u), t < span.x), select(span.zw, vec2f(t, u), t > span.z));
}

// The direction is a unit vector. Measuring from the line's nearest point keeps a small, distant sphere accurate.
fn withSphere(span: vec4f, direction: vec3f, center: vec3f, radius: f32, u: f32) -> vec4f {
  let t = dot(center, direction);
  let aside = center - t * direction;
  let halfSquared = radius * radius - dot(aside, aside);
  if halfSquared <= 0.0 {
    return span;
  }
  return widened(widened(span, t - sqrt(halfSquared), u), t + sqrt(halfSquared), u);
}

// The side of a round cone: the envelope of the spheres between its ends. The quadratic is set up at the axis's point that
// is nearest to the ray, in lengths of the axis, so that a hair's length does not drown its radius.
fn withSide(span: vec4f, direction: vec3f, start: vec3f, axis: vec3f, radii: vec2f) -> vec4f {
  let size = length(axis);
  if size <= abs(radii.y - radii.x) {
    return span;
  }
  let along = axis / size;
  let taper = (radii.y - radii.x) / size;
  let slope = dot(along, direction);
  let across = along - slope * direction;
  let uNear = saturate(-dot(start - dot(start, direction) * direction, across) / max(size * dot(across, across), 1e-30));
  let center = start + uNear * axis;
  let tNear = dot(center, direction);
  let aside = (center - tNear * direction) / size;
  let radius = mix(radii.x, radii.y, uNear) / size;
  let narrowing = 1.0 - taper * taper;
  let height = radius * taper - dot(aside, along);
  let a = dot(across, across) - taper * taper;
  let b = height * slope;
  let c = narrowing * (dot(aside, aside) - radius * radius) - height * height;
  let discriminant = b * b - a * c;
  if discriminant <= 0.0 {
    return span;
  }
  let q = b + select(-1.0, 1.0, b >= 0.0) * sqrt(discriminant);
  let ts = vec2f(q / select(a, 1e-20, abs(a) < 1e-20), c / q);
  let us = uNear + (height + ts * slope) / narrowing;
  let within = (us > vec2f()) & (us < vec2f(1.0));
  let first = select(span, widened(span, tNear + size * ts.x, us.x), within.x);
  return select(first, widened(first, tNear + size * ts.y, us.y), within.y);
}

// A round cone or a sphere: where the ray enters, or where it leaves if that is before `tMin`.
fn hitRound(direction: vec3f, start: vec3f, axis: vec3f, radii: vec2f, tMin: f32) -> Contact {
  let perLength = inverseSqrt(dot(direction, direction));
  let unit = direction * perLength;
  var span = withSphere(vec4f(MISS, 0.0, -MISS, 0.0), unit, start, radii.x, 0.0);
  @if(BVH_CURVES) span = withSide(withSphere(span, unit, start + axis, radii.y, 1.0), unit, start, axis, radii);
  if span.x > span.z {
    return noContact();
  }
  let end = select(span.zw, span.xy, span.x * perLength >= tMin);
  return Contact(end.x * perLength, vec2f(end.y, 0.0));
}

fn unrotated(rotation: vec4f, v: vec3f) -> vec3f {
  return v + 2.0 * cross(rotation.yzw, cross(rotation.yzw, v) - rotation.x * v);
}

// At the peak of its response along the ray (Moenne-Loccoz et al. 2024). The distance from the line comes from a cross
// product that is scaled afterwards, since subtracting in the space of a very flat splat would leave only rounding.
fn hitSplat(origin: vec3f, direction: vec3f, splat: Gaussian) -> Contact {
  let toCenter = unrotated(splat.rotation, splat.center - origin);
  let turned = unrotated(splat.rotation, direction);
  let scaled = turned * splat.perScale;
  let perLength = inverseSqrt(dot(scaled, scaled));
  let aside = cross(toCenter, turned) * (splat.perScale.yzx * perLength * splat.perScale.zxy);
  let alpha = min(0.99, strengthOf(splat.opacity, HALF_LOG2_E * dot(aside, aside)));
  if dot(aside, aside) <= SPLAT_REACH * SPLAT_REACH && alpha >= FAINTEST {
    return Contact(dot(toCenter * splat.perScale, scaled * perLength) * perLength, vec2f(alpha, 0.0));
  }
  return noContact();
}

// A pointer's ray. Points and segments are hit when within `radiusPerT * t` of it, whatever their size.
struct Cone {
  direction: vec3f,
  radiusPerT: f32,
}

// The offset from the ray, then the ray parameter.
fn inCone(cone: Cone, position: vec3f) -> vec4f {
  let t = dot(position, cone.direction) / dot(cone.direction, cone.direction);
  return vec4f(position - t * cone.direction, t);
}

fn offsetPerT(point: vec4f) -> f32 {
  return select(MISS, length(point.xyz / point.w), point.w > 0.0);
}

// At the point that looks nearest to the ray from its origin: an end, or where `offsetPerT` is stationary.
fn hitSegment(cone: Cone, endA: vec3f, endB: vec3f) -> Contact {
  let a = inCone(cone, endA);
  let along = inCone(cone, endB) - a;
  var u = f32(offsetPerT(a + along) < offsetPerT(a));
  let normal = a.w * along.xyz - along.w * a.xyz;
  let slope = dot(along.xyz, normal);
  if slope != 0.0 {
    let stationary = saturate(-dot(a.xyz, normal) / slope);
    u = select(u, stationary, offsetPerT(a + stationary * along) < offsetPerT(a + u * along));
  }
  let point = a + u * along;
  return Contact(select(MISS, point.w, offsetPerT(point) <= cone.radiusPerT), vec2f(u, 0.0));
}
