// The backward pass of projection: from a splat's screen gradient (see blend_backward.wesl) to those of its parameters.
// With ADAM they are applied at once instead of stored. Either way the screen gradient is left as zeros.
// With PLANES there is a second screen gradient, from the picture of planes. With POSE, the camera's gradient is summed.
import package::gpu::dispatch::workgroupIndex;
import package::splats::footprint::Region;
import super::harmonics::{shGroup, valuesOf};
import super::parameters::{
  CENTER_QUAD, DC_QUAD, ROTATION_QUAD, SCALE_QUAD, SH_DC, SH_QUAD, isSound, loadQuad, loadShGroup, placeOf, sigmoid,
  splatStore
};
@if(PLANES) import super::plane::{planeBackward, planeOf};
import super::projection::{colorTowards, onScreen, pinhole, projectionOf, viewAxes, viewPositionOf};
@if(ADAM) import super::adam::{beginUpdate, flattened, penalised, teaches, update, viewFitted};

const WORKGROUP_SIZE = 128u;
// The derivative of the exponent -ln 2 (u^2 + v^2) by u is -TWO_LN_2 u.
const TWO_LN_2 = 1.3862943611;

@group(0) @binding(0) var<storage, read_write> screenGradients: array<mat3x4f>;
@if(!ADAM) @group(0) @binding(1) var<storage, read_write> gradients: array<vec4f>;
@if(PLANES) @group(0) @binding(2) var<storage, read_write> planeGradients: array<mat3x4f>;
// For each workgroup of all pages, in view space: by a shift of the camera, and by a turn about its centre. In w are
// the gradients by the logarithms of the two focal lengths.
@if(POSE) @group(0) @binding(3) var<storage, read_write> poseGradients: array<vec4f>;

@if(POSE) var<workgroup> poseShares: array<mat2x4f, WORKGROUP_SIZE>;
var<private> byPose: mat2x4f;

fn emit(quad: u32, slot: u32, gradient: vec4f) {
  @if(ADAM) if teaches() {
    update(quad, slot, gradient);
  }
  @if(!ADAM) gradients[placeOf(quad, slot)] = gradient;
}

// Returns how many quads it has emitted.
fn backward(slot: u32, ofColors: mat3x4f, ofPlanes: mat3x4f) -> u32 {
  let screen = ofColors + ofPlanes;
  let center = loadQuad(CENTER_QUAD, slot);
  let p = projectionOf(slot, viewPositionOf(center.xyz));
  // The splat was seen, so at full opacity it is seen in a region that covers any picture.
  let outline = onScreen(p, 1.0, Region(vec2u(0u), vec2u(65536u)));
  let falloff = vec3f(outline.centerAndU.zw, outline.vy);

  // With U the footprint's factor and M the second moments, dL/dT = TWO_LN_2^2 U' M U T.
  let u = falloff.x * p.across + falloff.y * p.down;
  let v = falloff.z * p.down;
  let byU = TWO_LN_2 * TWO_LN_2 * (screen[1].x * u + screen[1].y * v);
  let byV = TWO_LN_2 * TWO_LN_2 * (screen[1].y * u + screen[1].z * v);
  let byAcross = falloff.x * byU;
  let byDown = falloff.y * byU + falloff.z * byV;
  var byLogScales = u * byU + v * byV;
  let byTowardsX = p.axes * byAcross;
  let byTowardsY = p.axes * byDown;

  var torque = cross(byTowardsX, p.towardsX) + cross(byTowardsY, p.towardsY);

  let camera = viewAxes();
  let byCenterPx = TWO_LN_2 * vec2f(falloff.x * screen[0].y, dot(falloff.yz, screen[0].yz));
  let bySlant = select(vec2f(0.0), vec2f(dot(byTowardsX, camera[2]), dot(byTowardsY, camera[2])), p.clamped == p.tangent);
  let byTangent = pinhole.focalPx * (byCenterPx - bySlant / p.z);
  var byPosition = camera * vec3f(byTangent, -dot(byTangent, p.tangent) - dot(byLogScales, vec3f(1.0))) / p.z;

  let offset = center.xyz - pinhole.position;
  let logScales = loadQuad(SCALE_QUAD, slot).xyz;
  @if(PLANES) {
    let throughPlane = planeBackward(planeOf(offset, p.rotation, logScales), offset, camera * ofPlanes[2].xyz);
    byPosition += throughPlane.byOffset;
    byLogScales += throughPlane.byLogScales;
    torque += throughPlane.torque;
  }
  let q = p.rotation;
  let byRotation = 2.0 / dot(q, q) * vec4f(-dot(torque, q.yzw), q.x * torque + cross(torque, q.yzw));
  // Moving the camera is moving the splats the other way. A turn leaves the directions of the harmonics as they are.
  let byTurn = -(cross(offset, byPosition) + torque);

  let direction = normalize(offset);
  let byColor = select(vec3f(0.0), ofColors[2].rgb, colorTowards(slot, direction) > vec3f(0.0));
  if !isSound(abs(vec4f(byPosition, screen[0].x)) + abs(byRotation) + abs(vec4f(byLogScales, screen[0].w)) + abs(vec4f(screen[2].rgb, ofColors[2].w))) {
    return 0u;
  }
  @if(ADAM) if teaches() {
    let size = exp(max(logScales.x, max(logScales.y, logScales.z)));
    beginUpdate(slot, ofColors[0].w * TWO_LN_2, ofColors[2].w, size);
    byLogScales = flattened(byLogScales, logScales, ofColors[1].w);
  }

  var byDirection = vec3f(0.0);
  var group = 0u;
  for (; 4u * group < pinhole.shCount; group++) {
    let basis = shGroup(group, pinhole.shCount, direction);
    byDirection += (basis * (loadShGroup(group, slot) * byColor)).yzw;
    for (var channel = 0u; channel < 3u; channel++) {
      emit(SH_QUAD + 3u * group + channel, slot, byColor[channel] * valuesOf(basis));
    }
  }
  byPosition += (byDirection - direction * dot(direction, byDirection)) / length(offset);
  // Where the Jacobian is clamped, a longer lens leaves its slant in pixels as it is.
  let slants = (vec2f(dot(byTowardsX, camera[2]), dot(byTowardsY, camera[2])) - bySlant) * p.clamped / p.z;
  let byFocal = pinhole.focalPx * (byCenterPx * p.tangent + slants) + vec2f(dot(byAcross, p.across), dot(byDown, p.down));
  byPose = mat2x4f(vec4f(-byPosition * camera, byFocal.x), vec4f(byTurn * camera, byFocal.y));

  var byCenter = vec4f(byPosition, screen[0].x * (1.0 - sigmoid(center.w)));
  @if(ADAM) byCenter = penalised(byCenter, center);
  emit(CENTER_QUAD, slot, byCenter);
  emit(SCALE_QUAD, slot, vec4f(byLogScales, 0.0));
  emit(ROTATION_QUAD, slot, byRotation);
  emit(DC_QUAD, slot, vec4f(SH_DC * byColor, 0.0));
  return SH_QUAD + 3u * group;
}

fn visit(slot: u32) {
  let ofColors = screenGradients[splatStore.first + slot];
  var emitted = 0u;
  // A splat that was blended into none of the unmasked tiles has no weight.
  if bitcast<u32>(ofColors[1].w) != 0u {
    screenGradients[splatStore.first + slot] = mat3x4f();
    var ofPlanes = mat3x4f();
    @if(PLANES) {
      ofPlanes = planeGradients[splatStore.first + slot];
      planeGradients[splatStore.first + slot] = mat3x4f();
    }
    @if(ADAM) if !viewFitted() {
      return;
    }
    emitted = backward(slot, ofColors, ofPlanes);
  }
  @if(!ADAM) for (var quad = emitted; quad < splatStore.quads; quad++) {
    emit(quad, slot, vec4f(0.0));
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = workgroupIndex(id) * WORKGROUP_SIZE;
  if first + thread < splatStore.count {
    visit(first + thread);
  }
  @if(POSE) {
    poseShares[thread] = byPose;
    workgroupBarrier();
    if thread < 2u && first < splatStore.count {
      var sum = vec4f(0.0);
      for (var other = 0u; other < WORKGROUP_SIZE; other++) {
        sum += poseShares[other][thread];
      }
      poseGradients[2u * ((splatStore.first + first) / WORKGROUP_SIZE) + thread] = sum;
    }
  }
}
