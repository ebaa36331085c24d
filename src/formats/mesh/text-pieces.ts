/** Cuts a text file of many rows into pieces that a team can write side by side. */

/** A megabyte or two of text. */
export const ROWS_PER_PIECE = 32768;

/** Plain text, or so many rows that are still numbers. */
export type Run<Rows> = string | (Rows & { readonly count: number });

/** `cut` gives the rows from `first` up to `end`, in arrays of their own. */
export function* runsOf<Rows>(total: number, cut: (first: number, end: number) => Rows): Generator<Run<Rows>> {
  for (let first = 0; first < total; first += ROWS_PER_PIECE) {
    const end = Math.min(total, first + ROWS_PER_PIECE);
    yield { ...cut(first, end), count: end - first };
  }
}

/** Every array costs a message about as much as this many rows. */
const LEAST_ROWS = 16;

export const rowsIn = (runs: readonly Run<unknown>[]): number =>
  runs.reduce<number>((sum, run) => sum + (typeof run === 'string' ? 1 : run.count), 0);

/** Gathers short runs, as an assembly of small parts has them. */
export function* inPieces<Rows>(runs: Iterable<Run<Rows>>): Generator<Run<Rows>[]> {
  let [piece, rows]: [Run<Rows>[], number] = [[], 0];
  for (const run of runs) {
    piece.push(run);
    rows += typeof run === 'string' ? 1 : Math.max(LEAST_ROWS, run.count);
    if (rows < ROWS_PER_PIECE) continue;
    yield piece;
    [piece, rows] = [[], 0];
  }
  if (piece.length > 0) yield piece;
}
