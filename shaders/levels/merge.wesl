// Merges the splats of an ordered page in pairs. In a round, each living splat chooses the neighbour in the order that is
// cheapest to merge with, and the cheapest of the pairs that chose each other become one splat of the same moments.
// The cost is Runnalls's bound on the divergence of two Gaussians from their merger, with a term for their colours.
import constants::{LOG_SCALE_RANGE, NEIGHBOURS};
import package::quantise::table::times;
import package::select::page::{THREADS, threadIndex};
import package::splats::opacity::packOpacity;
import package::splats::stored::{loadCenter, loadShape};

const DROPPED_KEY = 0xffffffffu;
const MOST_OPACITY = 0.99;
const LEAST_OPACITY = 0.004;
const SIZE_SAMPLES = 16u;
const JACOBI_SWEEPS = 5u;

struct Gaussian {
  position: vec3f,
  // How much of the pictures it makes.
  weight: f32,
  // The covariance's xx, yy, zz, and its yz, zx, xy.
  variances: vec3f,
  opacity: f32,
  covariances: vec3f,
  logVolume: f32,
  color: vec3f,
  isMerged: u32,
}

struct Round {
  // Of the living splats, or of all slots in `describe` and `store`.
  count: u32,
  mostMerges: u32,
  quadsPerRow: u32,
  // Makes the usual contribution 1.
  contributionScale: f32,
  // What an opaque splat of the usual size weighs that no view saw.
  leastWeight: f32,
  colorCost: f32,
  // Added to each variance, as a share of their sum, so that flat splats a little apart can merge.
  blur: f32,
}

struct Choice {
  partner: u32,
  cost: f32,
}

@group(0) @binding(0) var<uniform> thisRound: Round;
@group(0) @binding(1) var<storage, read_write> gaussians: array<Gaussian>;
@group(0) @binding(2) var<storage, read_write> isLiving: array<u32>;
@group(0) @binding(3) var<storage, read> slotFromLiving: array<u32>;
@group(0) @binding(4) var<storage, read> contributions: array<f32>;
@group(0) @binding(5) var<storage, read_write> choices: array<Choice>;
@group(0) @binding(6) var<storage, read_write> keys: array<u32>;
// The first of each pair, the cheapest pairs first.
@group(0) @binding(7) var<storage, read> pairs: array<u32>;
@group(0) @binding(8) var<storage, read> pairCount: u32;
@group(0) @binding(9) var<storage, read_write> mergedCenters: array<vec4u>;
@group(0) @binding(10) var<storage, read_write> mergedShapes: array<u32>;
@group(0) @binding(11) var<storage, read_write> mergedSh: array<u32>;

fn traceOf(g: Gaussian) -> f32 {
  return max(1e-30, g.variances.x + g.variances.y + g.variances.z);
}

// The logarithm of the determinant. Dividing by the trace first keeps the products within a float's range.
fn logVolumeOf(g: Gaussian) -> f32 {
  let v = g.variances / traceOf(g) + thisRound.blur;
  let c = g.covariances / traceOf(g);
  return 3.0 * log(traceOf(g)) + log(max(1e-12, v.x * v.y * v.z + 2.0 * c.x * c.y * c.z - dot(v, c * c)));
}

// In proportion to the area of its outline, seen from all round.
fn areaOf(g: Gaussian) -> f32 {
  let v = g.variances / traceOf(g);
  let c = g.covariances / traceOf(g);
  return traceOf(g) * sqrt(max(1e-6, dot(v, v.yzx) - dot(c, c)));
}

// All but the opacity and the volume.
fn momentsOf(a: Gaussian, b: Gaussian) -> Gaussian {
  let share = b.weight / (a.weight + b.weight);
  let apart = b.position - a.position;
  let spread = share * (1.0 - share);
  var both = a;
  both.position += share * apart;
  both.weight += b.weight;
  both.variances = mix(a.variances, b.variances, share) + spread * apart * apart;
  both.covariances = mix(a.covariances, b.covariances, share) + spread * apart.yzx * apart.zxy;
  both.color = mix(a.color, b.color, share);
  return both;
}

fn costOf(a: Gaussian, b: Gaussian) -> f32 {
  let logVolume = logVolumeOf(momentsOf(a, b));
  let shapes = max(0.0, a.weight * (logVolume - a.logVolume) + b.weight * (logVolume - b.logVolume));
  let colors = dot(a.color - b.color, a.color - b.color) * a.weight * b.weight / (a.weight + b.weight);
  // By its bits, anything that is not a number is then larger than this.
  return bitcast<f32>(min(bitcast<u32>(shapes + thisRound.colorCost * colors), bitcast<u32>(1e30f)));
}

@compute @workgroup_size(THREADS)
fn describe(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = threadIndex(id, thread);
  if slot >= thisRound.count {
    return;
  }
  let center = loadCenter(slot);
  let shape = loadShape(slot, center.largestScale);
  let seen = contributions[slot] * thisRound.contributionScale;
  var g: Gaussian;
  g.position = center.position;
  g.opacity = center.opacity;
  g.color = shape.baseColor;
  for (var i = 0u; i < 3u; i++) {
    let axis = shape.axes[i];
    g.variances += axis * axis;
    g.covariances += axis.yzx * axis.zxy;
  }
  g.logVolume = logVolumeOf(g);
  // A splat is seen from about as far as its neighbours are, so its size counts by theirs.
  var logUsualSize = 0.0;
  for (var i = 0u; i < SIZE_SAMPLES; i++) {
    logUsualSize += log(loadCenter(min(slot / 256u * 256u + i * 256u / SIZE_SAMPLES, thisRound.count - 1u)).largestScale);
  }
  let size = clamp(sqrt(areaOf(g)) / exp(logUsualSize / f32(SIZE_SAMPLES)), 0.05, 20.0);
  g.weight = seen + thisRound.leastWeight * (center.opacity + LEAST_OPACITY) * pow(size, 1.5);
  gaussians[slot] = g;
  isLiving[slot] = 1u;
}

@compute @workgroup_size(THREADS)
fn choose(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i >= thisRound.count {
    return;
  }
  let own = gaussians[slotFromLiving[i]];
  var best = Choice(i, 3e38);
  for (var j = max(i, NEIGHBOURS) - NEIGHBOURS; j < min(i + NEIGHBOURS + 1u, thisRound.count); j++) {
    let cost = costOf(own, gaussians[slotFromLiving[j]]);
    // Equal splats would all choose the first, and make one pair a round. The same rule on both sides pairs them off.
    let isBetter = cost < best.cost || (cost == best.cost && (i ^ j) < (i ^ best.partner));
    if j != i && isBetter {
      best = Choice(j, cost);
    }
  }
  choices[i] = best;
}

@compute @workgroup_size(THREADS)
fn propose(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i < thisRound.count {
    let own = choices[i];
    keys[i] = select(DROPPED_KEY, bitcast<u32>(own.cost) >> 16u, i < own.partner && choices[own.partner].partner == i);
  }
}

@compute @workgroup_size(THREADS)
fn join(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let turn = threadIndex(id, thread);
  // The dearer pairs wait, since later rounds may bring cheaper ones.
  if turn >= min(thisRound.mostMerges, pairCount - pairCount / 3u) {
    return;
  }
  let slots = vec2u(slotFromLiving[pairs[turn]], slotFromLiving[choices[pairs[turn]].partner]);
  let a = gaussians[slots.x];
  let b = gaussians[slots.y];
  var both = momentsOf(a, b);
  // It covers as much as the two did, less what a splat that hardly shows covered. Where it is opaque, it grows for that.
  let shares = vec2f(a.weight, b.weight) / both.weight;
  let covers = vec2f(a.opacity * areaOf(a), b.opacity * areaOf(b));
  let wanted = dot(covers, min(vec2f(1.0), 4.0 * shares)) / areaOf(both);
  both.opacity = clamp(wanted, LEAST_OPACITY, clamp(a.opacity + b.opacity - a.opacity * b.opacity, LEAST_OPACITY, MOST_OPACITY));
  let growth = sqrt(clamp(wanted / both.opacity, 1.0, 2.0));
  both.variances *= growth;
  both.covariances *= growth;
  both.logVolume = logVolumeOf(both);
  both.isMerged = 1u;
  gaussians[slots.x] = both;
  isLiving[slots.y] = 0u;
  let rows = 4u * thisRound.quadsPerRow * slots;
  for (var word = 0u; word < 4u * thisRound.quadsPerRow; word++) {
    let pair = mix(unpack2x16float(mergedSh[rows.x + word]), unpack2x16float(mergedSh[rows.y + word]), shares.y);
    mergedSh[rows.x + word] = pack2x16float(pair);
  }
}

// Writes the merged splats back, and clears those that were merged into others.
@compute @workgroup_size(THREADS)
fn store(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = threadIndex(id, thread);
  if slot >= thisRound.count {
    return;
  }
  let g = gaussians[slot];
  if isLiving[slot] == 0u {
    mergedCenters[slot] = vec4u(0u);
  }
  if isLiving[slot] == 0u || g.isMerged == 0u {
    return;
  }
  // Jacobi's method. Each step turns about x, which clears yz, and then renames the axes (x, y, z) to (y, z, x).
  const RENAMING = vec4f(0.5);
  var v = g.variances / traceOf(g);
  var c = g.covariances / traceOf(g);
  var q = vec4f(1.0, 0.0, 0.0, 0.0);
  for (var step = 0u; step < 3u * JACOBI_SWEEPS; step++) {
    let half = 0.5 * (v.y - v.z);
    let tangent = c.x * select(-1.0, 1.0, half >= 0.0) / (abs(half) + length(vec2f(half, c.x)) + 1e-20);
    let cosine = inverseSqrt(1.0 + tangent * tangent);
    let sine = tangent * cosine;
    v = vec3f(v.y + tangent * c.x, v.z - tangent * c.x, v.x);
    c = vec3f(cosine * c.y - sine * c.z, cosine * c.z + sine * c.y, 0.0);
    q = times(times(q, normalize(vec4f(1.0 + cosine, sine, 0.0, 0.0))), RENAMING);
  }
  // A stored splat has its largest axis first.
  for (var turn = 0u; turn < 2u && any(v.xx < v.yz); turn++) {
    v = v.yzx;
    q = times(q, RENAMING);
  }
  let logScales = 0.5 * (log(max(v, vec3f(1e-7))) + log(traceOf(g))) / LOG_SCALE_RANGE;
  mergedCenters[slot] = vec4u(bitcast<vec3u>(g.position), pack2x16snorm(vec2f(logScales.x, 0.0)) | packOpacity(g.opacity));
  mergedShapes[5u * slot] = pack2x16snorm(q.xy);
  mergedShapes[5u * slot + 1u] = pack2x16snorm(q.zw);
  mergedShapes[5u * slot + 2u] = pack2x16snorm(logScales.yz);
  mergedShapes[5u * slot + 3u] = pack2x16float(g.color.rg);
  mergedShapes[5u * slot + 4u] = pack2x16float(vec2f(g.color.b, 0.0));
}
