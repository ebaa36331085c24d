// From the texels of a SOG to the page that `stored.wesl` reads. Its twin is `formats/sog/decode.ts` with `pack-splats.ts`.
import constants::LOG_SCALE_RANGE;
import package::gpu::dispatch::workgroupIndex;
import super::opacity::packOpacity;

const THREADS = 256u;
const FIRST_TAG = 252u;
const HALF_PI = 1.5707963268;
const SQRT_2 = 1.4142135624;
// The bits of `found`.
const HAS_CORES = 1u;
const HAS_STRAY_LABEL = 2u;

struct Sog {
  mins: vec3f,
  count: u32,
  spans: vec3f,
  isVersion3: u32,
  // 0 without a palette.
  paletteRows: u32,
  coefficients: u32,
  keptValues: u32,
  wordsPerRow: u32,
  // The palette's own, or one for each splat where a label would not fit 16 bits.
  writtenRows: u32,
  isSpread: u32,
}

// What one byte stands for in each channel.
struct Meaning {
  logScales: vec3f,
  opacity: f32,
  color: vec3f,
  sh: f32,
}

@group(0) @binding(0) var<uniform> sog: Sog;
@group(0) @binding(1) var<storage, read> meanings: array<Meaning, 256>;
@group(0) @binding(2) var meansLow: texture_2d<f32>;
@group(0) @binding(3) var meansHigh: texture_2d<f32>;
@group(0) @binding(4) var scales: texture_2d<f32>;
@group(0) @binding(5) var quats: texture_2d<f32>;
@group(0) @binding(6) var sh0: texture_2d<f32>;
@group(0) @binding(7) var labels: texture_2d<f32>;
@group(0) @binding(8) var centroids: texture_2d<f32>;
@group(0) @binding(9) var<storage, read_write> centers: array<vec4u>;
@group(0) @binding(10) var<storage, read_write> shapes: array<u32>;
@group(0) @binding(11) var<storage, read_write> shRows: array<u32>;
@group(0) @binding(12) var<storage, read_write> found: atomic<u32>;

fn bytesAt(plane: texture_2d<f32>, index: u32) -> vec4u {
  let width = textureDimensions(plane).x;
  return vec4u(round(255.0 * textureLoad(plane, vec2u(index % width, index / width), 0)));
}

fn labelOf(index: u32) -> u32 {
  let bytes = bytesAt(labels, index);
  return bytes.x | (bytes.y << 8u) | ((bytes.z * sog.isVersion3) << 16u);
}

fn positionOf(index: u32) -> vec3f {
  let steps = bytesAt(meansLow, index).xyz | (bytesAt(meansHigh, index).xyz << vec3u(8u));
  let logarithm = sog.mins + sog.spans * (vec3f(steps) / 65535.0);
  let x = abs(logarithm);
  // Near zero, exp(x) - 1 would lose its digits.
  let series = x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x / 24.0)));
  return sign(logarithm) * select(exp(x) - 1.0, series, x < vec3f(0.05));
}

// w, x, y, z.
fn rotationOf(bytes: vec4u) -> vec4f {
  if sog.isVersion3 != 0u {
    let axis = vec3f(bytes.xyz) - 128.0;
    let halfAngle = length(axis) * (HALF_PI / 127.0);
    return vec4f(cos(halfAngle), axis * (sin(halfAngle) / max(length(axis), 1.0)));
  }
  let kept = (vec3f(bytes.xyz) / 255.0 - 0.5) * SQRT_2;
  let largest = sqrt(max(0.0, 1.0 - dot(kept, kept)));
  switch bytes.w {
    case FIRST_TAG: { return vec4f(largest, kept); }
    case FIRST_TAG + 1u: { return vec4f(kept.x, largest, kept.yz); }
    case FIRST_TAG + 2u: { return vec4f(kept.xy, largest, kept.z); }
    case FIRST_TAG + 3u: { return vec4f(kept, largest); }
    default: { return vec4f(1.0, 0.0, 0.0, 0.0); }
  }
}

@compute @workgroup_size(THREADS)
fn splats(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = workgroupIndex(id) * THREADS + thread;
  if i >= sog.count {
    return;
  }
  let sizes = bytesAt(scales, i);
  var logScales = vec3f(meanings[sizes.x].logScales.x, meanings[sizes.y].logScales.y, meanings[sizes.z].logScales.z);
  var q = normalize(rotationOf(bytesAt(quats, i)));
  // The largest axis goes first, and the rotation's lowest bits count the turns that took it there.
  let largest = max(logScales.x, max(logScales.y, logScales.z));
  let turns = select(select(2u, 1u, logScales.y == largest), 0u, logScales.x == largest);
  for (var turn = 0u; turn < turns; turn++) {
    logScales = logScales.yzx;
    q = 0.5 * vec4f(q.x - q.y - q.z - q.w, q.x + q.y + q.z - q.w, q.x - q.y + q.z + q.w, q.x + q.y - q.z + q.w);
  }
  logScales /= LOG_SCALE_RANGE;

  let look = bytesAt(sh0, i);
  let color = vec3f(meanings[look.x].color.r, meanings[look.y].color.g, meanings[look.z].color.b);
  let opacity = meanings[look.w].opacity;
  let label = select(0u, labelOf(i), sog.paletteRows > 0u);
  let flags = select(0u, HAS_CORES, opacity > 1.0) | select(0u, HAS_STRAY_LABEL, label > 0u && label >= sog.paletteRows);
  if (flags & ~atomicLoad(&found)) != 0u {
    atomicOr(&found, flags);
  }

  centers[i] = vec4u(bitcast<vec3u>(positionOf(i)), pack2x16snorm(vec2f(logScales.x, 0.0)) | packOpacity(opacity));
  shapes[5u * i] = (pack2x16snorm(q.xy) & ~0x10001u) | (turns & 1u) | ((turns & 2u) << 15u);
  shapes[5u * i + 1u] = pack2x16snorm(q.zw);
  shapes[5u * i + 2u] = pack2x16snorm(logScales.yz);
  shapes[5u * i + 3u] = pack2x16float(color.rg);
  shapes[5u * i + 4u] = pack2x16float(vec2f(color.b, 0.0)) | (label << 16u);
}

fn shValue(row: u32, value: u32) -> f32 {
  let texel = bytesAt(centroids, row * sog.coefficients + value / 3u);
  return select(0.0, meanings[texel[value % 3u]].sh, value < sog.keptValues);
}

@compute @workgroup_size(THREADS)
fn palette(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let word = workgroupIndex(id) * THREADS + thread;
  let written = word / sog.wordsPerRow;
  if written < sog.writtenRows {
    let row = select(written, labelOf(written), sog.isSpread != 0u);
    let value = 2u * (word % sog.wordsPerRow);
    shRows[word] = pack2x16float(vec2f(shValue(row, value), shValue(row, value + 1u)));
  }
}
