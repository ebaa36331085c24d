// What is cut away from a body: all below two planes, and the drain holes.
import super::triangle::awayFromSegment;

struct Cutters {
  // A point's height is its product with one of these. Zero cuts nothing.
  planes: array<vec4f, 2>,
  drainRadius: f32,
  drainCount: u32,
  // The two ends of each hole's axis, for the `MAX_DRAINS` of `remesh-settings.ts`.
  drainEnds: array<vec4f, 128>,
}

@group(0) @binding(30) var<uniform> cutters: Cutters;

fn heightOver(index: u32, point: vec3f) -> f32 {
  return dot(cutters.planes[index], vec4f(point, 1.0));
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
  for (var index = 0u; index < 2u; index++) {
    let up = cutters.planes[index].xyz;
    let along = -heightOver(index, start) / max(dot(up, inward), 1e-6);
    if along > max(last.w, 0.0) {
      last = vec4f(-up, along);
    }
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
