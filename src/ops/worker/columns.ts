/**
 * Carries the long lists of a model between threads as a few typed arrays. A browser clones object by object, which for an
 * assembly takes longer than reading it, and half of that on the page's own thread.
 */

type Row = Record<string, unknown>;
const VIEWS = { Float32Array, Uint32Array, Uint8Array };
type View = InstanceType<(typeof VIEWS)[keyof typeof VIEWS]>;

/** The values that one field has in a list. */
type Column =
  | { readonly kind: 'numbers'; readonly values: Float64Array }
  | { readonly kind: 'tuples'; readonly width: number; readonly values: Float64Array }
  /** `places` has the index of a buffer, an offset and a length for each. */
  | {
      readonly kind: 'views';
      readonly type: keyof typeof VIEWS;
      readonly buffers: Uint8Array[];
      readonly places: Float64Array;
    }
  | { readonly kind: 'rows'; readonly count: number; readonly areArrays: boolean; readonly fields: readonly Field[] }
  | { readonly kind: 'others'; readonly values: readonly unknown[] };

interface Field {
  readonly key: string;
  /** Those that have it. */
  readonly rows: Uint32Array;
  readonly column: Column;
}

const LISTS = new Set(['parts', 'placements', 'primitives']);
/** A shorter list is cloned as it is, and a longer one is not searched for models. */
const LONG = 1000;

const isRow = (value: unknown): value is Row => (value as object | undefined)?.constructor === Object;
const isNumber = (value: unknown): value is number => typeof value === 'number';

function viewsColumn(views: readonly View[], type: keyof typeof VIEWS): Column {
  const [indexOf, places] = [new Map<ArrayBufferLike, number>(), new Float64Array(3 * views.length)];
  views.forEach(({ buffer, byteOffset, length }, row) => {
    places[3 * row] = indexOf.get(buffer) ?? indexOf.set(buffer, indexOf.size).size - 1;
    places[3 * row + 1] = byteOffset;
    places[3 * row + 2] = length;
  });
  return { kind: 'views', type, buffers: Array.from(indexOf.keys(), (buffer) => new Uint8Array(buffer)), places };
}

function rowsColumn(all: readonly Row[]): Column {
  const found = new Map<string, { rows: number[]; values: unknown[] }>();
  all.forEach((item, row) => {
    for (const key in item) {
      const value = item[key];
      if (value === undefined) continue;
      const field = found.get(key) ?? found.set(key, { rows: [], values: [] }).get(key)!;
      field.rows.push(row);
      field.values.push(value);
    }
  });
  const fields = Array.from(found, ([key, { rows, values }]) => ({
    key,
    rows: new Uint32Array(rows),
    column: columnOf(values),
  }));
  return { kind: 'rows', count: all.length, areArrays: Array.isArray(all[0]), fields };
}

function columnOf(values: readonly unknown[]): Column {
  const [first] = values;
  if (values.every(isNumber)) return { kind: 'numbers', values: new Float64Array(values) };
  for (const [type, View] of Object.entries(VIEWS)) {
    if (values.every((value) => value instanceof View))
      return viewsColumn(values as View[], type as keyof typeof VIEWS);
  }
  const width = Array.isArray(first) ? first.length : 0;
  if (
    values.every((value): value is number[] => Array.isArray(value) && value.length === width && value.every(isNumber))
  ) {
    const flat = new Float64Array(width * values.length);
    values.forEach((tuple, row) => {
      for (let at = 0; at < width; at++) flat[width * row + at] = tuple[at];
    });
    return { kind: 'tuples', width, values: flat };
  }
  if (values.every(isRow) || values.every(Array.isArray)) return rowsColumn(values as Row[]);
  return { kind: 'others', values };
}

/** Gives the value in each row. */
function readerOf(column: Column): (row: number) => unknown {
  switch (column.kind) {
    case 'tuples': {
      const { width, values } = column;
      const blank = Array.from({ length: width }, () => NaN);
      return (row) => {
        const tuple = blank.slice();
        for (let at = 0; at < width; at++) tuple[at] = values[width * row + at];
        return tuple;
      };
    }
    case 'views': {
      const [View, buffers, { places }] = [
        VIEWS[column.type],
        column.buffers.map(({ buffer }) => buffer as ArrayBuffer),
        column,
      ];
      return (row) => new View(buffers[places[3 * row]], places[3 * row + 1], places[3 * row + 2]);
    }
    case 'rows': {
      const all = rowsOf(column);
      return (row) => all[row];
    }
    default:
      return (row) => column.values[row];
  }
}

function rowsOf({ count, areArrays, fields }: Column & { kind: 'rows' }): Row[] {
  const all = Array.from({ length: count }, () => (areArrays ? [] : {}) as Row);
  for (const { key, rows, column } of fields) {
    const read = readerOf(column);
    for (let at = 0; at < rows.length; at++) all[rows[at]][key] = read(at);
  }
  return all;
}

/** With the lists put through `change`. Whatever holds none that changes stays the very same object. */
function withLists(value: unknown, change: (list: unknown) => unknown): unknown {
  if (!isRow(value) && !(Array.isArray(value) && value.length <= LONG)) return value;
  let result = value as Row;
  for (const [key, before] of Object.entries(value)) {
    const changed = LISTS.has(key) ? change(before) : before;
    const after = changed === before && typeof before === 'object' ? withLists(before, change) : changed;
    if (Object.is(after, before)) continue;
    if (result === value) result = (Array.isArray(value) ? [...value] : { ...value }) as Row;
    result[key] = after;
  }
  return result;
}

/** A message with the long lists of its models as columns. */
export const inColumns = (message: unknown): unknown =>
  withLists(message, (list) =>
    Array.isArray(list) && list.length > LONG && list.every(isRow) ? { inColumns: rowsColumn(list) } : list,
  );

export const fromColumns = (message: unknown): unknown =>
  withLists(message, (list) =>
    isRow(list) && list.inColumns ? rowsOf(list.inColumns as Column & { kind: 'rows' }) : list,
  );
