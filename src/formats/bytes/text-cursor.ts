import { quote, refuse } from '../format-error.ts';
import { formatBytes, MAX_LINE_BYTES } from '../limits.ts';
import { ByteWindow } from './byte-window.ts';
import { decodeText } from './encoding.ts';

const [LF, CR, SPACE, HASH, PLUS, COMMA, MINUS, DOT, ZERO, BACKSLASH, LETTER_E] = Array.from(
  '\n\r #+,-.0\\e',
  (letter) => letter.charCodeAt(0),
);
const LOWER_CASE = 0x20;
/** Each is exact, so a product or quotient with a mantissa under 2^53 is correctly rounded (Clinger's fast path). */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;

/** Text copied from a web page has them between its words. */
function blankNoBreakSpaces(bytes: Uint8Array): void {
  for (let at = bytes.indexOf(0xc2); at >= 0; at = bytes.indexOf(0xc2, at + 1)) {
    if (bytes[at + 1] === 0xa0) bytes.fill(SPACE, at, at + 2);
  }
}

/** Files that were joined end to end have a mark where each began. It also ends a last line that had no break. */
export function blankByteOrderMarks(bytes: Uint8Array): void {
  for (let at = bytes.indexOf(0xef); at >= 0; at = bytes.indexOf(0xef, at + 1)) {
    if (bytes[at + 1] !== 0xbb || bytes[at + 2] !== 0xbf) continue;
    bytes.fill(SPACE, at, at + 3);
    if (bytes[at - 1] > CR) bytes[at] = LF;
  }
}

/**
 * Reads words and numbers straight from the bytes of a text file, with no string in between. Lines may end in LF, CRLF
 * or CR, and a backslash at the end continues them. Only whole lines lie before `end`.
 */
export class TextCursor extends ByteWindow {
  end = 0;
  line = 1;

  override async readMore(): Promise<boolean> {
    const parsable = this.end - this.at;
    while (await super.readMore()) {
      blankNoBreakSpaces(this.bytes);
      blankByteOrderMarks(this.bytes);
      this.end = this.reachesEnd ? this.bytes.length : this.#endOfLastLine(parsable);
      if (this.end > parsable || this.reachesEnd) return true;
      if (this.bytes.length - parsable > MAX_LINE_BYTES) this.fail(`it is longer than ${formatBytes(MAX_LINE_BYTES)}`);
    }
    return false;
  }

  fail(reason: string): never {
    return refuse(`line ${this.line}: ${reason}`);
  }

  /** Skips blanks and tells whether the line holds more than a comment. */
  hasWord(): boolean {
    const { bytes, end } = this;
    let { at } = this;
    let byte = 0;
    while (at < end && (byte = bytes[at]) <= SPACE && byte !== LF && byte !== CR) at++;
    this.at = at;
    return byte === BACKSLASH ? this.#hasWordPastBackslash() : byte > SPACE && byte !== HASH;
  }

  /** Moves to the next word, on whatever line, if one is in memory. */
  seekWord(): boolean {
    while (!this.hasWord()) {
      if (this.at >= this.end) return false;
      this.nextLine();
    }
    return true;
  }

  nextLine(): void {
    this.at = this.#lineEnd();
    if (this.at >= this.end) return;
    this.at += this.bytes[this.at] === CR && this.bytes[this.at + 1] === LF ? 2 : 1;
    this.line++;
  }

  /** Steps over `word`, given in lower case, if it stands here in either case. */
  take(word: string): boolean {
    const { bytes, at } = this;
    for (let i = 0; i < word.length; i++) if ((bytes[at + i] | LOWER_CASE) !== word.charCodeAt(i)) return false;
    if (bytes[at + word.length] > SPACE) return false;
    this.at += word.length;
    return true;
  }

  skipWord(): void {
    const { bytes } = this;
    let { at } = this;
    while (bytes[at] > SPACE) at++;
    this.at = at;
  }

  word(): string {
    const start = this.at;
    this.skipWord();
    return decodeText(this.bytes.subarray(start, this.at));
  }

  /** Without moving. */
  restOfLine(): string {
    return decodeText(this.bytes.subarray(this.at, this.#lineEnd())).replaceAll('\0', '').trim();
  }

  /** Reads up to the first byte that is no digit. Without a digit it gives 0. */
  integer(): number {
    const { bytes } = this;
    let { at } = this;
    const negative = bytes[at] === MINUS;
    if (negative || bytes[at] === PLUS) at++;
    let value = 0;
    while (isDigit(bytes[at])) value = 10 * value + bytes[at++] - ZERO;
    this.at = at;
    return negative ? -value : value;
  }

  /** The next word of the line. A decimal comma is accepted: exporters that follow the system's language write one. */
  number(): number {
    if (!this.hasWord()) this.fail(this.at >= this.end ? 'the file is cut off' : 'a number is missing');
    const { bytes, at: start } = this;
    const negative = bytes[start] === MINUS;
    const firstDigit = negative || bytes[start] === PLUS ? start + 1 : start;
    let at = firstDigit;
    let mantissa = 0;
    let exponent = 0;
    while (isDigit(bytes[at])) mantissa = 10 * mantissa + (bytes[at++] - ZERO);
    let digits = at - firstDigit;
    if (bytes[at] === DOT || (bytes[at] === COMMA && isDigit(bytes[at + 1]))) {
      for (at++; isDigit(bytes[at]); exponent--) mantissa = 10 * mantissa + (bytes[at++] - ZERO);
      digits -= exponent;
    }
    this.at = at;
    if ((bytes[at] | LOWER_CASE) === LETTER_E) {
      this.at++;
      exponent += this.integer();
      if (!isDigit(bytes[this.at - 1])) digits = 0;
    }
    // Past 15 digits the result may be off in its last bits, which is far below what geometry keeps.
    if (digits === 0 || digits > 30 || bytes[this.at] > SPACE || Math.abs(exponent) >= POWERS_OF_TEN.length) {
      return this.#unusualNumber(start);
    }
    const value = exponent < 0 ? mantissa / POWERS_OF_TEN[-exponent] : mantissa * POWERS_OF_TEN[exponent];
    return negative ? -value : value;
  }

  #unusualNumber(start: number): number {
    this.at = start;
    const word = this.word();
    // The spellings of C, Python and Microsoft's C.
    if (/^[-+]?(nan|1[.,]#(IND|[QS]NAN))/i.test(word)) return NaN;
    if (/^[-+]?(inf(inity)?$|1[.,]#INF)/i.test(word)) return word.startsWith('-') ? -Infinity : Infinity;
    const match = /^([-+]?(?:\d+(?:\.\d*|,\d+)?|\.\d+)(?:e[-+]?\d+)?)(#.*|\\)?$/i.exec(word);
    if (!match) this.fail(`${quote(word)} is not a number`);
    this.at = start + match[1].length;
    return Number(match[1].replace(',', '.'));
  }

  #hasWordPastBackslash(): boolean {
    const { bytes, end } = this;
    while (bytes[this.at] === BACKSLASH) {
      let next = this.at + 1;
      while (next < end && bytes[next] <= SPACE && bytes[next] !== LF && bytes[next] !== CR) next++;
      if (next < end && bytes[next] > SPACE) return true;
      this.nextLine();
      while (this.at < end && bytes[this.at] <= SPACE && bytes[this.at] !== LF && bytes[this.at] !== CR) this.at++;
    }
    return this.hasWord();
  }

  #lineEnd(): number {
    const { bytes, end } = this;
    let { at } = this;
    while (at < end && bytes[at] !== LF && bytes[at] !== CR) at++;
    return at;
  }

  /** Just past the last line break that no backslash continues, or `least` if there is none past that. */
  #endOfLastLine(least: number): number {
    const { bytes } = this;
    // The last byte is left out, since a CR there may be half of a CRLF.
    for (let at = bytes.length - 2; at >= least; at--) {
      if (bytes[at] !== LF && (bytes[at] !== CR || bytes[at + 1] === LF)) continue;
      const past = at + 1;
      while (at > least && bytes[at] <= SPACE) at--;
      if (bytes[at] !== BACKSLASH) return past;
    }
    return least;
  }
}
