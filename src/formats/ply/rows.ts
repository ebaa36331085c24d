import { fromHalf } from '../../geometry/maths/half.ts';
import type { PlyType } from './header.ts';

export interface Field {
  readonly offset: number;
  readonly type: PlyType;
}

/** The lists of one property, end to end. */
export interface Lists {
  readonly lengths: Uint32Array;
  readonly values: Float64Array | Int32Array;
}

export function readValue(view: DataView, at: number, type: PlyType, littleEndian: boolean): number {
  switch (type) {
    case 'float32':
      return view.getFloat32(at, littleEndian);
    case 'int32':
      return view.getInt32(at, littleEndian);
    case 'uint8':
      return view.getUint8(at);
    case 'uint32':
      return view.getUint32(at, littleEndian);
    case 'float64':
      return view.getFloat64(at, littleEndian);
    case 'int8':
      return view.getInt8(at);
    case 'int16':
      return view.getInt16(at, littleEndian);
    case 'uint16':
      return view.getUint16(at, littleEndian);
    case 'float16':
      return fromHalf(view.getUint16(at, littleEndian));
    case 'int64':
      return Number(view.getBigInt64(at, littleEndian));
    case 'uint64':
      return Number(view.getBigUint64(at, littleEndian));
  }
}

/** A run of one element's rows. It may be overwritten by the next run. */
export interface Rows {
  readonly count: number;
  /** Rows of equal length: the file's own bytes where it is laid out so, and otherwise the values as doubles. */
  readonly view: DataView;
  readonly rowBytes: number;
  readonly littleEndian: boolean;
  readonly fields: ReadonlyMap<string, Field>;
  readonly lists: ReadonlyMap<string, Lists>;
}

/** Interleaves the named properties into `target`, from its value `start` on. A name that the rows lack is skipped. */
export function readColumns<T extends Float32Array | Float64Array | Uint32Array | Uint8Array>(
  rows: Rows,
  names: readonly string[],
  target: T,
  start = 0,
): T {
  const { view, rowBytes, littleEndian } = rows;
  const [width, end] = [names.length, rows.count * rowBytes];
  for (let column = 0; column < width; column++) {
    const field = rows.fields.get(names[column]);
    if (!field) continue;
    let [from, to] = [field.offset, start + column];
    // Nearly every byte of a large file goes through the first loop.
    if (field.type === 'float32') {
      for (; from < end; from += rowBytes, to += width) target[to] = view.getFloat32(from, littleEndian);
    } else {
      for (; from < end; from += rowBytes, to += width) target[to] = readValue(view, from, field.type, littleEndian);
    }
  }
  return target;
}
