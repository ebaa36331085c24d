// The kinds of ray, as in `instance.ts`.
const RAY_CAMERA = 1u;
const RAY_SHADOW = 2u;
const RAY_DIFFUSE = 4u;
const RAY_GLOSSY = 8u;
const RAY_TRANSMISSION = 16u;
// Sees the instances that hold a medium.
const RAY_VOLUME = 32u;

const ANY_OBJECT = 0xffffffffu;
const NO_INSTANCE = 0xffffffffu;
// The ray parameter of no hit.
const MISS = 3.0e38;

// In scene space.
struct Ray {
  origin: vec3f,
  // What rounding took from the origin.
  originRest: vec3f,
  direction: vec3f,
  // Both are included, and less than MISS. The first is not negative.
  tMin: f32,
  tMax: f32,
  // From 0 to 1.
  time: f32,
  // It sees the instances whose mask shares a bit with this.
  mask: u32,
  // Or it sees all of this object and nothing else.
  object: u32,
  // Decides which partly covering hits `closestHit` accepts.
  seed: u32,
  // It passes through splats.
  solidsOnly: bool,
  // It passes through all but splats.
  splatsOnly: bool,
  // Any hit will do, so `closestHit` stops at the first that it accepts. The walk then starts at the far end, since the
  // boxes around the surface that a ray leaves seldom hold what stops it.
  anyHit: bool,
  // With BVH_CONES, points and curves within `radiusPerT * t` of the ray are hit too.
  radiusPerT: f32,
}

fn rayOf(origin: vec3f, direction: vec3f, mask: u32) -> Ray {
  return Ray(origin, vec3f(), direction, 0.0, 1e38, 0.0, mask, ANY_OBJECT, 0u, false, false, false, 0.0);
}

struct Hit {
  // On a triangle, the point (1 - u - v) a + u b + v c. On a curve, u runs along it. Of a splat, u is its alpha.
  uv: vec2f,
  t: f32,
  instance: u32,
  element: u32,
  kind: u32,
  // The instance's flags and record, and where the element is stored.
  flags: u32,
  placement: u32,
  stored: u32,
}

fn noHit() -> Hit {
  return Hit(vec2f(), MISS, NO_INSTANCE, 0u, 0u, 0u, 0u, 0u);
}

fn isHit(hit: Hit) -> bool {
  return hit.instance != NO_INSTANCE;
}

// Ties go to the lowest ids, so that an answer does not depend on the shape of the trees.
fn isCloser(a: Hit, b: Hit) -> bool {
  return a.t < b.t || (a.t == b.t && (a.instance < b.instance || (a.instance == b.instance && a.element < b.element)));
}
