// Pruning and splitting. `appraise` and `condemn`, with a sort between them, mark the splats that are worth least. `judge`
// vacates those and the others of no use, and ranks the rest by how hard the pixels pull at them. After a sort and a
// compaction, `split` halves the first of those, and `settle` puts the second halves into the vacant slots. They wait
// in `halves` meanwhile, since they may go to another page.
import package::gpu::dispatch::workgroupIndex;
import super::parameters::{
  CENTER_QUAD, ROTATION_QUAD, SCALE_QUAD, VACANT, axesOf, isSound, loadQuad, logitOf, placeOf, sigmoid, splatParameters,
  splatStore
};
import super::record::Record;
import super::sky::isSky;

const WORKGROUP_SIZE = 128u;
const DROPPED_KEY = 0xffffffffu;
const NEVER = -1e30;
// The halves lie this share of three deviations from the middle, along the longest axis, and are that much shorter.
const SPREAD = 0.45;
const OPACITY_SHARE = 0.6;

struct Densifying {
  dome: vec4f,
  // Only splats within this box are split.
  regionMin: vec3f,
  regionMax: vec3f,
  // How many slots are in use now, and were before.
  used: u32,
  usedBefore: u32,
  mostSplits: u32,
  step: f32,
  // How many steps it takes for every photo to be seen.
  passSteps: f32,
  minOpacity: f32,
  // A splat that no view has blended since this step is pruned.
  staleBefore: f32,
  prunedShare: f32,
  minPull: f32,
}

@group(0) @binding(0) var<uniform> densifying: Densifying;
@group(0) @binding(1) var<storage, read_write> records: array<Record>;
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> isVacant: array<u32>;
// Slots of all pages, in the order of their keys.
@group(0) @binding(4) var<storage, read> ranked: array<u32>;
@group(0) @binding(5) var<storage, read> vacancies: array<u32>;
// How many parents, how many vacancies, and how many splats were appraised.
@group(0) @binding(6) var<storage, read> tallies: vec3u;
@group(0) @binding(7) var<storage, read_write> firstMoments: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> secondMoments: array<vec4f>;
// A plane per quad, of `mostSplits` each.
@group(0) @binding(9) var<storage, read_write> halves: array<vec4f>;

// The upper half of a positive float orders it closely enough.
fn keyOf(value: f32) -> u32 {
  return bitcast<u32>(value) >> 16u;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn appraise(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if slot < densifying.used {
    let record = records[slot];
    let age = densifying.step - record.since;
    keys[slot] = select(DROPPED_KEY, keyOf(record.worth / age), record.updates > 0.0 && age >= densifying.passSteps);
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn condemn(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let turn = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if turn < u32(densifying.prunedShare * f32(tallies.z)) {
    records[ranked[turn]].lastSeen = NEVER;
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn judge(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let inPage = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if inPage >= splatStore.count {
    return;
  }
  let slot = splatStore.first + inPage;
  let center = loadQuad(CENTER_QUAD, inPage);
  let record = records[slot];
  let isKept = slot < densifying.usedBefore && isSound(center) && sigmoid(center.w) >= densifying.minOpacity
    && (record.lastSeen >= densifying.staleBefore || isSky(center.xyz, densifying.dome));
  if !isKept {
    splatParameters[placeOf(CENTER_QUAD, inPage)] = vec4f(0.0, 0.0, 0.0, VACANT);
  }
  let views = max(record.views, 1.0);
  let pull = record.pull / views;
  isVacant[slot] = u32(!isKept);
  let maySplit = isKept && all(center.xyz >= densifying.regionMin) && all(center.xyz <= densifying.regionMax);
  // What many views agree on goes first.
  keys[slot] = select(DROPPED_KEY, 0xffffu - keyOf(pull * sqrt(views)), maySplit && pull > densifying.minPull);
  // Its worth is that of about the last two passes over the photos.
  let age = densifying.step - record.since;
  let remembered = min(1.0, 2.0 * densifying.passSteps / max(age, 1.0));
  let updates = select(0.0, record.updates, isKept);
  records[slot] = Record(0.0, 0.0, updates, record.lastSeen, remembered * record.worth, densifying.step - remembered * age);
}

fn isSplit(turn: u32) -> bool {
  return turn < min(densifying.mostSplits, min(tallies.x, tallies.y));
}

fn beginSplat(inPage: u32) {
  for (var quad = 0u; quad < splatStore.quads; quad++) {
    firstMoments[placeOf(quad, inPage)] = vec4f(0.0);
    secondMoments[placeOf(quad, inPage)] = vec4f(0.0);
  }
  records[splatStore.first + inPage] = Record(0.0, 0.0, 0.0, densifying.step, 0.0, densifying.step);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn split(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let turn = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  let parent = ranked[turn] - splatStore.first;
  if !isSplit(turn) || parent >= splatStore.count {
    return;
  }
  let center = loadQuad(CENTER_QUAD, parent);
  let logScales = loadQuad(SCALE_QUAD, parent).xyz;
  let longest = select(select(2u, 1u, logScales.y >= logScales.z), 0u, all(logScales.xx >= logScales.yz));
  let isLongest = vec3u(0u, 1u, 2u) == vec3u(longest);
  let offset = axesOf(loadQuad(ROTATION_QUAD, parent), logScales) * select(vec3f(0.0), vec3f(3.0 * SPREAD), isLongest);
  let halfLogScales = logScales + log(select(vec3f(sqrt(1.0 - SPREAD * SPREAD)), vec3f(1.0 - SPREAD), isLongest));
  let logit = logitOf(OPACITY_SHARE * sigmoid(center.w));

  for (var quad = 0u; quad < splatStore.quads; quad++) {
    let inherited = select(loadQuad(quad, parent), vec4f(halfLogScales, 0.0), quad == SCALE_QUAD);
    splatParameters[placeOf(quad, parent)] = select(inherited, vec4f(center.xyz - offset, logit), quad == CENTER_QUAD);
    halves[quad * densifying.mostSplits + turn] = select(inherited, vec4f(center.xyz + offset, logit), quad == CENTER_QUAD);
  }
  beginSplat(parent);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn settle(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let turn = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  let vacancy = vacancies[turn] - splatStore.first;
  if !isSplit(turn) || vacancy >= splatStore.count {
    return;
  }
  for (var quad = 0u; quad < splatStore.quads; quad++) {
    splatParameters[placeOf(quad, vacancy)] = halves[quad * densifying.mostSplits + turn];
  }
  beginSplat(vacancy);
}
