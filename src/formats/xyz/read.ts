/** Points as text, one to a line: XYZ, PTS, and what spreadsheets and survey instruments export. */
import { asPlainText, decodeText } from '../bytes/encoding.ts';
import { TextCursor } from '../bytes/text-cursor.ts';
import { quote, refuse } from '../format-error.ts';
import { formatCount } from '../limits.ts';
import { CloudBuilder, SLOT } from '../points/cloud-builder.ts';
import { cloudContents } from '../points/contents.ts';
import type { Reader } from '../reader.ts';
import { extensionOf } from '../source.ts';
import { slotsOf, type Slots } from './columns.ts';
import { findTable, type Table } from './table.ts';

const HEAD_BYTES = 64 << 10;
const [LF, CR, SPACE, QUOTE, SLASH] = Array.from('\n\r "/', (letter) => letter.charCodeAt(0));
/** Each scan of a PTS file begins with its count of points, on a line of its own. */
const COUNT_LINE = /^"?(\d+)"?[\s,;|]*$/;

/** Turns the next field's quotes and its separator into blanks, and returns where it ends. */
function openField({ bytes, at, end }: TextCursor, separator: number): number {
  for (let isQuoted = false; at < end && bytes[at] !== LF && bytes[at] !== CR; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      isQuoted = !isQuoted;
      bytes[at] = SPACE;
    } else if (!isQuoted && (separator === SPACE ? byte <= SPACE : byte === separator)) {
      bytes[at] = SPACE;
      return at + 1;
    }
  }
  return at;
}

/** Fills `point` from the line at the cursor. A value other than a coordinate may be left empty. */
function readRow(cursor: TextCursor, separator: number, slots: Slots, point: Float64Array): void {
  for (const slot of slots) {
    if (separator === SPACE) cursor.hasWord();
    const start = cursor.at;
    const end = openField(cursor, separator);
    if (slot !== undefined) {
      const isGiven = cursor.hasWord() && cursor.at < end;
      if (!isGiven && slot < SLOT.color) cursor.fail('a coordinate is missing');
      point[slot] = isGiven ? cursor.number() : NaN;
      if (separator !== SPACE && cursor.hasWord() && cursor.at < end)
        cursor.fail(`${quote(decodeText(cursor.bytes.subarray(start, end)).trim())} is not a number`);
    }
    cursor.at = end;
  }
}

/** Tells quickly that a line is a row, by its having a second field. The others are looked at as text. */
function looksLikeRow({ bytes, at }: TextCursor): boolean {
  const isDigit = (byte: number): boolean => byte >= 0x30 && byte <= 0x39;
  if (!isDigit(bytes[at]) && !isDigit(bytes[at + 1])) return false;
  for (at++; isDigit(bytes[at]);) at++;
  return bytes[at] > CR && isDigit(bytes[at + 1]);
}

/** Files that were joined end to end repeat their heading, and spreadsheets write empty rows as bare separators. */
const holdsNoPoint = (line: string, { heading }: Table): boolean => line === heading?.trim() || !/\w/.test(line);

export const readXyz: Reader = async (file, context) => {
  const cursor = new TextCursor(await asPlainText(file.blob));
  await cursor.readMore();
  const head = decodeText(cursor.bytes.subarray(0, Math.min(cursor.end, HEAD_BYTES)));
  const table = findTable(head, cursor.end <= HEAD_BYTES) ?? refuse('it has no lines with three numbers: x, y and z');
  const isPts = extensionOf(file.path) === 'pts';
  const slots = slotsOf(table, isPts);
  const has = (first: number, width = 1): boolean => [0, 1, 2].slice(0, width).every((i) => slots.includes(first + i));
  const cloud = new CloudBuilder({
    color: has(SLOT.color, 3),
    normal: has(SLOT.normal, 3),
    intensity: has(SLOT.intensity),
    class: has(SLOT.class),
  });

  const separator = table.separator.charCodeAt(0);
  let [promised, found] = [0, 0];
  do {
    for (; cursor.at < cursor.end; cursor.nextLine()) {
      const start = cursor.at;
      if (!cursor.hasWord() || (cursor.bytes[cursor.at] === SLASH && cursor.bytes[cursor.at + 1] === SLASH)) continue;
      if (cursor.line < table.firstLine || !looksLikeRow(cursor)) {
        const line = cursor.restOfLine();
        const count = (isPts || cursor.line < table.firstLine || promised > 0) && COUNT_LINE.exec(line);
        if (count) promised += Number(count[1]);
        if (count || cursor.line < table.firstLine || holdsNoPoint(line, table)) continue;
      }
      cursor.at = start;
      readRow(cursor, separator, slots, cloud.point);
      cloud.add();
      found++;
    }
    context.progress(cursor.shareDone);
  } while (await cursor.readMore());
  if (isPts && found < promised)
    refuse(`it is cut off: it promises ${formatCount(promised)} points, but has ${formatCount(found)}`);
  return cloudContents([{ pieces: cloud.finish(context) }]);
};
