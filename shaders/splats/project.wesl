// Stage 1: each stored splat becomes a footprint and a depth key, or is marked as unseen.
import constants::{MAX_SECTIONS, RANGES_PER_RUN};
import package::frame::lens::{Lens, isInDepthRange, isOrthographic, pixelOf};
import package::gpu::dispatch::workgroupIndex;
import super::coded_sh::decodeShRow;
import super::flatten::{LowPass, ScreenSplat, flatten, footprintOf, pixelRangeOf};
import super::footprint::{Footprint, Region, MIN_ALPHA};
import super::stored::{loadCenter, loadShape, shColor, shColorOf};

const WORKGROUP_SIZE = 128u;
const UNSEEN = 0xffffffffu;
// Deviations are capped here, where a splat is flat across any picture, so that determinants stay finite.
const MAX_DEVIATION_PX = 1e8;

struct View {
  // Planes in view space. A splat goes if its centre is on the positive side of one.
  sections: array<vec4f, MAX_SECTIONS>,
  region: Region,
  lens: Lens,
  // The least x/z and y/z that the Jacobian takes, then the greatest.
  tangentLimits: vec4f,
  sizePx: vec2f,
  // Of the depth view: the logarithm of the depth shown as white, and one over the span to black. Else zeros.
  depthShades: vec2f,
  splatScale: f32,
  sectionCount: u32,
  // The centre and ring views show all splats equally clearly.
  showsOutlines: u32,
}

// Consecutive stored splats. They follow those of the range before among the run's threads.
struct Range {
  @align(16) endThread: u32,
  // Added to a thread's number, it gives the stored index. The sum wraps.
  storedOffset: u32,
  // A factor of the opacity.
  weight: f32,
}

// Splats of one stored page that go to consecutive places of one page of footprints.
struct Run {
  viewFromStored: mat4x4f,
  // Homogeneous: an orthographic camera is infinitely far away.
  cameraPosition: vec4f,
  lowPass: LowPass,
  // No length grows by more than this between the two spaces.
  @align(16) stretch: f32,
  count: u32,
  firstFootprint: u32,
  firstSlot: u32,
  shDegree: u32,
  shQuadsPerRow: u32,
  hasPalette: u32,
  // How many rows `codedSh` has, or 0 where `storedSh` is to be read.
  codedShRows: u32,
  @align(16) ranges: array<Range, RANGES_PER_RUN>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> run: Run;
@group(0) @binding(2) var<storage, read_write> footprints: array<Footprint>;
@group(0) @binding(3) var<storage, read_write> depthKeys: array<u32>;

fn isCutAway(inView: vec3f) -> bool {
  var isCut = false;
  for (var plane = 0u; plane < view.sectionCount; plane++) {
    isCut |= dot(view.sections[plane], vec4f(inView, 1.0)) > 0.0;
  }
  return isCut;
}

// Returns the depth key. Positive floats order like their bits.
fn project(i: u32) -> u32 {
  var at = 0u;
  while i >= run.ranges[at].endThread && at + 1u < RANGES_PER_RUN {
    at++;
  }
  let index = run.ranges[at].storedOffset + i;
  var stored = loadCenter(index);
  stored.opacity *= run.ranges[at].weight;
  let inView = (run.viewFromStored * vec4f(stored.position, 1.0)).xyz;
  if !isInDepthRange(view.lens, inView.z) || stored.opacity < MIN_ALPHA || isCutAway(inView) {
    return UNSEEN;
  }
  let centerPx = pixelOf(view.lens, inView);
  let tangent = clamp(inView.xy / inView.z, view.tangentLimits.xy, view.tangentLimits.zw);
  let pxPerUnit = view.lens.focalPx * (view.splatScale / select(inView.z, 1.0, isOrthographic(view.lens)));

  // Most splats are out of view, and a sphere around the largest axis shows that without reading their shape.
  let deviationPx = pxPerUnit * sqrt(1.0 + tangent * tangent) * (run.stretch * stored.largestScale);
  let boundPx = 3.34 * (deviationPx + sqrt(run.lowPass.dilation));
  let pixelRange = pixelRangeOf(view.region, view.sizePx);
  if any(centerPx + boundPx < pixelRange.xy) || any(centerPx - boundPx > pixelRange.zw) {
    return UNSEEN;
  }

  let shape = loadShape(index, stored.largestScale);
  let rows = transpose(mat3x3f(run.viewFromStored[0].xyz, run.viewFromStored[1].xyz, run.viewFromStored[2].xyz));
  let cap = vec3f(MAX_DEVIATION_PX);
  let across = clamp((pxPerUnit.x * (rows[0] - tangent.x * rows[2])) * shape.axes, -cap, cap);
  let down = clamp((pxPerUnit.y * (rows[1] - tangent.y * rows[2])) * shape.axes, -cap, cap);
  let splat = ScreenSplat(centerPx, across, down, select(stored.opacity, 1.0, view.showsOutlines != 0u));
  let flattened = flatten(splat, run.lowPass, view.region, view.sizePx);
  if !flattened.isSeen {
    return UNSEEN;
  }

  var color = shape.baseColor;
  if view.depthShades.y != 0.0 {
    color = vec3f(1.0 - saturate((log(inView.z) - view.depthShades.x) * view.depthShades.y));
  } else if run.shDegree > 0u {
    let row = select(index, shape.paletteRow, run.hasPalette != 0u);
    let direction = normalize(stored.position * run.cameraPosition.w - run.cameraPosition.xyz);
    if run.codedShRows > 0u {
      color += shColorOf(decodeShRow(row, run.codedShRows, run.shDegree), run.shDegree, direction);
    } else {
      color += shColor(row * run.shQuadsPerRow, run.shDegree, direction);
    }
  }
  footprints[run.firstFootprint + i] = footprintOf(flattened, color);
  return bitcast<u32>(inView.z);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if i < run.count {
    depthKeys[run.firstSlot + i] = project(i);
  }
}
