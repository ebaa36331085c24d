/**
 * Deflate (RFC 1951) with Huffman codes and runs of one byte, and no search for other matches. Filtered rows of a
 * picture hold few of those, and the search would take most of a poster's time.
 */
import type { Bytes } from '../bytes/read.ts';

/** Literal bytes, the end of a block, then lengths of matches. */
const [END_OF_BLOCK, SYMBOLS] = [256, 286];
const [SHORTEST_RUN, LONGEST_RUN] = [6, 258];
const MAX_CODE_BITS = 15;

/** An empty last block, which ends a series of those that `deflateRuns` gives. */
export const LAST_BLOCK = Uint8Array.of(3, 0);

/** A match's length as a symbol, then its extra bits and how many those are. */
function lengthSymbol(length: number): [symbol: number, extra: number, extraBits: number] {
  if (length === LONGEST_RUN) return [SYMBOLS - 1, 0, 0];
  const bits = Math.max(0, 29 - Math.clz32(length - 3));
  return [END_OF_BLOCK + 1 + 4 * bits + ((length - 3) >> bits), (length - 3) & ((1 << bits) - 1), bits];
}

/** Huffman's lengths. If one is too long, the counts are flattened and it starts again. */
function codeLengths(counts: readonly number[]): Uint8Array {
  const lengths = new Uint8Array(counts.length);
  const trees = counts.flatMap((count, symbol) => (count > 0 ? { count, symbols: [symbol] } : []));
  trees.sort((a, b) => b.count - a.count);
  while (trees.length > 1) {
    const [a, b] = trees.splice(-2);
    const joined = { count: a.count + b.count, symbols: a.symbols.concat(b.symbols) };
    for (const symbol of joined.symbols) lengths[symbol]++;
    trees.splice(trees.findLastIndex(({ count }) => count > joined.count) + 1, 0, joined);
  }
  return Math.max(...lengths) > MAX_CODE_BITS ? codeLengths(counts.map((count) => Math.ceil(count / 8))) : lengths;
}

/** The canonical codes of these lengths, with their bits in the order of writing. */
function codesOf(lengths: Uint8Array): Uint16Array {
  const codes = new Uint16Array(lengths.length);
  for (let bits = 1, next = 0; bits <= MAX_CODE_BITS; bits++, next *= 2) {
    for (let symbol = lengths.indexOf(bits); symbol >= 0; symbol = lengths.indexOf(bits, symbol + 1), next++) {
      for (let bit = 0; bit < bits; bit++) codes[symbol] |= ((next >> bit) & 1) << (bits - 1 - bit);
    }
  }
  return codes;
}

const RUNS = Array.from({ length: LONGEST_RUN + 1 }, (_, length) => lengthSymbol(Math.max(3, length)));
/** A header states its code lengths in a code of their own: here four bits each, without the three kinds of repeat. */
const HEADER_CODES = codesOf(new Uint8Array(16).fill(4));

/** Bytes as they are, and each run as 256 more than its length. */
function tokensOf(data: Uint8Array): Uint16Array {
  const tokens = new Uint16Array(data.length);
  let count = 0;
  for (let at = 0; at < data.length;) {
    const byte = (tokens[count++] = data[at++]);
    if (at + SHORTEST_RUN > data.length || ((data[at] ^ byte) | (data[at + SHORTEST_RUN - 1] ^ byte)) !== 0) continue;
    let run = 1;
    while (run < LONGEST_RUN && at + run < data.length && data[at + run] === byte) run++;
    if (run < SHORTEST_RUN) continue;
    tokens[count++] = 256 + run;
    at += run;
  }
  return tokens.subarray(0, count);
}

function usesOf(tokens: Uint16Array): Int32Array {
  const uses = new Int32Array(257 + LONGEST_RUN);
  for (let i = 0; i < tokens.length; i++) uses[tokens[i]]++;
  return uses;
}

/** Each token's bits and how many they are, and the lengths of the code that they are in. */
function codeFor(tokens: Uint16Array): { lengths: Uint8Array; bitsOf: Int32Array; sizeOf: Uint8Array } {
  const uses = usesOf(tokens);
  const counts = Array.from({ length: SYMBOLS }, (_, symbol) => (symbol < 256 ? uses[symbol] : 0));
  counts[END_OF_BLOCK] = 1;
  for (let run = SHORTEST_RUN; run <= LONGEST_RUN; run++) counts[RUNS[run][0]] += uses[256 + run];

  const lengths = codeLengths(counts);
  const codes = codesOf(lengths);
  const [bitsOf, sizeOf] = [new Int32Array(uses.length), new Uint8Array(uses.length)];
  bitsOf.set(codes);
  sizeOf.set(lengths);
  for (let run = SHORTEST_RUN; run <= LONGEST_RUN; run++) {
    const [symbol, extra, extraBits] = RUNS[run];
    bitsOf[256 + run] = codes[symbol] | (extra << lengths[symbol]);
    // The only distance, 1, follows as a zero bit.
    sizeOf[256 + run] = lengths[symbol] + extraBits + 1;
  }
  return { lengths, bitsOf, sizeOf };
}

/** Writes from the bit at `position` on, and returns where it ended. */
function putTokens(
  view: DataView,
  position: number,
  tokens: Uint16Array,
  bitsOf: Int32Array,
  sizeOf: Uint8Array,
): number {
  let at = position >> 3;
  let held = view.getUint8(at);
  let heldBits = position & 7;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    held |= bitsOf[token] << heldBits;
    heldBits += sizeOf[token];
    view.setInt32(at, held, true);
    at += heldBits >> 3;
    held >>= heldBits & 24;
    heldBits &= 7;
  }
  return 8 * at + heldBits;
}

/** Blocks that end on a whole byte, so that the results for consecutive data can be joined. `data` is not empty. */
export function deflateRuns(data: Uint8Array): Bytes {
  const tokens = tokensOf(data);
  const { lengths, bitsOf, sizeOf } = codeFor(tokens);
  const bytes = new Uint8Array(3 * tokens.length + 256);
  const view = new DataView(bytes.buffer);
  let position = 0;
  const put = (bits: number, size: number): void => {
    view.setUint32(position >> 3, bytes[position >> 3] | (bits << (position & 7)), true);
    position += size;
  };

  // Not the last block; codes of its own; so many symbols; one distance; all 19 lengths of the header's code.
  put(0b100 | ((SYMBOLS - 257) << 3) | (15 << 13), 17);
  for (let i = 0; i < 19; i++) put(i < 3 ? 0 : 4, 3);
  for (const length of [...lengths, 1]) put(HEADER_CODES[length], 4);

  position = putTokens(view, position, tokens, bitsOf, sizeOf);
  put(bitsOf[END_OF_BLOCK], sizeOf[END_OF_BLOCK]);

  // An empty stored block, whose two lengths start on a whole byte.
  const end = (position + 3 + 7) >> 3;
  bytes.set([0, 0, 255, 255], end);
  return bytes.slice(0, end + 4);
}
