// Puts the splats of some stored pages into one, leaf after leaf and along a Morton curve in each, and measures the leaves.
import package::select::page::{THREADS, threadIndex};
import package::quantise::table::mortonKey;
import package::splats::stored::{loadCenter, loadShape, storedCenters, storedSh, storedShapes};

const MEASURING_THREADS = 64u;
const DROPPED_KEY = 0xffffffffu;
const LEAF_SHIFT = 24u;
const FAR = 3e38;

// A cell of the tree. The first half of a branch follows it directly.
struct Cell {
  // Of a leaf: where its Morton curve starts. Of a branch: the plane's coordinate, three times.
  corner: vec3f,
  // Of a leaf's curve, in steps per unit.
  fineness: f32,
  // 3 for a leaf.
  axis: u32,
  // A branch's second half, or a leaf's number.
  next: u32,
}

struct Source {
  // From the page's origin to that of the result.
  shift: vec3f,
  firstSlot: u32,
  count: u32,
  quadsPerRow: u32,
  hasPalette: u32,
  keepsClearSplats: u32,
  // Of the result.
  total: u32,
}

struct Measure {
  coreMin: vec3f,
  count: f32,
  coreMax: vec3f,
  opacitySum: f32,
  boundMin: vec3f,
  // Weighted by opacity.
  logSizeSum: f32,
  boundMax: vec3f,
}

@group(0) @binding(0) var<uniform> source: Source;
@group(0) @binding(1) var<storage, read> cells: array<Cell>;
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
@group(0) @binding(3) var<storage, read> slotFromPlace: array<u32>;
@group(0) @binding(4) var<storage, read_write> placedCenters: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> placedShapes: array<u32>;
@group(0) @binding(6) var<storage, read_write> placedSh: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> measures: array<Measure>;

var<workgroup> threadMeasures: array<Measure, MEASURING_THREADS>;

@compute @workgroup_size(THREADS)
fn locate(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i >= source.count {
    return;
  }
  let center = loadCenter(i);
  let position = center.position + source.shift;
  var at = 0u;
  while cells[at].axis < 3u {
    at = select(at + 1u, cells[at].next, position[cells[at].axis] >= cells[at].corner.x);
  }
  let steps = vec3u(clamp((position - cells[at].corner) * cells[at].fineness, vec3f(0.0), vec3f(255.0)));
  let key = (cells[at].next << LEAF_SHIFT) | mortonKey(steps);
  keys[source.firstSlot + i] = select(DROPPED_KEY, key, center.opacity > 0.0 || source.keepsClearSplats != 0u);
}

@compute @workgroup_size(THREADS)
fn place(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let to = threadIndex(id, thread);
  let i = slotFromPlace[to] - source.firstSlot;
  if to >= source.total || i >= source.count {
    return;
  }
  let center = storedCenters[i];
  placedCenters[to] = vec4u(bitcast<vec3u>(bitcast<vec3f>(center.xyz) + source.shift), center.w);
  for (var word = 0u; word < 5u; word++) {
    placedShapes[5u * to + word] = storedShapes[5u * i + word];
  }
  let row = select(i, storedShapes[5u * i + 4u] >> 16u, source.hasPalette != 0u);
  for (var quad = 0u; quad < source.quadsPerRow; quad++) {
    placedSh[to * source.quadsPerRow + quad] = storedSh[row * source.quadsPerRow + quad];
  }
}

// The first place whose sorted key lies in this leaf or a later one.
fn startOf(leaf: u32) -> u32 {
  var range = vec2u(0u, source.total);
  while range.x < range.y {
    let middle = (range.x + range.y) / 2u;
    range = select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), (keys[middle] >> LEAF_SHIFT) < leaf);
  }
  return range.x;
}

fn joined(a: Measure, b: Measure) -> Measure {
  return Measure(
    min(a.coreMin, b.coreMin),
    a.count + b.count,
    max(a.coreMax, b.coreMax),
    a.opacitySum + b.opacitySum,
    min(a.boundMin, b.boundMin),
    a.logSizeSum + b.logSizeSum,
    max(a.boundMax, b.boundMax),
  );
}

// A workgroup takes a leaf of the ordered page.
@compute @workgroup_size(MEASURING_THREADS)
fn measure(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  var all = Measure(vec3f(FAR), 0.0, vec3f(-FAR), 0.0, vec3f(FAR), 0.0, vec3f(-FAR));
  let end = startOf(id.x + 1u);
  for (var i = startOf(id.x) + thread; i < end; i += MEASURING_THREADS) {
    let center = loadCenter(i);
    let axes = loadShape(i, center.largestScale).axes;
    let reach = 2.0 * sqrt(axes[0] * axes[0] + axes[1] * axes[1] + axes[2] * axes[2]);
    let logSize = 0.5 * (log(center.largestScale) + log(max(1e-18, max(length(axes[1]), length(axes[2])))));
    let p = center.position;
    all = joined(all, Measure(p, 1.0, p, center.opacity, p - reach, center.opacity * logSize, p + reach));
  }
  threadMeasures[thread] = all;
  workgroupBarrier();
  if thread == 0u {
    for (var other = 1u; other < MEASURING_THREADS; other++) {
      all = joined(all, threadMeasures[other]);
    }
    measures[id.x] = all;
  }
}
