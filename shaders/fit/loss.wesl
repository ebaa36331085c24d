// The loss of a region against its photo: (1 - share) L1 + share (1 - SSIM), summed over pixels and averaged over
// channels. SSIM has the usual Gaussian window of 11 x 11 and zeros where pixels are ignored. A workgroup takes a tile.
// `compare` finds how each window's SSIM depends on its means, and `gradient` spreads that back over the window.
import package::splats::footprint::TILE_PX;
import constants::THREADS;
import super::pairs::{IGNORED, frame, inTile, indexOf, isInside, isPhotoClipped};

const RADIUS = 5;
const ROWS = TILE_PX + 10u;
const WINDOW = array(0.00102838, 0.00759876, 0.03600077, 0.10936069, 0.21300554, 0.26601172, 0.21300554, 0.10936069, 0.03600077, 0.00759876, 0.00102838);
const C1 = 0.0001;
const C2 = 0.0009;

struct Loss {
  ssimShare: f32,
  // What a pixel counts for in the gradient.
  weight: f32,
}

@group(0) @binding(0) var<uniform> loss: Loss;
// From develop.wesl, a plane per channel.
@group(0) @binding(1) var<storage, read> pairPlanes: array<vec2f>;
// A plane per channel: the derivatives of SSIM by the window's means of x, x^2 and x y.
@group(0) @binding(3) var<storage, read_write> slopes: array<vec4f>;
// For each tile, the sums of absolute error, squared error, SSIM and 1.
@group(0) @binding(4) var<storage, read_write> tileSums: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> pictureGradient: array<vec4f>;

// A tile with RADIUS more pixels all round.
var<workgroup> nearby: array<vec2f, ROWS * ROWS>;
// A tile with RADIUS more rows above and below, blurred across.
var<workgroup> blurred: array<vec4f, ROWS * TILE_PX>;
var<workgroup> threadSums: array<vec4f, THREADS>;

fn pairAt(at: vec2i, channel: u32) -> vec2f {
  return select(IGNORED, pairPlanes[indexOf(at, channel)], isInside(at));
}

fn counts(pair: vec2f) -> bool {
  return pair.y != IGNORED.y;
}

fn blurredDown(pixel: u32) -> vec4f {
  var sum = vec4f(0.0);
  for (var tap = 0u; tap < 11u; tap++) {
    sum += WINDOW[tap] * blurred[pixel + tap * TILE_PX];
  }
  return sum;
}

@compute @workgroup_size(THREADS)
fn compare(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let corner = vec2i(id.xy * TILE_PX);
  var sums = vec4f(0.0);
  for (var channel = 0u; channel < 3u; channel++) {
    for (var i = thread; i < ROWS * ROWS; i += THREADS) {
      let pair = pairAt(corner + vec2i(vec2u(i % ROWS, i / ROWS)) - RADIUS, channel);
      nearby[i] = select(vec2f(0.0), pair, counts(pair));
    }
    workgroupBarrier();
    for (var i = thread; i < ROWS * TILE_PX; i += THREADS) {
      var sum = vec4f(0.0);
      for (var tap = 0u; tap < 11u; tap++) {
        let pair = nearby[i / TILE_PX * ROWS + i % TILE_PX + tap];
        sum += WINDOW[tap] * vec4f(pair, dot(pair, pair), pair.x * pair.y);
      }
      blurred[i] = sum;
    }
    workgroupBarrier();
    for (var i = thread; i < TILE_PX * TILE_PX; i += THREADS) {
      let at = corner + inTile(i);
      let means = blurredDown(i);
      let product = means.x * means.y;
      let squares = dot(means.xy, means.xy);
      let above = vec2f(2.0 * product + C1, 2.0 * (means.w - product) + C2);
      let below = vec2f(squares + C1, means.z - squares + C2);
      let scale = 1.0 / (below.x * below.y);
      let ssim = above.x * above.y * scale;
      let byMean = 2.0 * scale * (means.y * (above.y - above.x) - means.x * ssim * (below.y - below.x));
      let pair = pairAt(at, channel);
      slopes[indexOf(at, channel)] = select(vec4f(0.0), vec4f(byMean, -ssim / below.y, 2.0 * above.x * scale, 0.0), counts(pair));
      sums += select(vec4f(0.0), vec4f(abs(pair.x - pair.y), (pair.x - pair.y) * (pair.x - pair.y), ssim, 1.0), counts(pair));
    }
  }
  threadSums[thread] = sums;
  workgroupBarrier();
  if thread == 0u {
    for (var other = 1u; other < THREADS; other++) {
      sums += threadSums[other];
    }
    tileSums[id.y * frame.region.size.x + id.x] = sums;
  }
}

@compute @workgroup_size(THREADS)
fn gradient(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  const PER_THREAD = TILE_PX * TILE_PX / THREADS;
  let corner = vec2i(id.xy * TILE_PX);
  var results: array<vec4f, PER_THREAD>;
  for (var channel = 0u; channel < 3u; channel++) {
    for (var i = thread; i < ROWS * TILE_PX; i += THREADS) {
      var sum = vec4f(0.0);
      for (var tap = 0; tap < 11; tap++) {
        let at = corner + inTile(i) + vec2i(tap - RADIUS, -RADIUS);
        sum += select(vec4f(0.0), WINDOW[tap] * slopes[indexOf(at, channel)], isInside(at));
      }
      blurred[i] = sum;
    }
    workgroupBarrier();
    for (var i = 0u; i < PER_THREAD; i++) {
      let at = corner + inTile(i * THREADS + thread);
      let pair = pairAt(at, channel);
      let bySsim = dot(blurredDown(i * THREADS + thread).xyz, vec3f(1.0, 2.0 * pair.x, pair.y));
      let isFree = counts(pair) && !(isPhotoClipped(pair.y) && pair.x >= 1.0);
      let byValue = select(0.0, loss.weight * mix(sign(pair.x - pair.y), -bySsim, loss.ssimShare) / 3.0, isFree);
      results[i] += byValue * select(vec4f(0.0, 0.0, 0.0, pair.x), vec4f(1.0), vec4u(0u, 1u, 2u, 3u) == vec4u(channel));
    }
    workgroupBarrier();
  }
  for (var i = 0u; i < PER_THREAD; i++) {
    pictureGradient[indexOf(corner + inTile(i * THREADS + thread), 0u)] = results[i];
  }
}
