// Radix sort, stage 3, for a GPU whose subgroups all have 32 threads: `sort_scatter` with a subgroup for each team, a
// thread for each digit, and subgroup sums in place of the scans through workgroup memory.
import constants::{WORKGROUP_SIZE, PER_THREAD};
import package::gpu::bits::lowestBit;
import package::gpu::dispatch::workgroupIndex;
import super::count::elementCount;
import super::sort_pass::{BLOCK, RADIX, sortPass, digitOf, isKept};

enable subgroups;
diagnostic(off, subgroup_uniformity);

const LANES = 32u;
const TEAMS = WORKGROUP_SIZE / LANES;
const DIGIT_TEAMS = RADIX / LANES;
// Added to the position of a key that is left out.
const NOT_KEPT = 0x80000000u;

@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
@group(0) @binding(3) var<storage, read> histograms: array<u32>;
@group(0) @binding(4) var<storage, read> digitTotals: array<u32>;
@group(0) @binding(5) var<storage, read_write> sortedKeys: array<u32>;
@group(0) @binding(6) var<storage, read_write> sortedValues: array<u32>;
@group(0) @binding(7) var<storage, read_write> kept: array<u32>;

// First a counter per team and digit; then the block's keys in order; then its values.
var<workgroup> exchange: array<atomic<u32>, max(BLOCK, TEAMS * RADIX)>;
// Per digit, what to add to a position in the ordered block to get the position in the output.
var<workgroup> outputFromOrdered: array<u32, RADIX>;
// Per 32 digits, how many keys have them: in the block, and in all.
var<workgroup> digitSums: array<vec2u, DIGIT_TEAMS>;
var<workgroup> threadsSeated: atomic<u32>;

// How many earlier keys of the team have this digit.
fn rankInTeam(team: u32, lane: u32, digit: u32, isPresent: bool) -> u32 {
  var peers = subgroupBallot(isPresent).x;
  for (var bit = 0u; bit < 8u; bit++) {
    let isSet = (digit & (1u << bit)) != 0u;
    let votes = subgroupBallot(isSet).x;
    peers &= select(~votes, votes, isSet);
  }
  let firstPeer = lowestBit(peers);
  var before = 0u;
  if lane == firstPeer {
    before = atomicAdd(&exchange[team * RADIX + digit], countOneBits(peers));
  }
  let rank = subgroupShuffle(before, firstPeer % LANES) + countOneBits(peers & ((1u << lane) - 1u));
  return select(NOT_KEPT, rank, isPresent);
}

// Turns the teams' counters into positions in the ordered block, and returns how many keys the block keeps, and how
// many all blocks do. The thread's digit has `inAll` keys, and `inEarlierBlocks` of them come before this block's.
fn placeDigits(seat: u32, inAll: u32, inEarlierBlocks: u32) -> vec2u {
  let lane = seat % LANES;
  var inEarlierTeams: array<u32, TEAMS>;
  var before = vec2u(0u);
  if seat < RADIX {
    var inBlock = 0u;
    for (var team = 0u; team < TEAMS; team++) {
      inEarlierTeams[team] = inBlock;
      inBlock += atomicLoad(&exchange[team * RADIX + seat]);
    }
    before = subgroupExclusiveAdd(vec2u(inBlock, inAll));
    if lane == LANES - 1u {
      digitSums[seat / LANES] = before + vec2u(inBlock, inAll);
    }
  }
  workgroupBarrier();
  let sums = select(vec2u(0u), digitSums[lane % DIGIT_TEAMS], lane < DIGIT_TEAMS);
  if seat < RADIX {
    before += subgroupAdd(select(vec2u(0u), sums, lane < seat / LANES));
    outputFromOrdered[seat] = before.y + inEarlierBlocks - before.x;
    for (var team = 0u; team < TEAMS; team++) {
      atomicStore(&exchange[team * RADIX + seat], before.x + inEarlierTeams[team]);
    }
  }
  return subgroupAdd(sums);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(local_invocation_index) thread: u32,
  @builtin(subgroup_invocation_id) lane: u32,
) {
  let block = workgroupIndex(id);
  let count = elementCount();
  // Block 0 always runs, since it reports how many were kept.
  if block * BLOCK >= max(count, 1u) {
    return;
  }
  // WebGPU does not say which threads form a subgroup, so each subgroup claims a run of seats.
  var seat = thread;
  if lane == 0u {
    seat = atomicAdd(&threadsSeated, LANES);
  }
  seat = subgroupBroadcastFirst(seat) + lane;
  let team = seat / LANES;
  let first = block * BLOCK + team * LANES * PER_THREAD + lane;

  var ownKeys: array<u32, PER_THREAD>;
  for (var i = 0u; i < PER_THREAD; i++) {
    ownKeys[i] = keys[first + i * LANES];
  }
  var inAll = 0u;
  var inEarlierBlocks = 0u;
  if seat <= sortPass.digitMask {
    inAll = digitTotals[seat];
    inEarlierBlocks = histograms[seat * sortPass.rowLength + block];
  }
  var positions: array<u32, PER_THREAD>;
  for (var i = 0u; i < PER_THREAD; i++) {
    positions[i] = rankInTeam(team, lane, digitOf(ownKeys[i]), (first + i * LANES < count) & isKept(ownKeys[i]));
  }
  workgroupBarrier();
  let keptCounts = placeDigits(seat, inAll, inEarlierBlocks);
  if sortPass.drops != 0u && block == 0u && thread == 0u {
    kept[sortPass.keptWord] = keptCounts.y;
  }
  workgroupBarrier();
  for (var i = 0u; i < PER_THREAD; i++) {
    positions[i] += atomicLoad(&exchange[team * RADIX + digitOf(ownKeys[i])]);
  }
  workgroupBarrier();

  for (var i = 0u; i < PER_THREAD; i++) {
    if positions[i] < NOT_KEPT {
      atomicStore(&exchange[positions[i]], ownKeys[i]);
    }
  }
  workgroupBarrier();
  // Read this late, the values take no registers while the keys are ranked.
  var ownValues: array<u32, PER_THREAD>;
  for (var i = 0u; i < PER_THREAD; i++) {
    ownValues[i] = first + i * LANES;
    if sortPass.hasValues != 0u {
      ownValues[i] = values[first + i * LANES];
    }
  }
  var destinations: array<u32, PER_THREAD>;
  for (var i = 0u; i < PER_THREAD; i++) {
    let position = i * WORKGROUP_SIZE + thread;
    let key = atomicLoad(&exchange[position]);
    destinations[i] = outputFromOrdered[digitOf(key)] + position;
    if position < keptCounts.x {
      sortedKeys[destinations[i]] = key;
    }
  }
  workgroupBarrier();
  for (var i = 0u; i < PER_THREAD; i++) {
    if positions[i] < NOT_KEPT {
      atomicStore(&exchange[positions[i]], ownValues[i]);
    }
  }
  workgroupBarrier();
  for (var i = 0u; i < PER_THREAD; i++) {
    let position = i * WORKGROUP_SIZE + thread;
    if position < keptCounts.x {
      sortedValues[destinations[i]] = atomicLoad(&exchange[position]);
    }
  }
}
