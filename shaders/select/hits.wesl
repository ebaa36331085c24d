// Sets the bit of each splat whose centre, colour or weight meets a test.
import package::frame::lens::{Lens, isInDepthRange, pixelOf};
import package::splats::footprint::MIN_ALPHA;
import package::splats::stored::storedCenters;
import super::page::{Page, THREADS, bitOf, isInVolume, isPresent, threadIndex};
import super::property::{baseColorOf, propertyOf};

// In the order of `TESTS` in `hits.ts`.
const ALL = 0u;
const RECTANGLE = 1u;
const LASSO = 2u;
const BRUSH = 3u;
const BOX = 4u;
const SPHERE = 5u;
const COLOR = 6u;
const RANGE = 7u;
const FAINT = 8u;

// A splat is on the surface if this share of its own opacity reaches the camera at some pixel.
const SURFACE_SHARE = 0.1;
// With this share, it has been seen clearly enough to judge what it adds.
const CLEAR_SHARE = 0.25;

struct Test {
  // To the view, to the unit volume or to the world.
  matrix: mat4x4f,
  // The box around a shape on the screen, or the ends of a range of colours or values.
  low: vec3f,
  kind: u32,
  high: vec3f,
  property: u32,
  page: Page,
  firstPoint: u32,
  pointCount: u32,
  radiusPx: f32,
  logScale: f32,
  surfaceOnly: u32,
  // The slot of the node's first splat in `peaks`.
  firstSlot: u32,
}

@group(0) @binding(0) var<uniform> test: Test;
@group(0) @binding(1) var<uniform> testLens: Lens;
@group(0) @binding(2) var<storage, read> outline: array<vec2f>;
@group(0) @binding(3) var<storage, read> peaks: array<f32>;
@group(0) @binding(4) var<storage, read_write> hits: array<atomic<u32>>;

// By the even-odd rule.
fn isInLasso(px: vec2f) -> bool {
  var inside = false;
  var a = outline[test.pointCount - 1u];
  for (var k = 0u; k < test.pointCount; k++) {
    let b = outline[k];
    if (a.y > px.y) != (b.y > px.y) && px.x < mix(a.x, b.x, (px.y - a.y) / (b.y - a.y)) {
      inside = !inside;
    }
    a = b;
  }
  return inside;
}

fn isUnderBrush(px: vec2f) -> bool {
  var a = outline[test.firstPoint];
  for (var k = 0u; k < test.pointCount; k++) {
    let b = outline[test.firstPoint + k];
    let along = saturate(dot(px - a, b - a) / max(dot(b - a, b - a), 1e-12));
    if distance(px, mix(a, b, along)) <= test.radiusPx {
      return true;
    }
    a = b;
  }
  return false;
}

fn isOnShape(inView: vec3f) -> bool {
  let px = pixelOf(testLens, inView);
  if !isInDepthRange(testLens, inView.z) || any(px < test.low.xy) || any(px > test.high.xy) {
    return false;
  }
  return test.kind == RECTANGLE || (test.kind == LASSO && isInLasso(px)) || (test.kind == BRUSH && isUnderBrush(px));
}

fn meetsTest(i: u32, position: vec3f, opacity: f32, slot: u32) -> bool {
  let placed = (test.matrix * vec4f(position, 1.0)).xyz;
  if test.kind == ALL {
    return true;
  } else if test.kind <= BRUSH {
    return isOnShape(placed);
  } else if test.kind <= SPHERE {
    return isInVolume(placed, test.kind == SPHERE);
  } else if test.kind == COLOR {
    let color = baseColorOf(i);
    return all(color >= test.low) && all(color <= test.high);
  } else if test.kind == RANGE {
    let value = propertyOf(i, test.property, test.matrix, test.logScale);
    return value >= test.low.x && value <= test.high.x;
  }
  // One that was mostly hidden in every view has not been measured, and may matter from closer by.
  return peaks[slot] < test.high.x && (peaks[slot] >= CLEAR_SHARE * opacity || opacity < MIN_ALPHA);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i >= test.page.count {
    return;
  }
  let center = storedCenters[i];
  let index = test.page.firstBit + i;
  let slot = test.firstSlot + index;
  let opacity = unpack2x16unorm(center.w).y;
  if !isPresent(center) || !meetsTest(i, bitcast<vec3f>(center.xyz), opacity, slot) {
    return;
  }
  if test.surfaceOnly == 0u || peaks[slot] > SURFACE_SHARE * opacity {
    atomicOr(&hits[index / 32u], bitOf(index));
  }
}
