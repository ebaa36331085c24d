// Sums a table of quads down its columns. A workgroup takes a column.
const WORKGROUP_SIZE = 256u;

struct Table {
  rows: u32,
  columns: u32,
  // Where the first column's sum goes.
  firstTotal: u32,
}

@group(0) @binding(0) var<uniform> table: Table;
@group(0) @binding(1) var<storage, read> cells: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> totals: array<vec4f>;

var<workgroup> threadSums: array<vec4f, WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  var sum = vec4f(0.0);
  for (var row = thread; row < table.rows; row += WORKGROUP_SIZE) {
    sum += cells[row * table.columns + id.x];
  }
  threadSums[thread] = sum;
  workgroupBarrier();
  if thread == 0u {
    for (var other = 1u; other < WORKGROUP_SIZE; other++) {
      sum += threadSums[other];
    }
    totals[table.firstTotal + id.x] += sum;
  }
}
