// The closest-hit query, for any kernel to import.
import super::element::{SEGMENT, TRIANGLE, elementWords};
import super::intersect::{Contact, Cone, Shear, slabsOf, shearOf, hitTriangle, hitSegment, hitPoint};
import super::scene::{FarPosition, Instance, instances, elements, boundPage, difference, storedCorner};
import super::walk::{TOP_LEVEL, NO_LEAF, startWalk, nextLeaf};

// In scene space. The direction may have any length, and t is in units of it.
struct Ray {
  origin: FarPosition,
  direction: vec3f,
  // Points and segments within `radiusPerT * t` of the ray are hit.
  radiusPerT: f32,
  tMin: f32,
  // Less than MISS.
  tMax: f32,
}

struct Hit {
  uv: vec2f,
  t: f32,
  instance: u32,
  element: u32,
}

const NO_INSTANCE = 0xffffffffu;

// Rounding moves a ray a little on its way into an instance's space, so the top level is searched with a slim cone.
const TRANSFORM_SLACK = 4e-6;

fn noHit(ray: Ray) -> Hit {
  return Hit(vec2f(), ray.tMax, NO_INSTANCE, 0u);
}

// Ties go to the lowest ids, so that the answer does not depend on the shape of the trees.
fn isCloser(a: Hit, b: Hit) -> bool {
  return a.t < b.t || (a.t == b.t && (a.instance < b.instance || (a.instance == b.instance && a.element < b.element)));
}

// `origin` and `shear` are in geometry space. The cone is tested in scene space, where it is round.
fn hitElement(placed: Instance, word: u32, origin: vec3f, shear: Shear, cone: Cone) -> Contact {
  let a = storedCorner(word, 0u) - origin;
  if placed.cornerCount == TRIANGLE {
    return hitTriangle(shear, a, storedCorner(word, 1u) - origin, storedCorner(word, 2u) - origin);
  }
  if placed.cornerCount == SEGMENT {
    return hitSegment(cone, placed.sceneFromGeometry * a, placed.sceneFromGeometry * (storedCorner(word, 1u) - origin));
  }
  return hitPoint(cone, placed.sceneFromGeometry * a);
}

fn closestInInstance(ray: Ray, tAxis: vec3f, placed: Instance, known: Hit) -> Hit {
  let origin = placed.geometryFromScene * difference(ray.origin, placed.origin);
  let direction = placed.geometryFromScene * ray.direction;
  let rows = transpose(placed.geometryFromScene);
  let stretch = vec3f(length(rows[0]), length(rows[1]), length(rows[2]));
  let spread = stretch * select(ray.radiusPerT, 0.0, placed.cornerCount == TRIANGLE);
  let shear = shearOf(direction);

  var best = known;
  let slabs = slabsOf(direction, tAxis * placed.sceneFromGeometry, spread);
  let walk = startWalk(placed.firstNode, origin, slabs, ray.tMin, best.t);
  loop {
    let leaf = nextLeaf(walk, best.t);
    if leaf == NO_LEAF {
      break;
    }
    let word = placed.firstWord + leaf * elementWords(placed.cornerCount);
    let contact = hitElement(placed, word, origin, shear, Cone(ray.direction, ray.radiusPerT));
    let candidate = Hit(contact.uv, contact.t, placed.id, elements[word]);
    if candidate.t >= ray.tMin && isCloser(candidate, best) {
      best = candidate;
    }
  }
  return best;
}

// Improves on `known` with the bound page. Start from `noHit`, and hand each page's answer to the next.
fn closestHit(ray: Ray, known: Hit) -> Hit {
  let tAxis = ray.direction / dot(ray.direction, ray.direction);
  let spread = vec3f(ray.radiusPerT + TRANSFORM_SLACK * length(ray.direction));
  var best = known;
  // The instances' boxes are wide enough to make up for the rounded origin.
  let walk = startWalk(TOP_LEVEL, ray.origin.rounded, slabsOf(ray.direction, tAxis, spread), ray.tMin, best.t);
  loop {
    let leaf = nextLeaf(walk, best.t);
    if leaf == NO_LEAF {
      break;
    }
    if instances[leaf].page == boundPage {
      best = closestInInstance(ray, tAxis, instances[leaf], best);
    }
  }
  return best;
}
