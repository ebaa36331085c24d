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

/** Takes what a step says, in place of the terminal. */
export interface Listener {
  readonly onShare: (share: number) => void;
  readonly onWarning?: (line: string) => void;
  /** Work in this process is stopped at its next progress. */
  readonly signal?: AbortSignal;
}

let listener: Listener | undefined;

/** A process runs one step at a time. */
export async function listening<Result>(given: Listener, step: () => Promise<Result>): Promise<Result> {
  listener = given;
  try {
    return await step();
  } finally {
    listener = undefined;
  }
}

export function warn(fileName: string, ...warnings: readonly string[]): void {
  for (const warning of warnings) (listener?.onWarning ?? note)(`Warning: ${fileName}: ${warning}`);
}

function replaceLine(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(ERASE_LINE + oneLine(text).slice(0, process.stderr.columns - 1));
}

/** A line on stderr that the next one replaces. Only a terminal gets it; '' clears it. */
export function progress(text: string, share?: number): void {
  if (!listener) return replaceLine(text);
  if (share === undefined) return;
  listener.signal?.throwIfAborted();
  listener.onShare(share);
}

export const progressShare = (doing: string, share: number): void =>
  progress(`${doing} ${Math.floor(100 * share)}%`, share);

const LOG_EVERY_MS = 10_000;
let loggedMs = 0;

/** As `progress`, for a whole flow. That may run for hours, so a log gets a line now and then. */
export function flowProgress(text: string): void {
  if (process.stderr.isTTY) return replaceLine(text);
  if (performance.now() - loggedMs < LOG_EVERY_MS) return;
  loggedMs = performance.now();
  note(text);
}

/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const widths: number[] = [];
  for (const row of rows) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  return rows.map((row) => (indent + row.map((cell, i) => cell.padEnd(widths[i])).join('  ')).trimEnd()).join('\n');
}

/** A length, an area or a volume, to the digits that single precision holds. */
export const formatMeasure = (value: number): string => String(Number(value.toPrecision(7)));
