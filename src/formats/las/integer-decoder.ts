/**
 * The coding of integers in a LAZ file's table of chunks (LAZ Specification 1.4). Each is stored as its difference from
 * a prediction: first how many bits that takes, then the bits, through Said's adaptive arithmetic coder.
 */

const SHORTEST_INTERVAL = 2 ** 24;
/** Of a difference, only this many leading bits are modelled. The rest are stored plainly. */
const MODELLED_BITS = 8;

/** Splits the coder's interval among symbols by how often each has come. `starts` count in 2^-`bits` of it. */
interface Model {
  readonly bits: number;
  readonly starts: readonly number[];
  note(symbol: number): void;
}

function symbolModel(size: number): Model {
  const counts = Array.from({ length: size }, () => 1);
  const starts = counts.map(() => 0);
  const share = (): void => {
    if (counts.reduce((a, b) => a + b) > 2 ** 15) counts.forEach((count, i) => (counts[i] = (count + 1) >> 1));
    const scale = Math.floor(2 ** 31 / counts.reduce((a, b) => a + b));
    for (let i = 0, before = 0; i < size; before += counts[i++]) starts[i] = (scale * before) >>> 16;
  };
  share();
  let cycle = (size + 6) >> 1;
  let due = cycle;
  const note = (symbol: number): void => {
    counts[symbol]++;
    if (--due > 0) return;
    share();
    due = cycle = Math.min((5 * cycle) >> 2, 8 * (size + 6));
  };
  return { bits: 15, starts, note };
}

function bitModel(): Model {
  const starts = [0, 2 ** 12];
  let [zeros, all, cycle, due] = [1, 2, 4, 4];
  const note = (bit: number): void => {
    if (bit === 0) zeros++;
    if (--due > 0) return;
    if ((all += cycle) > 2 ** 13) {
      zeros = (zeros + 1) >> 1;
      all = Math.max((all + 1) >> 1, zeros + 1);
    }
    starts[1] = (zeros * Math.floor(2 ** 31 / all)) >>> 18;
    due = cycle = Math.min((5 * cycle) >> 2, 64);
  };
  return { bits: 13, starts, note };
}

export class IntegerDecoder {
  readonly #bytes: Uint8Array;
  /** By series. */
  readonly #widthModels: Model[] = [];
  /** By width. */
  readonly #differenceModels: Model[] = [bitModel()];
  #at = 0;
  #value = 0;
  #interval = 2 ** 32 - 1;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    while (this.#at < 4) this.#takeByte();
  }

  /** Several series of integers may be interleaved, and each has its own statistics. */
  next(predicted: number, series: number): number {
    const width = this.#symbol((this.#widthModels[series] ??= symbolModel(33)));
    if (width === 32) return (predicted + 2 ** 31) | 0;
    const plainBits = Math.max(0, width - MODELLED_BITS);
    const leading = this.#symbol((this.#differenceModels[width] ??= symbolModel(2 ** (width - plainBits))));
    if (width === 0) return (predicted + leading) | 0;
    const code = leading * 2 ** plainBits + this.#plain(plainBits);
    // The lower half of the codes stands for the negative differences of this width.
    return (predicted + (code >= 2 ** (width - 1) ? code + 1 : code + 1 - 2 ** width)) | 0;
  }

  #symbol(model: Model): number {
    const { starts } = model;
    const unit = this.#interval >>> model.bits;
    const symbol = starts.findLastIndex((start) => start * unit <= this.#value);
    this.#narrow(starts[symbol] * unit, symbol + 1 < starts.length ? starts[symbol + 1] * unit : this.#interval);
    model.note(symbol);
    return symbol;
  }

  #plain(bits: number): number {
    if (bits > 19) return this.#plain(16) + 2 ** 16 * this.#plain(bits - 16);
    const unit = this.#interval >>> bits;
    const value = Math.floor(this.#value / unit);
    this.#narrow(value * unit, (value + 1) * unit);
    return value;
  }

  #narrow(from: number, to: number): void {
    this.#value -= from;
    for (this.#interval = Math.max(1, to - from); this.#interval < SHORTEST_INTERVAL; this.#interval *= 256)
      this.#takeByte();
  }

  #takeByte(): void {
    this.#value = (256 * this.#value + (this.#bytes[this.#at++] ?? 0)) >>> 0;
  }
}
