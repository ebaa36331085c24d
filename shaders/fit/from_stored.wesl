// Copies chosen splats out of one stored page (see splats/stored.wesl) into trainable slots, and ranks splats for that.
import constants::LOG_SCALE_RANGE;
import package::gpu::dispatch::workgroupIndex;
import package::splats::opacity::opacityIn;
import super::parameters::{
  CENTER_QUAD, DC_QUAD, ROTATION_QUAD, SCALE_QUAD, SH_DC, SH_QUAD, logitOf, placeOf, splatParameters, splatStore
};

const WORKGROUP_SIZE = 128u;

struct Page {
  // From the page's origin to that of the parameters.
  shift: vec3f,
  firstSlot: u32,
  count: u32,
  shValues: u32,
  wordsPerRow: u32,
  hasPalette: u32,
}

@group(0) @binding(0) var<uniform> page: Page;
@group(0) @binding(1) var<storage, read> storedCenters: array<vec4u>;
@group(0) @binding(2) var<storage, read> storedShapes: array<u32>;
@group(0) @binding(3) var<storage, read> storedSh: array<u32>;
// For each trainable slot, the stored one.
@group(0) @binding(4) var<storage, read> chosen: array<u32>;
@group(0) @binding(5) var<storage, read> contributions: array<f32>;
@group(0) @binding(6) var<storage, read_write> keys: array<u32>;

fn hashed(value: u32) -> f32 {
  var bits = (value ^ (value >> 16u)) * 0x85ebca6bu + 0x9e3779b9u;
  bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
  return (f32((bits ^ (bits >> 16u)) >> 9u) + 0.5) / 8388608.0;
}

// The smallest keys are a sample weighted by the square of contribution. The strongest alone would leave weak areas bare.
@compute @workgroup_size(WORKGROUP_SIZE)
fn rank(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if index >= page.count {
    return;
  }
  let slot = page.firstSlot + index;
  let merit = (contributions[slot] + 1e-20) * inverseSqrt(max(1e-7, -log(hashed(slot))));
  let isRemoved = storedCenters[index].w >> 16u == 0u;
  keys[slot] = select(~bitcast<u32>(merit), 0xffffffffu, isRemoved);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn copy(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  let index = chosen[splatStore.first + slot] - page.firstSlot;
  if slot >= splatStore.count || index >= page.count {
    return;
  }
  let center = storedCenters[index];
  var shape: array<u32, 5>;
  for (var word = 0u; word < 5u; word++) {
    shape[word] = storedShapes[5u * index + word];
  }
  let opacity = opacityIn(center.w);
  let logit = logitOf(clamp(opacity, 1e-5, 0.9995));
  // A logit cannot say more than 1, so a splat with an opaque core starts wider, and covers as much.
  let widening = vec4f(vec3f(0.5 * log(max(opacity, 1.0))), 0.0);
  let color = vec3f(unpack2x16float(shape[3]), unpack2x16float(shape[4] & 0xffffu).x);
  splatParameters[placeOf(CENTER_QUAD, slot)] = vec4f(bitcast<vec3f>(center.xyz) + page.shift, logit);
  splatParameters[placeOf(SCALE_QUAD, slot)] = widening + LOG_SCALE_RANGE * vec4f(unpack2x16snorm(center.w).x, unpack2x16snorm(shape[2]), 0.0);
  splatParameters[placeOf(ROTATION_QUAD, slot)] = vec4f(unpack2x16snorm(shape[0]), unpack2x16snorm(shape[1]));
  splatParameters[placeOf(DC_QUAD, slot)] = vec4f((color - 0.5) / SH_DC, 0.0);
  let row = select(index, shape[4] >> 16u, page.hasPalette != 0u) * page.wordsPerRow;
  for (var n = 0u; n < page.shValues; n++) {
    splatParameters[placeOf(SH_QUAD + n / 12u * 3u + n % 3u, slot)][n / 3u % 4u] = unpack2x16float(storedSh[row + n / 2u])[n % 2u];
  }
}
