/** Finds the table of points in the start of a text file: its separator, its header and its first rows. */

export interface Table {
  /** A space stands for any run of blanks. */
  readonly separator: string;
  /** Of the first row, from 1. */
  readonly firstLine: number;
  /** The last line before it that holds any letters, as it is written. */
  readonly heading: string | undefined;
  /** A field that holds no number is NaN. */
  readonly rows: readonly (readonly number[])[];
  /** How many lines from the first row on are neither rows nor empty. */
  readonly strayLines: number;
}

/** A comma comes late, since it may be a decimal comma between the others. */
const SEPARATORS = [';', '|', '\t', ',', ' '];
const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
const MAX_ROWS = 200;

export function splitFields(line: string, separator: string): string[] {
  const pattern =
    separator === ' ' ? /\s*("[^"]*"|\S+)/g : new RegExp(`(?:^|[${separator}])( *"[^"]*"|[^${separator}]*)`, 'g');
  // The space keeps an empty first field from hiding the separator behind it.
  return Array.from(` ${line}`.matchAll(pattern), ([, field]) => field.replaceAll('"', '').trim());
}

const numbersOf = (line: string, separator: string): number[] =>
  splitFields(line, separator).map((field) => (NUMBER.test(field) ? Number(field.replace(',', '.')) : NaN));
const isRow = (values: readonly number[]): boolean => values.filter(Number.isFinite).length >= 3;

/** A title may hold numbers too, but not where the rows have theirs. A row with one bad value is still no title. */
function startsTable(values: readonly number[], usual: readonly number[]): boolean {
  const lacking = usual.filter((value, column) => Number.isFinite(value) && !Number.isFinite(values[column]));
  return lacking.length <= 1 || (isRow(values) && !values.some(Number.isNaN));
}

function tableWith(lines: readonly string[], separator: string): Table {
  const parsed = lines.map((line) => numbersOf(line.replace(/#(\s|$).*|^\s*#.*|\/\/.*/, ''), separator));
  const found = parsed.filter(isRow);
  const first = found.length > 0 ? parsed.findIndex((values) => startsTable(values, found[found.length >> 1])) : 0;
  const rows = parsed.slice(first).filter(isRow);
  return {
    separator,
    firstLine: first + 1,
    heading: lines.slice(0, first).findLast((line) => /[a-z]/i.test(line)),
    rows,
    strayLines: lines.slice(first).filter((line) => /^\s*[^\s#]/.test(line) && /\w/.test(line)).length - rows.length,
  };
}

/** `isWhole` says that the text reaches the end of the file, so that its last line is complete. */
export function findTable(text: string, isWhole: boolean): Table | undefined {
  const lines = text
    .split(/\r\n?|\n/)
    .slice(0, isWhole ? undefined : -1)
    .slice(0, MAX_ROWS);
  const tables = SEPARATORS.map((separator) => tableWith(lines, separator)).filter(
    // Tabs that only line the columns up vary in number.
    ({ separator, rows }) => separator !== '\t' || rows.every((row) => row.length === rows[0].length),
  );
  const best = tables.reduce((a, b) => (b.rows.length > a.rows.length ? b : a));
  return best.rows.length > 0 ? best : undefined;
}
