import { ByteWindow } from '../bytes/byte-window.ts';
import { Growable } from '../bytes/growable.ts';
import { viewOf } from '../bytes/read.ts';
import { TextCursor } from '../bytes/text-cursor.ts';
import { refuse } from '../format-error.ts';
import { formatCount } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { takeEvenRows } from './even-rows.ts';
import { leastRowBytes, TYPE_BYTES, type PlyElement, type PlyHeader, type PlyProperty } from './header.ts';
import { readValue, type Field, type Rows } from './rows.ts';

/** Rows are read column by column, so a run of them should fit the processor's cache. */
const RUN_BYTES = 256 << 10;
const EVEN_ROWS = 16384;

const SURPLUS = 'The file has more values than its header lists; the rest were ignored.';

const hasLists = ({ properties }: PlyElement): boolean => properties.some(({ countType }) => countType);

function cutOff({ name, count }: PlyElement, done: number): never {
  return refuse(`it is cut off: its ${name} element ends after ${formatCount(done)} of ${formatCount(count)} rows`);
}

/** Collects rows that have to be parsed value by value. */
class RowTable {
  count = 0;
  readonly properties: readonly PlyProperty[];
  /** A list's place holds its length. */
  readonly scalars: Float64Array;
  readonly items: Growable<Float64Array<ArrayBuffer>>[];
  readonly capacity: number;

  constructor({ properties }: PlyElement) {
    this.properties = properties;
    this.capacity = Math.ceil(RUN_BYTES / (8 * properties.length));
    this.scalars = new Float64Array(this.capacity * properties.length);
    this.items = properties.map(() => new Growable(Float64Array));
  }

  /** The whole rows, without the items of one that was begun. Empties the table. */
  take(): Rows {
    const { properties, scalars, count } = this;
    const rows = { count, view: new DataView(scalars.buffer), rowBytes: 8 * properties.length, littleEndian: true };
    const [fields, lists] = [
      new Map<string, Field>(),
      new Map<string, { lengths: Uint32Array; values: Float64Array }>(),
    ];
    properties.forEach(({ name, countType }, column) => {
      if (!countType) return void fields.set(name, { offset: 8 * column, type: 'float64' });
      const lengths = new Uint32Array(count);
      let total = 0;
      for (let row = 0; row < count; row++) total += lengths[row] = scalars[row * properties.length + column];
      lists.set(name, { lengths, values: this.items[column].values.subarray(0, total) });
      this.items[column].length = 0;
    });
    this.count = 0;
    return { ...rows, fields, lists };
  }
}

function checkListLength(length: number, leastBytes: number, window: ByteWindow): void {
  if (!Number.isInteger(length) || length < 0) refuse(`a list has the length ${length}`);
  if (leastBytes > window.bytesLeft) refuse(`it is cut off: a list of ${formatCount(length)} values runs past its end`);
}

/** Returns false, having moved nothing, if the row is not all in memory. */
function parseBinaryRow(window: ByteWindow, view: DataView, littleEndian: boolean, table: RowTable): boolean {
  const { properties, scalars } = table;
  const end = window.bytes.length;
  let { at } = window;
  for (let column = 0; column < properties.length; column++) {
    const { type, countType } = properties[column];
    const itemBytes = TYPE_BYTES[type];
    const firstBytes = countType ? TYPE_BYTES[countType] : itemBytes;
    if (at + firstBytes > end) return false;
    const value = (scalars[table.count * properties.length + column] = readValue(
      view,
      at,
      countType ?? type,
      littleEndian,
    ));
    at += firstBytes;
    if (!countType) continue;
    checkListLength(value, value * itemBytes, window);
    if (at + value * itemBytes > end) return false;
    for (let i = 0; i < value; i++, at += itemBytes) table.items[column].push(readValue(view, at, type, littleEndian));
  }
  window.at = at;
  return true;
}

/** A row may run over several lines, but the next starts on a new one: a stray value must not shift all that follow. */
function parseTextRow(text: TextCursor, table: RowTable, context?: ReadContext): boolean {
  const { properties, scalars } = table;
  let whole = text.seekWord();
  const { at, line } = text;
  for (let column = 0; column < properties.length && (whole &&= text.seekWord()); column++) {
    const value = (scalars[table.count * properties.length + column] = text.number());
    if (!properties[column].countType) continue;
    checkListLength(value, value, text);
    for (let i = 0; i < value && (whole &&= text.seekWord()); i++) table.items[column].push(text.number());
  }
  if (!whole) Object.assign(text, { at, line });
  else if (text.hasWord()) {
    if (text.line > line) Object.assign(text, { line }).fail('it has fewer values than the header lists');
    // Some versions of MeshLab write values that their header leaves out.
    context?.warn(SURPLUS);
    text.nextLine();
  }
  return whole;
}

/** Walks through the elements of a PLY in the file's order. */
export class PlyBody {
  readonly #header: PlyHeader;
  readonly #window: ByteWindow;
  readonly #context?: ReadContext;
  #nextElement = 0;

  /** With a context, it reports how far into the file it is. */
  constructor(blob: Blob, header: PlyHeader, context?: ReadContext) {
    this.#header = header;
    this.#context = context;
    this.#window =
      header.encoding === 'ascii'
        ? Object.assign(new TextCursor(blob, header.bytes), { line: header.lines + 1 })
        : new ByteWindow(blob, header.bytes);
  }

  get isText(): boolean {
    return this.#window instanceof TextCursor;
  }

  get bytesLeft(): number {
    return this.#window.bytesLeft;
  }

  /** Passes over the elements that come before. */
  async *rows(element: PlyElement): AsyncGenerator<Rows> {
    for (let next; (next = this.#header.elements[this.#nextElement++]) !== element;) {
      if (this.#isTable(next)) this.#window.skip(next.count * leastRowBytes(next));
      else for await (const _ of this.#parsedRows(next));
    }
    yield* this.#isTable(element) ? this.#tableRows(element) : this.#parsedRows(element);
    const isLast = this.#nextElement === this.#header.elements.length;
    if (isLast && this.#window instanceof TextCursor && this.#window.seekWord()) this.#context?.warn(SURPLUS);
  }

  #isTable(element: PlyElement): boolean {
    return element.properties.length === 0 || (this.#header.encoding !== 'ascii' && !hasLists(element));
  }

  async #readMore(element: PlyElement, done: number): Promise<void> {
    if (!(await this.#window.readMore())) cutOff(element, done);
  }

  async *#tableRows(element: PlyElement): AsyncGenerator<Rows> {
    const window = this.#window;
    const fields = new Map<string, Field>();
    let rowBytes = 0;
    for (const { name, type } of element.properties) {
      fields.set(name, { offset: rowBytes, type });
      rowBytes += TYPE_BYTES[type];
    }
    const littleEndian = this.#header.encoding === 'binary_little_endian';
    for (let done = 0; done < element.count && rowBytes > 0;) {
      const count = Math.min(element.count - done, Math.ceil(RUN_BYTES / rowBytes));
      while (window.bytes.length - window.at < count * rowBytes) await this.#readMore(element, done);
      this.#context?.progress(window.shareDone);
      const view = viewOf(window.bytes.subarray(window.at, (window.at += count * rowBytes)));
      yield { count, view, rowBytes, littleEndian, fields, lists: new Map() };
      done += count;
    }
  }

  /** Parses up to `wanted` rows of those in memory. */
  #fill(table: RowTable, wanted: number): void {
    const window = this.#window;
    const [view, littleEndian] = [viewOf(window.bytes), this.#header.encoding === 'binary_little_endian'];
    if (window instanceof TextCursor)
      while (table.count < wanted && parseTextRow(window, table, this.#context)) table.count++;
    else while (table.count < wanted && parseBinaryRow(window, view, littleEndian, table)) table.count++;
  }

  async *#parsedRows(element: PlyElement): AsyncGenerator<Rows> {
    if (element.count === 0) return;
    const table = new RowTable(element);
    const littleEndian = this.#header.encoding === 'binary_little_endian';
    for (let done = 0; done < element.count;) {
      const even =
        !this.isText &&
        takeEvenRows(this.#window, element.properties, littleEndian, Math.min(element.count - done, EVEN_ROWS));
      if (even) {
        this.#context?.progress(this.#window.shareDone);
        yield even;
        done += even.count;
        continue;
      }
      const wanted = Math.min(element.count - done, table.capacity);
      this.#fill(table, wanted);
      this.#context?.progress(this.#window.shareDone);
      const rows = table.take();
      if (rows.count > 0) yield rows;
      done += rows.count;
      if (rows.count < wanted) await this.#readMore(element, done);
    }
  }
}
