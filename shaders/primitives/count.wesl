// How many elements a primitive works on. See `count.ts`.
struct Count {
  limit: u32,
  // The word of `counts` that holds the number, unless it is `limit` itself.
  word: u32,
}

const NO_WORD = 0xffffffffu;

@group(1) @binding(0) var<uniform> countSource: Count;
@group(1) @binding(1) var<storage, read> counts: array<u32>;

fn elementCount() -> u32 {
  if countSource.word == NO_WORD {
    return countSource.limit;
  }
  return min(countSource.limit, counts[countSource.word]);
}
