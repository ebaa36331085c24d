// Adam, for the splats that a view sees. Each counts its own steps, so a new one starts with the usual bias correction.
import package::splats::bin::Demand;
import super::parameters::{CENTER_QUAD, DC_QUAD, ROTATION_QUAD, SCALE_QUAD, isSound, loadQuad, placeOf, sigmoid, splatParameters, splatStore};
import super::record::Record;
import super::sky::isSky;

const BETAS = vec2f(0.9, 0.999);
const EPSILON = 1e-15;
const MAX_LOGIT = 12.0;

struct Optimiser {
  dome: vec4f,
  // A splat moves by this length, and by this share of its own size.
  positionRate: f32,
  sizeRate: f32,
  opacityRate: f32,
  scaleRate: f32,
  rotationRate: f32,
  dcRate: f32,
  shRate: f32,
  logScaleRange: vec2f,
  opacityPenalty: f32,
  flatness: f32,
  shDecay: f32,
  // Turns a gradient per pixel into one that does not depend on the photo's size.
  pullScale: f32,
  step: f32,
  // The view's parts among the demands.
  firstPart: u32,
  endPart: u32,
  entryCapacity: u32,
  // A view that only has its pose found teaches the splats nothing.
  teaches: u32,
}

@group(2) @binding(0) var<uniform> optimiser: Optimiser;
@group(2) @binding(1) var<storage, read_write> firstMoments: array<vec4f>;
@group(2) @binding(2) var<storage, read_write> secondMoments: array<vec4f>;
@group(2) @binding(3) var<storage, read_write> splatRecords: array<Record>;
@group(2) @binding(4) var<storage, read_write> partDemands: array<Demand>;

var<private> corrections: vec2f;
var<private> stride: f32;

// A view whose tile lists overflowed was drawn without its farthest splats, and teaches nothing.
fn viewFitted() -> bool {
  var fitted = true;
  for (var part = optimiser.firstPart; part < optimiser.endPart; part++) {
    fitted &= partDemands[part].entries <= optimiser.entryCapacity && atomicLoad(&partDemands[part].entriesWrapped) == 0u;
  }
  return fitted;
}

fn teaches() -> bool {
  return optimiser.teaches != 0u;
}

fn beginUpdate(slot: u32, pull: f32, worth: f32, size: f32) {
  var record = splatRecords[splatStore.first + slot];
  record.updates += 1.0;
  record.pull += optimiser.pullScale * pull;
  record.views += 1.0;
  record.lastSeen = optimiser.step;
  record.worth += worth;
  splatRecords[splatStore.first + slot] = record;
  corrections = 1.0 / (1.0 - pow(BETAS, vec2f(record.updates)));
  stride = optimiser.positionRate + optimiser.sizeRate * size;
}

// For a surface, the loss also counts each splat's thickness as a share of its width, for each pixel that it covers.
fn flattened(byLogScales: vec3f, logScales: vec3f, weight: f32) -> vec3f {
  let least = min(logScales.x, min(logScales.y, logScales.z));
  let middle = 0.5 * (dot(logScales, vec3f(1.0)) - least);
  return byLogScales + select(vec3f(0.0), vec3f(optimiser.flatness * weight * exp(least - middle)), logScales == vec3f(least));
}

// The loss also counts each splat's opacity, so that those the photos do not need fade away.
fn penalised(byCenter: vec4f, center: vec4f) -> vec4f {
  let opacity = select(sigmoid(center.w), 1.0, isSky(center.xyz, optimiser.dome));
  return byCenter + vec4f(0.0, 0.0, 0.0, optimiser.opacityPenalty * opacity * (1.0 - opacity));
}

fn ratesOf(quad: u32) -> vec4f {
  if quad == CENTER_QUAD {
    return vec4f(vec3f(stride), optimiser.opacityRate);
  }
  let colorRate = select(optimiser.shRate, optimiser.dcRate, quad == DC_QUAD);
  return vec4f(select(select(colorRate, optimiser.rotationRate, quad == ROTATION_QUAD), optimiser.scaleRate, quad == SCALE_QUAD));
}

fn update(quad: u32, slot: u32, gradient: vec4f) {
  let place = placeOf(quad, slot);
  let first = mix(gradient, firstMoments[place], BETAS.x);
  let second = mix(gradient * gradient, secondMoments[place], BETAS.y);
  var value = loadQuad(quad, slot) - ratesOf(quad) * first * corrections.x / (sqrt(second * corrections.y) + EPSILON);
  if !isSound(value) || !isSound(gradient) {
    return;
  }
  if quad == CENTER_QUAD {
    value.w = min(value.w, MAX_LOGIT);
  } else if quad == SCALE_QUAD {
    value = vec4f(clamp(value.xyz, optimiser.logScaleRange.xxx, optimiser.logScaleRange.yyy), 0.0);
  } else if quad == ROTATION_QUAD {
    value = normalize(value);
  } else if quad != DC_QUAD {
    value *= 1.0 - optimiser.shDecay;
  }
  firstMoments[place] = first;
  secondMoments[place] = second;
  splatParameters[place] = value;
}
