// What is cut away from a body: all below a plane, and the drain holes.
import super::triangle::awayFromSegment;

struct Cutters {
  // A point's height is its product with this. Zero cuts nothing.
  plane: vec4f,
  drainRadius: f32,
  drainCount: u32,
  // The two ends of each hole's axis, for the `MAX_DRAINS` of `cutters.ts`.
  drainEnds: array<vec4f, 128>,
}

@group(0) @binding(30) var<uniform> cutters: Cutters;

fn heightOf(point: vec3f) -> f32 {
  return dot(cutters.plane, vec4f(point, 1.0));
}

fn awayFromDrain(index: u32, point: vec3f) -> vec3f {
  let start = cutters.drainEnds[2u * index].xyz;
  return awayFromSegment(point - start, cutters.drainEnds[2u * index + 1u].xyz - start);
}

fn inDrain(index: u32, point: vec3f) -> bool {
  return length(awayFromDrain(index, point)) < cutters.drainRadius;
}

// Where a step from `start` leaves the last of the cutters that hold it: the normal of what is left, and the fraction
// of the step. That is negative if none holds it.
fn leaveCutters(start: vec3f, inward: vec3f) -> vec4f {
  var last = vec4f(0.0, 0.0, 0.0, -1.0);
  if heightOf(start) < 0.0 {
    last = vec4f(-cutters.plane.xyz, -heightOf(start) / max(dot(cutters.plane.xyz, inward), 1e-6));
  }
  for (var index = 0u; index < cutters.drainCount; index++) {
    if !inDrain(index, start) {
      continue;
    }
    var along = 0.5;
    for (var step = 0.25; step > 1e-3; step *= 0.5) {
      along += select(-step, step, inDrain(index, start + along * inward));
    }
    if along > last.w {
      last = vec4f(-normalize(awayFromDrain(index, start + along * inward)), along);
    }
  }
  return last;
}
