// One step of a node's edits, in place, on copies of the pages that `geometry/splats/pack-splats.ts` writes.
import constants::LOG_SCALE_RANGE;
import package::splats::opacity::opacityIn;
import super::page::{Page, THREADS, axisTurnsIn, bitOf, colorIn, isInVolume, isPresent, packColor, threadIndex, withAxisTurns, withOpacity};
import super::sh_step::{ShValues, mappedSh, shStep};

// A flat splat's third axis still needs a direction, and a square that is a normal float.
const SMALLEST_LOG_RATIO = -16.0;

struct Step {
  // Of stored positions, or of colours.
  matrix: mat4x4f,
  page: Page,
  isMasked: u32,
  isSphere: u32,
  opacity: f32,
}

@group(0) @binding(0) var<uniform> editStep: Step;
@group(0) @binding(1) var<storage, read> stepMask: array<u32>;
@group(0) @binding(2) var<storage, read_write> editedCenters: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> editedShapes: array<u32>;
@group(0) @binding(4) var<storage, read_write> editedSh: array<u32>;
@group(0) @binding(6) var<storage, read> shPalette: array<u32>;

fn isInStep(i: u32) -> bool {
  let index = editStep.page.firstBit + i;
  return i < editStep.page.count && (editStep.isMasked == 0u || (stepMask[index / 32u] & bitOf(index)) != 0u);
}

@compute @workgroup_size(THREADS)
fn remove(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if isInStep(i) {
    editedCenters[i] = vec4u(0u);
  }
}

@compute @workgroup_size(THREADS)
fn crop(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if isInStep(i) && !isInVolume((editStep.matrix * vec4f(bitcast<vec3f>(editedCenters[i].xyz), 1.0)).xyz, editStep.isSphere != 0u) {
    editedCenters[i] = vec4u(0u);
  }
}

@compute @workgroup_size(THREADS)
fn recolor(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if !isInStep(i) || !isPresent(editedCenters[i]) {
    return;
  }
  let last = editedShapes[5u * i + 4u];
  let words = packColor((editStep.matrix * vec4f(colorIn(editedShapes[5u * i + 3u], last), 1.0)).rgb, last);
  editedShapes[5u * i + 3u] = words.x;
  editedShapes[5u * i + 4u] = words.y;
  let word = editedCenters[i].w;
  let opacity = opacityIn(word);
  editedCenters[i].w = withOpacity(word, min(opacity * editStep.opacity, max(opacity, 1.0)));
}

// Hestenes's one-sided Jacobi method: mixes half axes until they are at right angles, keeping their ellipsoid.
fn straightened(slanted: mat3x3f) -> mat3x3f {
  var axes = slanted;
  for (var turn = 0u; turn < 18u; turn++) {
    let a = axes[turn % 3u];
    let b = axes[(turn + 1u) % 3u];
    let overlap = dot(a, b);
    if abs(overlap) > 1e-6 * length(a) * length(b) {
      let cotangent = clamp((dot(b, b) - dot(a, a)) / (2.0 * overlap), -1e15, 1e15);
      let tangent = select(1.0, -1.0, cotangent < 0.0) / (abs(cotangent) + sqrt(1.0 + cotangent * cotangent));
      let cosine = inverseSqrt(1.0 + tangent * tangent);
      axes[turn % 3u] = cosine * (a - tangent * b);
      axes[(turn + 1u) % 3u] = cosine * (tangent * a + b);
    }
  }
  return axes;
}

// w, x, y, z of the rotation with these columns, starting from its largest component.
fn quaternionOf(x: vec3f, y: vec3f, z: vec3f) -> vec4f {
  let skew = vec3f(y.z - z.y, z.x - x.z, x.y - y.x);
  var q = vec4f(skew.z, x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z);
  if x.x + y.y + z.z > 0.0 {
    q = vec4f(1.0 + x.x + y.y + z.z, skew);
  } else if x.x >= max(y.y, z.z) {
    q = vec4f(skew.x, 1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x);
  } else if y.y >= z.z {
    q = vec4f(skew.y, x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y);
  }
  return normalize(q);
}

@compute @workgroup_size(THREADS)
fn transform(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if !isInStep(i) || !isPresent(editedCenters[i]) {
    return;
  }
  let center = editedCenters[i];
  let q = normalize(vec4f(unpack2x16snorm(editedShapes[5u * i]), unpack2x16snorm(editedShapes[5u * i + 1u])));
  let logScales = LOG_SCALE_RANGE * vec3f(unpack2x16snorm(center.w).x, unpack2x16snorm(editedShapes[5u * i + 2u]));
  var axes: mat3x3f;
  for (var k = 0u; k < 3u; k++) {
    let unit = vec3f(vec3u(k) == vec3u(0u, 1u, 2u));
    let own = unit + 2.0 * cross(q.yzw, cross(q.yzw, unit) + q.x * unit);
    axes[k] = (editStep.matrix * vec4f(own, 0.0)).xyz * exp(max(logScales[k] - logScales.x, SMALLEST_LOG_RATIO));
  }
  axes = straightened(axes);

  // The largest axis goes first. The third follows from the others, which also undoes a mirroring.
  let lengths = vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
  let first = select(select(2u, 1u, lengths.y >= lengths.z), 0u, lengths.x >= max(lengths.y, lengths.z));
  let order = (first + vec3u(0u, 1u, 2u)) % 3u;
  let x = normalize(axes[order.x]);
  let y = normalize(axes[order.y]);
  let turned = quaternionOf(x, y, cross(x, y));
  let scales = (logScales.x + log(vec3f(lengths[order.x], lengths[order.y], lengths[order.z]))) / LOG_SCALE_RANGE;
  let position = (editStep.matrix * vec4f(bitcast<vec3f>(center.xyz), 1.0)).xyz;
  editedCenters[i] = vec4u(bitcast<vec3u>(position), pack2x16snorm(vec2f(scales.x, 0.0)) | (center.w & 0xffff0000u));
  editedShapes[5u * i] = withAxisTurns(pack2x16snorm(turned.xy), (axisTurnsIn(editedShapes[5u * i]) + first) % 3u);
  editedShapes[5u * i + 1u] = pack2x16snorm(turned.zw);
  editedShapes[5u * i + 2u] = pack2x16snorm(scales.yz);
}

// Gives each splat a copy of its row of the palette, which a step may then change.
@compute @workgroup_size(THREADS)
fn spreadPalette(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let word = threadIndex(id, thread);
  let i = word / shStep.wordsPerRow;
  if i < editStep.page.count {
    editedSh[word] = shPalette[(editedShapes[5u * i + 4u] >> 16u) * shStep.wordsPerRow + word % shStep.wordsPerRow];
  }
}

@compute @workgroup_size(THREADS)
fn mapSh(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if !isInStep(i) {
    return;
  }
  let start = i * shStep.wordsPerRow;
  var before: ShValues;
  for (var word = 0u; word < shStep.wordsPerRow; word++) {
    let pair = unpack2x16float(editedSh[start + word]);
    before[2u * word] = pair.x;
    before[2u * word + 1u] = pair.y;
  }
  var after = mappedSh(&before);
  for (var word = 0u; word < shStep.wordsPerRow; word++) {
    editedSh[start + word] = pack2x16float(vec2f(after[2u * word], after[2u * word + 1u]));
  }
}
