// Each workgroup folds its share of the input into one value. Run twice, with one workgroup the second time.
// The order of the additions depends only on the count, so a float sum is the same on every run.
import constants::{WORKGROUP_SIZE, IDENTITY};
import super::count::elementCount;

@if(FLOAT) alias Value = f32;
@if(!FLOAT) alias Value = u32;

struct Reduction {
  workgroups: u32,
  // Element i is word `firstWord + i * stride` of the input.
  firstWord: u32,
  stride: u32,
  outputWord: u32,
}

@group(0) @binding(0) var<uniform> reduction: Reduction;
@group(0) @binding(1) var<storage, read> input: array<Value>;
@group(0) @binding(2) var<storage, read_write> output: array<Value>;

var<workgroup> partials: array<Value, WORKGROUP_SIZE>;

fn combine(a: Value, b: Value) -> Value {
  @if(SUM) return a + b;
  @if(MIN) return min(a, b);
  @if(MAX) return max(a, b);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let count = elementCount();
  var value: Value = IDENTITY;
  for (var i = id.x * WORKGROUP_SIZE + thread; i < count; i += reduction.workgroups * WORKGROUP_SIZE) {
    value = combine(value, input[reduction.firstWord + i * reduction.stride]);
  }
  partials[thread] = value;
  for (var width = WORKGROUP_SIZE / 2u; width > 0u; width /= 2u) {
    workgroupBarrier();
    if thread < width {
      value = combine(value, partials[thread + width]);
      partials[thread] = value;
    }
  }
  if thread == 0u {
    output[reduction.outputWord + id.x] = value;
  }
}
