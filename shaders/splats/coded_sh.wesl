// Reads the rows of SH that `geometry/splats/code-sh.ts` writes, which describes them.
import constants::{SH_TABLE_WORDS, SH_ROWS_PER_GROUP};
import package::gpu::bits::lowestBit;
import super::stored::ShRow;

@group(1) @binding(3) var<storage, read> codedSh: array<u32>;

struct BitReader {
  low: u32,
  high: u32,
  // How many bits of `low` have been read.
  used: u32,
  nextWord: u32,
}

fn advanced(before: BitReader, bits: u32) -> BitReader {
  let used = before.used + bits;
  if used < 32u {
    return BitReader(before.low, before.high, used, before.nextWord);
  }
  return BitReader(before.high, codedSh[before.nextWord], used - 32u, before.nextWord + 1u);
}

fn nextBits(reader: BitReader) -> u32 {
  return (reader.low >> reader.used) | ((reader.high << 1u) << (31u - reader.used));
}

fn readerAtRow(row: u32, rowCount: u32) -> BitReader {
  let group = SH_TABLE_WORDS + 4u * (row / SH_ROWS_PER_GROUP);
  let inGroup = row % SH_ROWS_PER_GROUP;
  var pairs = codedSh[group];
  for (var word = 0u; word < 3u; word++) {
    let lengths = extractBits(codedSh[group + 1u + word], 0u, 8u * (max(inGroup, 4u * word) - 4u * word));
    let sums = (lengths & 0xff00ffu) + ((lengths >> 8u) & 0xff00ffu);
    pairs += (sums & 0xffffu) + (sums >> 16u);
  }
  let first = SH_TABLE_WORDS + 4u * ((rowCount + SH_ROWS_PER_GROUP - 1u) / SH_ROWS_PER_GROUP) + pairs / 16u;
  return BitReader(codedSh[first], codedSh[first + 1u], 2u * (pairs % 16u), first + 2u);
}

// As far as `degree` needs.
fn decodeShRow(row: u32, rowCount: u32, degree: u32) -> ShRow {
  var reader = readerAtRow(row, rowCount);
  let k = nextBits(reader) & 7u;
  reader = advanced(reader, 3u);
  var decoded: ShRow;
  var word = 0u;
  for (var i = 0u; i < 3u * degree * (degree + 2u); i++) {
    let bits = nextBits(reader);
    let zeros = lowestBit(bits);
    let rank = (zeros << k) | ((bits >> (zeros + 1u)) & ((1u << k) - 1u));
    reader = advanced(reader, zeros + 1u + k);
    let half = (codedSh[rank / 2u] >> (16u * (rank % 2u))) & 0xffffu;
    word = select(half, word | (half << 16u), i % 2u == 1u);
    decoded[i / 8u][i / 2u % 4u] = word;
  }
  return decoded;
}
