// The geometry at a hit, for shading.
import super::box::largestOf;
import super::element::{TRIANGLE, SPLAT};
import super::instance::{FarPosition, difference, inverted};
import super::ray::{Ray, Hit};
import super::scene::{sceneFromGeometryAt, shapeAt};

// In scene space, at the ray's time.
struct Surface {
  position: vec3f,
  // A unit vector that points out of the shape. A splat's points back along the ray.
  normal: vec3f,
  // From a triangle's first corner to the others. A curve's axis is `edgeU`.
  edgeU: vec3f,
  edgeV: vec3f,
  sceneFromGeometry: mat3x3f,
  geometryFromScene: mat3x3f,
  // How far rounding may have put the position from the shape.
  uncertainty: f32,
}

fn directionOf(vector: vec3f) -> vec3f {
  let largest = largestOf(abs(vector));
  return select(vec3f(), normalize(vector / largest), largest > 1e-37);
}

const POSITION_ROUNDING = 2e-6;

fn surfaceAt(hit: Hit, ray: Ray) -> Surface {
  let frame = sceneFromGeometryAt(hit.placement, ray.time);
  let toScene = frame.matrix;
  let toGeometry = inverted(toScene);
  @if(BVH_SPLATS) if hit.kind == SPLAT {
    let peak = ray.origin + hit.t * ray.direction;
    let uncertainty = POSITION_ROUNDING * largestOf(abs(peak));
    return Surface(peak, -directionOf(ray.direction), vec3f(), vec3f(), toScene, toGeometry, uncertainty);
  }
  // The point is found on the shape, not along the ray, so that its error does not grow with the distance.
  let shape = shapeAt(hit.stored, hit.flags, ray.time);
  let edgeU = shape[1] - shape[0];
  var edgeV = shape[2] - shape[0];
  var point = shape[0] + hit.uv.x * edgeU + hit.uv.y * edgeV;
  var outward = cross(directionOf(edgeU), edgeV);
  var extent = max(abs(shape[0]), max(abs(shape[1]), abs(shape[2])));
  @if(BVH_CURVES || BVH_POINTS) if hit.kind != TRIANGLE {
    let fromOrigin = difference(FarPosition(ray.origin, ray.originRest), frame.origin);
    let radius = mix(shape[2].x, shape[2].y, hit.uv.x);
    outward = directionOf(toGeometry * (fromOrigin + hit.t * ray.direction) - point);
    point += radius * outward;
    edgeV = vec3f();
    extent += 64.0 * radius;
  }
  let reach = mat3x3f(abs(toScene[0]), abs(toScene[1]), abs(toScene[2])) * extent + abs(frame.origin.rounded);
  return Surface(
    frame.origin.rounded + (frame.origin.rest + toScene * point),
    directionOf(directionOf(outward) * toGeometry),
    toScene * edgeU,
    toScene * edgeV,
    toScene,
    toGeometry,
    POSITION_ROUNDING * largestOf(reach),
  );
}

// An origin from which a ray that leaves towards `side` cannot meet the same place again.
fn offsetFrom(surface: Surface, side: vec3f) -> vec3f {
  return surface.position + select(-1.0, 1.0, dot(side, surface.normal) >= 0.0) * surface.uncertainty * surface.normal;
}
