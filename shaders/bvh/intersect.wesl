// A ray against one box, triangle, segment or point. Positions are given relative to the ray's origin.

// The ray parameter of no hit.
const MISS = 3.0e38;

// Where a ray meets an element: the point (1 - u - v) a + u b + v c of its corners.
struct Contact {
  t: f32,
  uv: vec2f,
}

fn noContact() -> Contact {
  return Contact(MISS, vec2f());
}

fn largestOf(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

// A ray made ready for boxes. It may be a cone, in a space that stretches it.
struct Slabs {
  perDirection: vec3f,
  // The dot product of a position with this is the ray parameter abreast of it.
  tAxis: vec3f,
  // The cone's half width along each axis, per unit of t.
  spread: vec3f,
}

// Several times the rounding error of the slab and triangle tests, so that no box hides what its element would catch.
const BOX_SLACK = 1e-6;

fn slabsOf(direction: vec3f, tAxis: vec3f, spread: vec3f) -> Slabs {
  // WGSL promises no infinities, so a component of zero becomes one too small to matter.
  let least = 1e-15 * largestOf(abs(direction));
  return Slabs(1.0 / select(direction, vec3f(least), abs(direction) < vec3f(least)), tAxis, spread);
}

// Where the ray enters the box, if it is inside anywhere from `tMin` to `tMax`.
fn enterBox(slabs: Slabs, low: vec3f, high: vec3f, tMin: f32, tMax: f32) -> f32 {
  let extent = max(abs(low), abs(high));
  let tFarthest = clamp(dot(max(low * slabs.tAxis, high * slabs.tAxis), vec3f(1.0)), 0.0, tMax);
  let margin = BOX_SLACK * (extent + BOX_SLACK * largestOf(extent)) + slabs.spread * tFarthest;
  let atLow = (low - margin) * slabs.perDirection;
  let atHigh = (high + margin) * slabs.perDirection;
  let enter = max(tMin, largestOf(min(atLow, atHigh)));
  let leave = min(tMax, -largestOf(-max(atLow, atHigh)));
  return select(MISS, enter, enter <= leave);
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
  // Without this, rounding could let a sliver catch a ray that crosses the line through it, beyond its ends.
  if any(min(a.xy, min(b.xy, c.xy)) > vec2f()) || any(max(a.xy, max(b.xy, c.xy)) < vec2f()) {
    return noContact();
  }
  // Each edge function is plus - minus. Its sign comes from comparing the two, because a compiler may fuse the
  // subtraction with either product, and then two triangles disagree about their shared edge. A tie is inside both.
  let plus = vec3f(c.x, a.x, b.x) * vec3f(b.y, c.y, a.y);
  let minus = vec3f(c.y, a.y, b.y) * vec3f(b.x, c.x, a.x);
  if any(plus < minus) && any(plus > minus) {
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

// A ray made ready for points and segments, which have no size: they are hit when within `radiusPerT * t` of it.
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

fn hitPoint(cone: Cone, position: vec3f) -> Contact {
  let point = inCone(cone, position);
  return Contact(select(MISS, point.w, offsetPerT(point) <= cone.radiusPerT), vec2f());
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
