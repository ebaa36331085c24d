/** Columns of numbers of one length, under their names. */
export function csvOf(columns: Readonly<Record<string, readonly number[]>>): string {
  const values = Object.values(columns);
  const rows = values[0].map((_, row) => values.map((column) => Number(column[row].toPrecision(8))));
  return [Object.keys(columns), ...rows].map((cells) => `${cells.join(',')}\n`).join('');
}
