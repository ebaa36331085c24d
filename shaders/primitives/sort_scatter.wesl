// Radix sort, stage 3: ranks a block's keys stably, orders them in workgroup memory, and writes each digit's run to
// its place. The block is cut among teams of LANES threads. A team ranks LANES consecutive keys at a time, by finding
// which of its lanes hold the same digit: with ballots, or else by setting bits in workgroup memory.
import constants::{WORKGROUP_SIZE, PER_THREAD, LANES};
import package::gpu::bits::lowestBit;
import package::gpu::dispatch::workgroupIndex;
import super::count::elementCount;
import super::sort_pass::{BLOCK, RADIX, sortPass, digitOf, isKept};
import super::workgroup_scan::workgroupScan;

@if(SUBGROUPS) enable subgroups;
@if(SUBGROUPS) diagnostic(off, subgroup_uniformity);

const TEAMS = WORKGROUP_SIZE / LANES;
const DIGITS_PER_THREAD = RADIX / WORKGROUP_SIZE;
const NOT_KEPT = 0xffffffffu;

@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
@group(0) @binding(3) var<storage, read> histograms: array<u32>;
@group(0) @binding(4) var<storage, read> digitTotals: array<u32>;
@group(0) @binding(5) var<storage, read_write> sortedKeys: array<u32>;
@group(0) @binding(6) var<storage, read_write> sortedValues: array<u32>;
@group(0) @binding(7) var<storage, read_write> kept: array<u32>;

// First a counter per team and digit (and, without subgroups, a lane mask for each after those); then the block's
// keys in order; then its values.
@if(SUBGROUPS) const RANKING_WORDS = TEAMS * RADIX;
@if(!SUBGROUPS) const RANKING_WORDS = TEAMS * RADIX + TEAMS * RADIX / 2u;
var<workgroup> exchange: array<atomic<u32>, max(BLOCK, RANKING_WORDS)>;
// Per digit, what to add to a position in the ordered block to get the position in the output.
var<workgroup> outputFromOrdered: array<u32, RADIX>;
@if(SUBGROUPS) var<workgroup> threadsSeated: atomic<u32>;

// How many earlier keys of the team have this digit.
@if(SUBGROUPS)
fn rankInTeam(team: u32, subgroupLane: u32, digit: u32, isPresent: bool) -> u32 {
  let lane = subgroupLane % LANES;
  let firstLane = subgroupLane - lane;
  var peers = teamBallot(firstLane, isPresent) & (0xffffffffu >> (32u - LANES));
  for (var bit = 1u; bit < RADIX; bit <<= 1u) {
    let isSet = (digit & bit) != 0u;
    peers &= teamBallot(firstLane, isSet) ^ select(0xffffffffu, 0u, isSet);
  }
  let earlierPeers = countOneBits(peers & ((1u << lane) - 1u));
  var before = 0u;
  if isPresent && earlierPeers == 0u {
    before = atomicAdd(&exchange[team * RADIX + digit], countOneBits(peers));
  }
  return subgroupShuffle(before, firstLane + lowestBit(peers | (1u << lane))) + earlierPeers;
}

@if(SUBGROUPS)
fn teamBallot(firstLane: u32, vote: bool) -> u32 {
  @if(WHOLE_SUBGROUPS) return subgroupBallot(vote).x;
  @else return subgroupBallot(vote)[firstLane / 32u] >> (firstLane % 32u);
}

// Counters are 16 bits here, two to a word, which leaves room for the masks within 16 KiB.
@if(!SUBGROUPS)
fn rankInTeam(team: u32, lane: u32, digit: u32, isPresent: bool) -> u32 {
  let slot = team * RADIX + digit;
  let mask = &exchange[TEAMS * RADIX / 2u + slot];
  let counter = &exchange[slot / 2u];
  let shift = 16u * (slot % 2u);
  if isPresent {
    atomicOr(mask, 1u << lane);
  }
  workgroupBarrier();
  let peers = atomicLoad(mask);
  let before = (atomicLoad(counter) >> shift) & 0xffffu;
  let earlierPeers = countOneBits(peers & ((1u << lane) - 1u));
  workgroupBarrier();
  if isPresent && earlierPeers == 0u {
    atomicStore(mask, 0u);
    atomicAdd(counter, countOneBits(peers) << shift);
  }
  workgroupBarrier();
  return before + earlierPeers;
}

fn counterAt(slot: u32) -> u32 {
  @if(SUBGROUPS) return atomicLoad(&exchange[slot]);
  @else return (atomicLoad(&exchange[slot / 2u]) >> (16u * (slot % 2u))) & 0xffffu;
}

fn replaceCounter(slot: u32, old: u32, value: u32) {
  @if(SUBGROUPS) atomicStore(&exchange[slot], value);
  @else atomicXor(&exchange[slot / 2u], (old ^ value) << (16u * (slot % 2u)));
}

// Turns the teams' counters into positions in the ordered block, and returns how many keys the block keeps.
fn placeDigits(thread: u32, block: u32) -> u32 {
  let firstDigit = thread * DIGITS_PER_THREAD;
  let endDigit = min(firstDigit + DIGITS_PER_THREAD, sortPass.digitMask + 1u);
  var inBlock = 0u;
  var inAll = 0u;
  for (var digit = firstDigit; digit < endDigit; digit++) {
    inAll += digitTotals[digit];
    for (var team = 0u; team < TEAMS; team++) {
      inBlock += counterAt(team * RADIX + digit);
    }
  }
  let ordered = workgroupScan(thread, inBlock);
  let output = workgroupScan(thread, inAll);
  var orderedAt = ordered.before;
  var outputAt = output.before;
  for (var digit = firstDigit; digit < endDigit; digit++) {
    outputFromOrdered[digit] = outputAt + histograms[digit * sortPass.rowLength + block] - orderedAt;
    outputAt += digitTotals[digit];
    for (var team = 0u; team < TEAMS; team++) {
      let inTeam = counterAt(team * RADIX + digit);
      replaceCounter(team * RADIX + digit, inTeam, orderedAt);
      orderedAt += inTeam;
    }
  }
  if sortPass.drops != 0u && block == 0u && thread == 0u {
    kept[sortPass.keptWord] = output.total;
  }
  return ordered.total;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(local_invocation_index) thread: u32,
  @if(SUBGROUPS) @builtin(subgroup_invocation_id) lane: u32,
  @if(SUBGROUPS) @builtin(subgroup_size) subgroupSize: u32,
) {
  let block = workgroupIndex(id);
  let count = elementCount();
  // Block 0 always runs, since it reports how many were kept.
  if block * BLOCK >= max(count, 1u) {
    return;
  }
  @if(!SUBGROUPS) let lane = thread % LANES;
  var seat = thread;
  @if(SUBGROUPS) {
    // WebGPU does not say which threads form a subgroup, so each subgroup claims a run of seats.
    if lane == 0u {
      seat = atomicAdd(&threadsSeated, subgroupSize);
    }
    seat = subgroupBroadcastFirst(seat) + lane;
  }
  let team = seat / LANES;
  let first = block * BLOCK + team * LANES * PER_THREAD + seat % LANES;

  var ownKeys: array<u32, PER_THREAD>;
  var positions: array<u32, PER_THREAD>;
  for (var i = 0u; i < PER_THREAD; i++) {
    ownKeys[i] = keys[min(first + i * LANES, count - 1u)];
  }
  for (var i = 0u; i < PER_THREAD; i++) {
    let isPresent = first + i * LANES < count && isKept(ownKeys[i]);
    positions[i] = select(NOT_KEPT, rankInTeam(team, lane, digitOf(ownKeys[i]), isPresent), isPresent);
  }
  workgroupBarrier();
  let keptInBlock = placeDigits(thread, block);
  workgroupBarrier();
  for (var i = 0u; i < PER_THREAD; i++) {
    positions[i] += select(counterAt(team * RADIX + digitOf(ownKeys[i])), 0u, positions[i] == NOT_KEPT);
  }
  workgroupBarrier();

  var ownValues: array<u32, PER_THREAD>;
  for (var i = 0u; i < PER_THREAD; i++) {
    ownValues[i] = first + i * LANES;
    if sortPass.hasValues != 0u {
      ownValues[i] = values[min(first + i * LANES, count - 1u)];
    }
    if positions[i] != NOT_KEPT {
      atomicStore(&exchange[positions[i]], ownKeys[i]);
    }
  }
  workgroupBarrier();
  var destinations: array<u32, PER_THREAD>;
  for (var i = 0u; i < PER_THREAD; i++) {
    let position = i * WORKGROUP_SIZE + thread;
    let key = atomicLoad(&exchange[position]);
    destinations[i] = outputFromOrdered[digitOf(key)] + position;
    if position < keptInBlock {
      sortedKeys[destinations[i]] = key;
    }
  }
  workgroupBarrier();
  for (var i = 0u; i < PER_THREAD; i++) {
    if positions[i] != NOT_KEPT {
      atomicStore(&exchange[positions[i]], ownValues[i]);
    }
  }
  workgroupBarrier();
  for (var i = 0u; i < PER_THREAD; i++) {
    let position = i * WORKGROUP_SIZE + thread;
    if position < keptInBlock {
      sortedValues[destinations[i]] = atomicLoad(&exchange[position]);
    }
  }
}
