// Consecutive ranges of vertices, such as the bodies of a 3MF. The last entry is the end of the last range.
@group(0) @binding(30) var<storage, read> rangeStarts: array<u32>;

fn rangeOf(member: u32) -> u32 {
  var low = 0u;
  var high = arrayLength(&rangeStarts) - 1u;
  while high - low > 1u {
    let middle = (low + high) / 2u;
    if rangeStarts[middle] <= member {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}
