import constants::WORKGROUP_SIZE;

// Raking: a few threads each sum a run of values, so that the whole scan takes two barriers.
const RUN = 16u;
const RUNS = (WORKGROUP_SIZE + RUN - 1u) / RUN;

// One word of padding per run keeps the raking threads on different banks.
var<workgroup> scanValues: array<u32, RUNS * (RUN + 1u)>;
var<workgroup> scanRunTotals: array<u32, RUNS>;

struct Scanned {
  before: u32,
  total: u32,
}

// The sum of `value` over the earlier threads, and over all. Every thread must call it. Calls may follow one another
// without a barrier: the totals are next written only after the next call's first one.
fn workgroupScan(thread: u32, value: u32) -> Scanned {
  let run = thread / RUN;
  scanValues[thread + run] = value;
  workgroupBarrier();
  if thread < RUNS {
    var sum = 0u;
    for (var i = 0u; i < min(RUN, WORKGROUP_SIZE); i++) {
      let slot = thread * (RUN + 1u) + i;
      let next = scanValues[slot];
      scanValues[slot] = sum;
      sum += next;
    }
    scanRunTotals[thread] = sum;
  }
  workgroupBarrier();
  var scanned = Scanned(scanValues[thread + run], 0u);
  for (var i = 0u; i < RUNS; i++) {
    let runTotal = scanRunTotals[i];
    scanned.before += select(0u, runTotal, i < run);
    scanned.total += runTotal;
  }
  return scanned;
}
