// What projection and its backward pass both work out for a splat.
import package::splats::flatten::{Flattened, LowPass, ScreenSplat, flatten};
import package::splats::footprint::Region;
import super::harmonics::{shGroup, valuesOf};
import super::parameters::{DC_QUAD, ROTATION_QUAD, SCALE_QUAD, SH_DC, axesOf, loadQuad, loadShGroup};

const MAX_DEVIATION_PX = 1e8;

struct Pinhole {
  viewFromStored: mat4x4f,
  position: vec3f,
  near: f32,
  focalPx: vec2f,
  principalPx: vec2f,
  sizePx: vec2f,
  // How many higher harmonics are in use: 0, 3, 8 or 15.
  shCount: u32,
}

@group(1) @binding(2) var<uniform> pinhole: Pinhole;

struct Projection {
  z: f32,
  tangent: vec2f,
  clamped: vec2f,
  centerPx: vec2f,
  // The Jacobian's rows, in stored space.
  towardsX: vec3f,
  towardsY: vec3f,
  rotation: vec4f,
  axes: mat3x3f,
  // The covariance is T T' before the low-pass filter, and these are the rows of T.
  across: vec3f,
  down: vec3f,
}

// Columns: the camera's axes in stored space.
fn viewAxes() -> mat3x3f {
  let m = pinhole.viewFromStored;
  return transpose(mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz));
}

fn projectionOf(slot: u32, inView: vec3f) -> Projection {
  var p: Projection;
  p.z = inView.z;
  p.tangent = inView.xy / p.z;
  p.centerPx = pinhole.focalPx * p.tangent + pinhole.principalPx;
  let margin = 0.15 * pinhole.sizePx;
  p.clamped = clamp(
    p.tangent,
    (-margin - pinhole.principalPx) / pinhole.focalPx,
    (pinhole.sizePx + margin - pinhole.principalPx) / pinhole.focalPx,
  );
  let camera = viewAxes();
  p.towardsX = pinhole.focalPx.x / p.z * (camera[0] - p.clamped.x * camera[2]);
  p.towardsY = pinhole.focalPx.y / p.z * (camera[1] - p.clamped.y * camera[2]);
  p.rotation = loadQuad(ROTATION_QUAD, slot);
  p.axes = axesOf(p.rotation, loadQuad(SCALE_QUAD, slot).xyz);
  p.across = clamp(p.towardsX * p.axes, vec3f(-MAX_DEVIATION_PX), vec3f(MAX_DEVIATION_PX));
  p.down = clamp(p.towardsY * p.axes, vec3f(-MAX_DEVIATION_PX), vec3f(MAX_DEVIATION_PX));
  return p;
}

fn onScreen(p: Projection, opacity: f32, within: Region) -> Flattened {
  return flatten(ScreenSplat(p.centerPx, p.across, p.down, opacity), LowPass(0.3, 0u), within, pinhole.sizePx);
}

fn viewPositionOf(position: vec3f) -> vec3f {
  return (pinhole.viewFromStored * vec4f(position, 1.0)).xyz;
}

// Before it is clamped at zero.
fn colorTowards(slot: u32, direction: vec3f) -> vec3f {
  var color = SH_DC * loadQuad(DC_QUAD, slot).rgb + 0.5;
  for (var group = 0u; 4u * group < pinhole.shCount; group++) {
    color += valuesOf(shGroup(group, pinhole.shCount, direction)) * loadShGroup(group, slot);
  }
  return color;
}
