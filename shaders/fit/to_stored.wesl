// Writes a page of trainable splats into a stored page of as many slots (see splats/stored.wesl), so
// that the viewport can draw them.
import constants::LOG_SCALE_RANGE;
import package::gpu::dispatch::workgroupIndex;
import package::splats::opacity::packOpacity;
import super::parameters::{CENTER_QUAD, DC_QUAD, ROTATION_QUAD, SCALE_QUAD, SH_DC, SH_QUAD, loadQuad, sigmoid, splatStore};

const WORKGROUP_SIZE = 128u;

struct Page {
  count: u32,
  shValues: u32,
  wordsPerRow: u32,
}

@group(0) @binding(0) var<uniform> page: Page;
@group(0) @binding(1) var<storage, read_write> storedCenters: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> storedShapes: array<u32>;
@group(0) @binding(3) var<storage, read_write> storedSh: array<u32>;

fn shValue(n: u32, slot: u32) -> f32 {
  return select(0.0, loadQuad(SH_QUAD + n / 12u * 3u + n % 3u, slot)[n / 3u % 4u], n < page.shValues);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if slot >= page.count {
    return;
  }
  if slot >= splatStore.count {
    storedCenters[slot] = vec4u(0u);
    return;
  }
  let center = loadQuad(CENTER_QUAD, slot);
  var logScales = loadQuad(SCALE_QUAD, slot).xyz / LOG_SCALE_RANGE;
  var q = normalize(loadQuad(ROTATION_QUAD, slot));
  // The largest axis goes first. A turn of the axes is undone by multiplying the rotation by (1, 1, 1, 1) / 2.
  for (var turn = 0u; turn < 2u && any(logScales.xx < logScales.yz); turn++) {
    logScales = logScales.yzx;
    q = 0.5 * vec4f(q.x - q.y - q.z - q.w, q.x + q.yzw + q.zwy - q.wyz);
  }
  let color = SH_DC * loadQuad(DC_QUAD, slot).rgb + 0.5;
  let sizeAndOpacity = pack2x16snorm(vec2f(logScales.x, 0.0)) | packOpacity(sigmoid(center.w));
  storedCenters[slot] = vec4u(bitcast<vec3u>(center.xyz), sizeAndOpacity);
  storedShapes[5u * slot] = pack2x16snorm(q.xy);
  storedShapes[5u * slot + 1u] = pack2x16snorm(q.zw);
  storedShapes[5u * slot + 2u] = pack2x16snorm(logScales.yz);
  storedShapes[5u * slot + 3u] = pack2x16float(color.rg);
  storedShapes[5u * slot + 4u] = pack2x16float(vec2f(color.b, 0.0));
  for (var word = 0u; word < page.wordsPerRow; word++) {
    storedSh[slot * page.wordsPerRow + word] = pack2x16float(vec2f(shValue(2u * word, slot), shValue(2u * word + 1u, slot)));
  }
}
