// A bottom level keeps its own copy of the elements, in leaf order, with one copy per motion step. Each is nine words of
// shape and its index in the geometry.
import super::box::{Box, boxOf};

const TRIANGLE = 0u;
const CURVE = 1u;
const POINT = 2u;
const SPLAT = 3u;

struct Element {
  a: vec2u,
  b: vec2u,
  c: vec2u,
  d: vec2u,
  e: vec2u,
}

// A triangle's corners. Or a curve's two ends, then their radii in x and y. A point is a curve whose ends are the same.
fn shapeOf(element: Element) -> mat3x3f {
  return mat3x3f(
    bitcast<vec3f>(vec3u(element.a, element.b.x)),
    bitcast<vec3f>(vec3u(element.b.y, element.c)),
    bitcast<vec3f>(vec3u(element.d, element.e.x)),
  );
}

fn indexOf(element: Element) -> u32 {
  return element.e.y;
}

fn elementOf(first: vec3f, second: vec3f, third: vec3u, index: u32) -> Element {
  let a = bitcast<vec3u>(first);
  let b = bitcast<vec3u>(second);
  return Element(a.xy, vec2u(a.z, b.x), b.yz, third.xy, vec2u(third.z, index));
}

fn boxOfShape(kind: u32, shape: mat3x3f) -> Box {
  if kind == TRIANGLE {
    return boxOf(min(shape[0], min(shape[1], shape[2])), max(shape[0], max(shape[1], shape[2])));
  }
  let radii = shape[2];
  return boxOf(min(shape[0] - radii.x, shape[1] - radii.y), max(shape[0] + radii.x, shape[1] + radii.y));
}

struct Gaussian {
  center: vec3f,
  // One over each standard deviation.
  perScale: vec3f,
  // w, x, y, z.
  rotation: vec4f,
  opacity: f32,
}

// A splat ends where its alpha falls below this, or this many standard deviations out.
const FAINTEST = 1.0 / 255.0;
const SPLAT_REACH = 3.0;

fn gaussianOf(element: Element) -> Gaussian {
  let shape = shapeOf(element);
  let rotation = normalize(vec4f(unpack2x16snorm(element.d.x), unpack2x16snorm(element.d.y)));
  return Gaussian(shape[0], shape[1], rotation, bitcast<f32>(element.e.x));
}
