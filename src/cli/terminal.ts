/** File names and messages come from users' files; control characters in them could drive the terminal. */
export function oneLine(text: string): string {
  return text
    .replace(/\s*[\r\n]\s*/g, ' ')
    .replace(/\p{Cc}/gu, '\uFFFD')
    .trim();
}

/** The command's result, on stdout. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: object): void {
  print(JSON.stringify(value, undefined, 2));
}

const ERASE_LINE = '\r\x1b[K';

/** One line on stderr. */
export function note(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? ERASE_LINE : ''}${oneLine(text)}\n`);
}

export function warn(fileName: string, ...warnings: readonly string[]): void {
  for (const warning of warnings) note(`Warning: ${fileName}: ${warning}`);
}

/** A line on stderr that the next one replaces. Only a terminal gets it; '' clears it. */
export function progress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(ERASE_LINE + oneLine(text).slice(0, process.stderr.columns - 1));
}

export function progressShare(doing: string, share: number): void {
  progress(`${doing} ${Math.floor(100 * share)}%`);
}

/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const widths: number[] = [];
  for (const row of rows) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  return rows.map((row) => (indent + row.map((cell, i) => cell.padEnd(widths[i])).join('  ')).trimEnd()).join('\n');
}

/** A length, an area or a volume, to the digits that single precision holds. */
export const formatMeasure = (value: number): string => String(Number(value.toPrecision(7)));
