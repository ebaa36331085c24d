/** The entities of an IGES file, as lines of 80 columns that can be read and overwritten in place. */
import { byteString } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';

/** The fields of an entity's two lines in the directory, of eight columns each. */
const FIELDS = { type: 0, firstLine: 1, matrix: 6, status: 8, typeAgain: 9, color: 11, lines: 12, form: 13, label: 16 };
const [DATA_COLUMNS, PARAMETER_COLUMNS] = [72, 64];

/** It ends with its section's letter and seven digits. Some files have no line breaks, and some have lines that are too long. */
const LINE = /[^\r\n]{73,159}(?=[\r\n])|[^\r\n]{80}/g;

/** By the header's number for the unit. Where that is 3, the name decides. */
const UNITS = ['IN', 'IN', 'MM', undefined, 'FT', 'MI', 'M', 'KM', 'MIL', 'UM', 'CM', 'UIN'];
const MILLIMETRES: Record<string, number> = {
  IN: 25.4,
  INCH: 25.4,
  FT: 304.8,
  MI: 1_609_344,
  M: 1000,
  KM: 1e6,
  MIL: 0.0254,
  UM: 0.001,
  CM: 10,
  UIN: 2.54e-5,
};

/** For each of an entity's first four values, the types in which it is the length of a list. */
const COUNTS = [
  [102, 126, 128, 184, 402, 406, 502, 504, 508, 514],
  [106, 126, 128, 510],
  [114, 128, 143, 144, 186, 308],
  [112, 114, 128, 141],
];

/** Splits at the delimiter up to the end mark. A text is written as its length, an H and its bytes, and may hold either. */
function valuesIn(record: string, [delimiter, end]: string): string[] {
  const values: string[] = [];
  for (let at = 0; at < record.length; at++) {
    const text = /^ *(\d+)H/.exec(record.slice(at, at + DATA_COLUMNS));
    const start = at + (text?.[0].length ?? 0);
    const textEnd = (at = start + Number(text?.[1] ?? 0));
    while (at < record.length && record[at] !== delimiter && record[at] !== end) at++;
    values.push(text ? record.slice(start, textEnd) : record.slice(start, at).trim());
    if (record[at] === end) break;
  }
  return values;
}

/** An entity goes by the number of its first line in the directory, which is how others point at it. */
export class IgesEntities {
  readonly bytes: Uint8Array;
  /** Where the lines of the header, the directory and the parameters start. */
  readonly #lines: Record<string, number[]> = { G: [], D: [], P: [] };
  readonly #marks: string;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    for (const { 0: line, index } of new TextDecoder('latin1').decode(bytes).matchAll(LINE))
      this.#lines[line.trimEnd().at(-8) ?? '']?.push(index);
    const [, delimiter = ',', end = ';'] =
      /^ *(?:1H(.))?.(?:1H(.))?/.exec(this.#text(this.#lines.G, DATA_COLUMNS)) ?? [];
    this.#marks = delimiter + end;
  }

  get all(): number[] {
    return Array.from({ length: this.#lines.D.length >> 1 }, (_, index) => 2 * index + 1);
  }

  get millimetresPerUnit(): number {
    const [number, name] = valuesIn(this.#text(this.#lines.G, DATA_COLUMNS), this.#marks).slice(13);
    return MILLIMETRES[UNITS[Number(number)] ?? name] ?? 1;
  }

  /** It is empty for an entity that is not there. */
  text(entity: number, field: keyof typeof FIELDS): string {
    return entity % 2 === 1 && entity < this.#lines.D.length ? this.#text([this.#startOf(entity, field)], 8) : '';
  }

  number(entity: number, field: keyof typeof FIELDS): number {
    return Number(this.text(entity, field));
  }

  /** Those that follow its type. */
  values(entity: number): string[] {
    return valuesIn(this.#text(this.#parameterLines(entity), PARAMETER_COLUMNS), this.#marks).slice(1);
  }

  /** The decoder makes room for a list before it reads it, so a damaged count would take all its memory. */
  checkCounts(): void {
    for (const entity of this.all) {
      const lines = this.#parameterLines(entity);
      const values = valuesIn(this.#text(lines.slice(0, 1), PARAMETER_COLUMNS), this.#marks);
      const [type, most] = [this.number(entity, 'type'), PARAMETER_COLUMNS * lines.length];
      if (COUNTS.some((types, at) => types.includes(type) && Number(values[1 + at]) > most))
        refuse(`it is damaged: entity ${entity} counts more values than it has`);
    }
  }

  set(entity: number, field: keyof typeof FIELDS, value: string | number): void {
    this.#write(this.#startOf(entity, field), String(value).padStart(8));
  }

  /** Makes it an entity of another type, whose values must be no longer than its own. */
  replace(entity: number, type: number, form: number, values: readonly number[]): void {
    for (const field of ['type', 'typeAgain'] as const) this.set(entity, field, type);
    this.set(entity, 'form', form);
    const [delimiter, end] = this.#marks;
    const [words, starts] = [[type, ...values].map((value) => value + delimiter), this.#parameterLines(entity)];
    let next = 0;
    for (const start of starts) {
      let line = '';
      while (next < words.length && line.length + words[next].length <= PARAMETER_COLUMNS) line += words[next++];
      // The decoder adds a blank line to the next entity, so a line that is left over gets a value that means nothing.
      line ||= `0${delimiter}`;
      this.#write(start, (start === starts.at(-1) ? line.slice(0, -1) + end : line).padEnd(PARAMETER_COLUMNS));
    }
  }

  #startOf(entity: number, field: keyof typeof FIELDS): number {
    return this.#lines.D[entity - 1 + Math.floor(FIELDS[field] / 9)] + 8 * (FIELDS[field] % 9);
  }

  #parameterLines(entity: number): number[] {
    const first = this.number(entity, 'firstLine') - 1;
    return this.#lines.P.slice(first, first + this.number(entity, 'lines'));
  }

  #text(starts: readonly number[], columns: number): string {
    return starts.map((start) => byteString(this.bytes.subarray(start, start + columns))).join('');
  }

  #write(start: number, text: string): void {
    this.bytes.set(
      Array.from(text, (letter) => letter.charCodeAt(0)),
      start,
    );
  }
}
