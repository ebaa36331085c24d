// Pruning and splitting. `judge` vacates the splats that are of no use and ranks the others by how hard the pixels pull
// at them; after a sort and a compaction, `split` halves the first of those into the vacant slots.
import package::gpu::dispatch::workgroupIndex;
import super::parameters::{
  CENTER_QUAD, ROTATION_QUAD, SCALE_QUAD, VACANT, axesOf, isSound, loadQuad, logitOf, placeOf, sigmoid, splatParameters,
  splatStore
};
import super::record::Record;

const WORKGROUP_SIZE = 128u;
const DROPPED_KEY = 0xffffffffu;
// The halves lie this share of three deviations from the middle, along the longest axis, and are that much shorter.
const SPREAD = 0.45;
const OPACITY_SHARE = 0.6;

struct Densifying {
  // Slots from here on have not been used before.
  usedBefore: u32,
  step: f32,
  minOpacity: f32,
  // A splat that no view has blended since this step is pruned.
  staleBefore: f32,
  minPull: f32,
}

@group(0) @binding(0) var<uniform> densifying: Densifying;
@group(0) @binding(1) var<storage, read_write> records: array<Record>;
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> isVacant: array<u32>;
@group(0) @binding(4) var<storage, read> parents: array<u32>;
@group(0) @binding(5) var<storage, read> vacancies: array<u32>;
// How many parents, and how many vacancies.
@group(0) @binding(6) var<storage, read> tallies: vec2u;
@group(0) @binding(7) var<storage, read_write> firstMoments: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> secondMoments: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn judge(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if slot >= splatStore.count {
    return;
  }
  let center = loadQuad(CENTER_QUAD, slot);
  let record = records[slot];
  let isKept = slot < densifying.usedBefore && isSound(center) && sigmoid(center.w) >= densifying.minOpacity
    && record.lastSeen >= densifying.staleBefore;
  if !isKept {
    splatParameters[placeOf(CENTER_QUAD, slot)] = vec4f(0.0, 0.0, 0.0, VACANT);
  }
  let pull = record.pull / max(record.views, 1.0);
  isVacant[slot] = u32(!isKept);
  // What many views agree on goes first. The upper half of a positive float orders it closely enough.
  keys[slot] = select(DROPPED_KEY, ~bitcast<u32>(pull * sqrt(record.views)) >> 16u, isKept && pull > densifying.minPull);
  records[slot] = Record(0.0, 0.0, record.updates, record.lastSeen);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn split(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let turn = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if turn >= min(tallies.x, tallies.y) {
    return;
  }
  let parent = parents[turn];
  let halves = vec2u(parent, vacancies[turn]);
  let center = loadQuad(CENTER_QUAD, parent);
  let logScales = loadQuad(SCALE_QUAD, parent).xyz;
  let longest = select(select(2u, 1u, logScales.y >= logScales.z), 0u, all(logScales.xx >= logScales.yz));
  let isLongest = vec3u(0u, 1u, 2u) == vec3u(longest);
  let offset = axesOf(loadQuad(ROTATION_QUAD, parent), logScales) * select(vec3f(0.0), vec3f(3.0 * SPREAD), isLongest);
  let halfLogScales = logScales + log(select(vec3f(sqrt(1.0 - SPREAD * SPREAD)), vec3f(1.0 - SPREAD), isLongest));
  let logit = logitOf(OPACITY_SHARE * sigmoid(center.w));

  for (var quad = 0u; quad < splatStore.quads; quad++) {
    let inherited = select(loadQuad(quad, parent), vec4f(halfLogScales, 0.0), quad == SCALE_QUAD);
    for (var side = 0u; side < 2u; side++) {
      let place = placeOf(quad, halves[side]);
      splatParameters[place] = select(inherited, vec4f(center.xyz + (2.0 * f32(side) - 1.0) * offset, logit), quad == CENTER_QUAD);
      firstMoments[place] = vec4f(0.0);
      secondMoments[place] = vec4f(0.0);
    }
  }
  records[halves.x] = Record(0.0, 0.0, 0.0, densifying.step);
  records[halves.y] = Record(0.0, 0.0, 0.0, densifying.step);
}
