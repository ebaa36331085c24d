// Skims a tile's list by the entries' keys alone, and queues the entries that may matter to a patch.
import super::entry_key::meetsStripes;
import super::opening::THREADS;

const SKIMMED_PER_THREAD = 4u;
const SKIMMED = THREADS * SKIMMED_PER_THREAD;
// Less than a batch is left in the queue when more is skimmed.
const QUEUE_SIZE = 2u * SKIMMED;

@group(0) @binding(11) var<storage, read> entryKeys: array<u32>;

// A ring.
var<workgroup> queue: array<u32, QUEUE_SIZE>;
var<workgroup> queuedSoFar: u32;
// A bit for each entry. There are two sets, so that one can be cleared while the other is read.
var<workgroup> skimVotes: array<array<atomic<u32>, SKIMMED_PER_THREAD>, 2>;
// This thread's share of the keys that are skimmed next.
var<private> keysAhead: array<u32, SKIMMED_PER_THREAD>;

// Reads past the list's end are made but never used.
fn fetchKeys(first: u32, thread: u32) {
  for (var i = 0u; i < SKIMMED_PER_THREAD; i++) {
    keysAhead[i] = entryKeys[first + i * THREADS + thread];
  }
}

// Queues those of the entries from `first` on that meet the stripes, after the `queued` so far. Returns the new total.
fn skim(first: u32, end: u32, queued: u32, stripes: u32, thread: u32) -> u32 {
  let turn = first / SKIMMED % 2u;
  var meets: array<bool, SKIMMED_PER_THREAD>;
  for (var i = 0u; i < SKIMMED_PER_THREAD; i++) {
    meets[i] = (first + i * THREADS + thread < end) & meetsStripes(keysAhead[i], stripes);
    atomicOr(&skimVotes[turn][i], select(0u, 1u << thread, meets[i]));
  }
  fetchKeys(first + SKIMMED, thread);
  workgroupBarrier();
  var votes: array<u32, SKIMMED_PER_THREAD>;
  for (var i = 0u; i < SKIMMED_PER_THREAD; i++) {
    votes[i] = atomicLoad(&skimVotes[turn][i]);
  }
  var total = queued;
  for (var i = 0u; i < SKIMMED_PER_THREAD; i++) {
    if meets[i] {
      queue[(total + countOneBits(votes[i] & ((1u << thread) - 1u))) % QUEUE_SIZE] = first + i * THREADS + thread;
    }
    total += countOneBits(votes[i]);
  }
  atomicStore(&skimVotes[1u - turn][thread % SKIMMED_PER_THREAD], 0u);
  if thread == 0u {
    queuedSoFar = total;
  }
  return workgroupUniformLoad(&queuedSoFar);
}

fn queuedEntry(number: u32) -> u32 {
  return queue[number % QUEUE_SIZE];
}
