// Section planes. Together they keep a convex region, so a ray enters it once and leaves it once.
import super::view::{Ray, SAMPLES_X, SAMPLES_Y, sampleMask, view};

// Keeps a face that lies in a plane from flickering, as a share of its distance from the camera.
const SLACK = 2e-6;
// A cap's outline snaps to the rasteriser's grid. Surfaces reach this far past the plane, so that no crack opens there.
const OVERLAP_PX = 0.1;

// Above zero on the side that is cut away.
fn heightOver(section: u32, inEye: vec3f) -> f32 {
  return dot(view.sections[section], vec4f(inEye, 1.0)) - SLACK * length(inEye);
}

fn isCutAway(inEye: vec3f) -> bool {
  for (var i = 0u; i < view.sectionCount; i++) {
    if (heightOver(i, inEye) > 0.0) { return true; }
  }
  return false;
}

// Of a fragment of a triangle.
fn keptSamples(inEye: vec3f) -> u32 {
  let acrossX = dpdx(inEye);
  let acrossY = dpdy(inEye);
  var highest = vec4f(-1.0);
  for (var i = 0u; i < view.sectionCount; i++) {
    let normal = view.sections[i].xyz;
    let slope = vec2f(dot(normal, acrossX), dot(normal, acrossY));
    let height = heightOver(i, inEye) - OVERLAP_PX * length(slope);
    highest = max(highest, height + slope.x * SAMPLES_X + slope.y * SAMPLES_Y);
  }
  return sampleMask(highest <= vec4f(0.0));
}

// How much of a segment is cut away at its start: 1, if all of it is.
fn cutShare(start: vec3f, end: vec3f) -> f32 {
  var share = 0.0;
  for (var i = 0u; i < view.sectionCount; i++) {
    let height = heightOver(i, start);
    if (height > 0.0) { share = max(share, height / (height - min(heightOver(i, end), 0.0))); }
  }
  return share;
}

// The view depths between which a ray is in the region, and the plane through which it enters.
struct Passage {
  enters: f32,
  leaves: f32,
  section: u32,
}

fn passageOf(ray: Ray) -> Passage {
  var passage = Passage(0.0, 3e38, 0u);
  for (var i = 0u; i < view.sectionCount; i++) {
    let height = dot(view.sections[i], vec4f(ray.origin, 1.0));
    let climb = dot(view.sections[i].xyz, ray.direction);
    if (climb >= 0.0) {
      passage.leaves = min(passage.leaves, -height / max(climb, 1e-20));
    } else if (-height / climb > passage.enters) {
      passage.enters = -height / climb;
      passage.section = i;
    }
  }
  return passage;
}
