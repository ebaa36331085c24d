/** Binary USD layers. This adds references to three.js's parser, and checks the counts that it trusts. */
// oxlint-disable-next-line no-restricted-imports -- a parser that gives plain data
import { USDCParser, type ValueRep } from 'three/examples/jsm/loaders/usd/USDCParser.js';
import { refuse } from '../format-error.ts';
import { checkCount, checkInflation, maxInflatedBytes, MAX_SCENE_NUMBERS, MAX_USD_SPECS } from '../limits.ts';
import type { Arc } from './specs.ts';

const [DICTIONARY, REFERENCE_LIST, PAYLOAD, DOUBLES, STRINGS, PAYLOAD_LIST] = [31, 35, 47, 48, 50, 55];
/** The bits that announce a list's explicit, added, prepended and appended items, which are stored in this order. */
const LIST_PARTS = [0x02, 0x04, 0x20, 0x40];
const TIME_OFFSET_BYTES = 16;
/** A number takes at least two bits, and LZ4 packs at most 255 bytes into one. */
const MOST_NUMBERS_PER_BYTE = 4 * 255;
const DAMAGED = 'its USD data is damaged';

export class CrateParser extends USDCParser {
  readonly #values = new Map<string, unknown>();
  #numbers = 0;

  #countAt(offset: number, bytes = 8): number {
    const view = new DataView(this.buffer);
    return bytes === 8 ? Number(view.getBigUint64(offset, true)) : view.getUint32(offset, true);
  }

  override _readTOC(): void {
    const { byteLength } = this.buffer;
    if (this.version.minor < 4) refuse('its USD version is from before 2017. Save it again with a newer program');
    // The table of contents comes last, with 32 bytes for each section.
    if (this.tocOffset + 8 > byteLength || this.tocOffset + 8 + 32 * this.#countAt(this.tocOffset) > byteLength)
      refuse('it is cut off');
    super._readTOC();
    for (const { start, size } of Object.values(this.sections)) {
      if (start + size > byteLength || this.#countAt(start) > MOST_NUMBERS_PER_BYTE * size) refuse(DAMAGED);
      checkCount(this.#countAt(start), 4 * MAX_USD_SPECS, 'entries in one table');
    }
    checkInflation(this.#countAt(this.sections.TOKENS.start + 8), maxInflatedBytes(byteLength));
  }

  /** Jumps that overlap would have it visit the same paths without end. */
  override _buildPathsFromCompressed(paths: Int32Array, tokens: Int32Array, jumps: Int32Array): void {
    const visits = new Float64Array(jumps.length + 1);
    for (let at = jumps.length - 1; at >= 0; at--)
      visits[at] = 1 + (jumps[at] >= -1 ? visits[at + 1] : 0) + (jumps[at] > 0 ? (visits[at + jumps[at]] ?? 0) : 0);
    if (visits[0] > jumps.length || paths.some((path) => path >= jumps.length)) refuse(DAMAGED);
    super._buildPathsFromCompressed(paths, tokens, jumps);
  }

  /** A file stores equal values once, however many prims have them. */
  override _readValue(value: ValueRep): unknown {
    const key = `${value.lo} ${value.hi}`;
    if (!this.#values.has(key)) this.#values.set(key, super._readValue(value));
    return this.#values.get(key);
  }

  #charge(count: number, mostPerByte: number): void {
    if (count > mostPerByte * (this.buffer.byteLength - this.reader.offset)) refuse(DAMAGED);
    checkCount((this.#numbers += count), MAX_SCENE_NUMBERS, 'or more numbers');
  }

  override _readArrayValue(value: ValueRep): unknown {
    const count = this.#countAt(this.reader.offset, this.version.minor < 7 ? 4 : 8);
    this.#charge(count, value.isCompressed ? MOST_NUMBERS_PER_BYTE : 1);
    return super._readArrayValue(value);
  }

  override _readScalarValue(type: number): unknown {
    if (type === DOUBLES || type === STRINGS) this.#charge(this.#countAt(this.reader.offset), 1);
    if (type === STRINGS) return Array.from({ length: this.reader.readUint64() }, () => this.#string());
    if (type === PAYLOAD) return [this.#arc()];
    if (type === REFERENCE_LIST || type === PAYLOAD_LIST) return this.#arcs(type === REFERENCE_LIST);
    return type === DICTIONARY ? null : super._readScalarValue(type);
  }

  #string(): string {
    return this.tokens[this.strings[this.reader.readUint32()]] ?? '';
  }

  #arc(): Arc {
    return { layer: this.#string(), prim: this.paths[this.reader.readUint32()] ?? '' };
  }

  #arcs(haveCustomData: boolean): Arc[] {
    const [arcs, parts] = [[] as Arc[], this.reader.readUint8()];
    for (const part of LIST_PARTS) {
      for (let left = parts & part ? this.reader.readUint64() : 0; left > 0; left--) {
        arcs.push(this.#arc());
        this.reader.offset += TIME_OFFSET_BYTES;
        for (let entries = haveCustomData ? this.reader.readUint64() : 0; entries > 0; entries--) {
          // A key, the distance to its value, and that value's eight bytes.
          this.reader.offset += 4;
          this.reader.offset += this.#countAt(this.reader.offset) + 8;
        }
      }
    }
    return arcs;
  }
}
