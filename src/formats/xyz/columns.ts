/** What the columns of a table of points mean: by their names, or else by their values. */
import { SLOT } from '../points/cloud-builder.ts';
import { slotsOfNames } from '../points/slot-names.ts';
import { splitFields, type Table } from './table.ts';

/** For each column, the slot of the point that it fills. */
export type Slots = readonly (number | undefined)[];

type Rows = Table['rows'];

function named({ heading = '', separator }: Table): Slots | undefined {
  const names = heading.replace(/^[\s#/%]+(?=\w)/, '');
  for (const each of [separator, ',', ' ']) {
    // Between blanks, a unit in brackets is no column of its own.
    const slots = slotsOfNames(splitFields(names.replace(/ +[([][^)\]]*[)\]]/g, ''), each));
    if ([0, 1, 2].every((axis) => slots.includes(SLOT.position + axis))) return slots;
  }
  return undefined;
}

/** The rows count up in this column. So do those of a grid, but there the next column stands still. */
const numbersPoints = (rows: Rows, column: number): boolean =>
  rows.length > 3 &&
  rows.every((row, i) => Number.isInteger(row[column]) && row[column] === rows[0][column] + i) &&
  rows.some((row) => row[column + 1] !== rows[0][column + 1]);

const isNormal = (triples: Rows): boolean =>
  triples.every((triple) => Math.abs(Math.hypot(...triple) - 1) < 0.02 || Math.hypot(...triple) === 0) &&
  triples.some((triple) => triple.some((value) => value < 0 || !Number.isInteger(value)));

const isColor = (triples: Rows): boolean =>
  triples.flat().every((value) => value >= 0 && value <= 1) ||
  triples.flat().every((value) => Number.isInteger(value) && value >= 0 && value < 2 ** 16);

/** The channels of a colour differ less from each other than from an intensity or an alpha beside them. */
const unlikeness = (triples: Rows): number =>
  triples.reduce((sum, triple) => sum + Math.max(...triple) - Math.min(...triple), 0);

/** `hasIntensity` says that the format puts an intensity before any colour. */
function guessed({ rows }: Table, hasIntensity: boolean): Slots {
  const usual = rows[rows.length >> 1];
  const slots: (number | undefined)[] = usual.map(() => undefined);
  let free = [...slots.keys()].filter((column) => Number.isFinite(usual[column]));
  if (free.length > 3 && numbersPoints(rows, free[0])) free.shift();
  const assign = (columns: readonly number[], first: number): void => {
    columns.forEach((column, i) => (slots[column] = first + i));
    free = free.filter((column) => !columns.includes(column));
  };
  const whole = rows.filter((row) => free.every((column) => Number.isFinite(row[column])));
  const runs = (): { columns: number[]; triples: Rows }[] =>
    free
      .filter((column, i) => free[i + 2] === column + 2)
      .map((column) => ({
        columns: [column, column + 1, column + 2],
        triples: whole.map((row) => row.slice(column, column + 3)),
      }));

  assign(free.slice(0, 3), SLOT.position);
  if (hasIntensity && free.length % 3 === 1) assign(free.slice(0, 1), SLOT.intensity);
  assign(runs().findLast(({ triples }) => isNormal(triples))?.columns ?? [], SLOT.normal);
  const colors = runs().filter(({ triples }) => isColor(triples));
  assign(colors.sort((a, b) => unlikeness(a.triples) - unlikeness(b.triples))[0]?.columns ?? [], SLOT.color);
  if (!slots.includes(SLOT.intensity)) assign(free.slice(0, 1), SLOT.intensity);
  return slots;
}

/** It ends at the last column that is read. */
export function slotsOf(table: Table, hasIntensity: boolean): Slots {
  const slots = (named(table) ?? guessed(table, hasIntensity)).map((slot, column) =>
    (slot ?? Infinity) < SLOT.color || table.rows.some((row) => Number.isFinite(row[column])) ? slot : undefined,
  );
  return slots.slice(0, slots.findLastIndex((slot) => slot !== undefined) + 1);
}
