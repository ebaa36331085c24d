/** Most meshes have the same number of corners in face after face, and such rows can be read like a table. */
import type { ByteWindow } from '../bytes/byte-window.ts';
import { viewOf } from '../bytes/read.ts';
import { TYPE_BYTES, type PlyProperty, type PlyType } from './header.ts';
import { readValue, type Field, type Lists, type Rows } from './rows.ts';

/** Shorter runs are not worth their setting up. */
const FEWEST_ROWS = 32;

interface ListPlace {
  readonly name: string;
  readonly type: PlyType;
  /** Of its length, which takes one byte. */
  readonly offset: number;
  readonly length: number;
}

function readLists(
  { view, count, rowBytes, littleEndian }: Omit<Rows, 'lists'>,
  { type, offset, length }: ListPlace,
): Lists {
  const lengths = new Uint32Array(count).fill(length);
  const [itemBytes, end] = [TYPE_BYTES[type], count * rowBytes];
  if (type === 'int32' || type === 'uint32') {
    const values = new Int32Array(count * length);
    for (let item = 0; item < length; item++)
      for (let from = offset + 1 + 4 * item, to = item; from < end; from += rowBytes, to += length)
        values[to] = view.getInt32(from, littleEndian);
    return { lengths, values };
  }
  const values = new Float64Array(count * length);
  for (let item = 0; item < length; item++)
    for (let from = offset + 1 + itemBytes * item, to = item; from < end; from += rowBytes, to += length)
      values[to] = readValue(view, from, type, littleEndian);
  return { lengths, values };
}

/** Takes up to `most` binary rows whose lists are as long as those of the first. Nothing, if there are only a few. */
export function takeEvenRows(
  window: ByteWindow,
  properties: readonly PlyProperty[],
  littleEndian: boolean,
  most: number,
): Rows | undefined {
  const bytes = window.bytes.subarray(window.at);
  const fields = new Map<string, Field>();
  const places: ListPlace[] = [];
  let rowBytes = 0;
  for (const { name, type, countType } of properties) {
    if (countType && (countType !== 'uint8' || rowBytes >= bytes.length)) return undefined;
    if (countType) places.push({ name, type, offset: rowBytes, length: bytes[rowBytes] });
    else fields.set(name, { offset: rowBytes, type });
    rowBytes += countType ? 1 + bytes[rowBytes] * TYPE_BYTES[type] : TYPE_BYTES[type];
  }
  let count = Math.min(most, Math.floor(bytes.length / rowBytes));
  for (const { offset, length } of places) {
    let row = 0;
    while (row < count && bytes[row * rowBytes + offset] === length) row++;
    count = row;
  }
  if (count < FEWEST_ROWS) return undefined;
  window.at += count * rowBytes;
  const table = { count, view: viewOf(bytes), rowBytes, littleEndian, fields };
  return { ...table, lists: new Map(places.map((place) => [place.name, readLists(table, place)])) };
}
