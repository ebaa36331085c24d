/** For tests: a small OpenEXR file. */
import { zlibSync } from 'fflate';
import { toHalf } from '../../geometry/maths/half.ts';

export interface ExrOptions {
  readonly half?: boolean;
  /** Each row is compressed by itself (ZIPS). */
  readonly zipped?: boolean;
  readonly owner?: string;
}

const ints = (...values: number[]): Buffer => Buffer.from(Int32Array.from(values).buffer);
const attribute = (name: string, type: string, value: Buffer): Buffer =>
  Buffer.concat([Buffer.from(`${name}\0${type}\0`), ints(value.length), value]);

/** The even bytes and then the odd ones, as differences, deflated. A row that would grow is stored as it is. */
function compressed(row: Buffer): Buffer {
  const split = [0, 1].flatMap((parity) => [...row].filter((_, i) => i % 2 === parity));
  const packed = zlibSync(Uint8Array.from(split, (byte, i) => (i > 0 ? byte - split[i - 1] + 128 : byte)));
  return packed.length < row.length ? Buffer.from(packed) : row;
}

/** `rows` has the red, green and blue of each pixel, from the top row down. */
export function exrOf(rows: number[][][], { half, zipped, owner }: ExrOptions = {}): Buffer<ArrayBuffer> {
  const window = ints(0, 0, rows[0].length - 1, rows.length - 1);
  const channels = ['B', 'G', 'R'].flatMap((name) => [Buffer.from(`${name}\0`), ints(half ? 1 : 2, 0, 1, 1)]);
  const header = Buffer.concat([
    ints(20_000_630, 2),
    attribute('channels', 'chlist', Buffer.concat([...channels, Buffer.of(0)])),
    ...(owner ? [attribute('owner', 'string', Buffer.from(owner)), attribute('latitude', 'float', ints(1))] : []),
    attribute('compression', 'compression', Buffer.of(zipped ? 2 : 0)),
    attribute('dataWindow', 'box2i', window),
    attribute('displayWindow', 'box2i', window),
    attribute('lineOrder', 'lineOrder', Buffer.of(0)),
    Buffer.of(0),
  ]);
  const chunks = rows.map((pixels, y) => {
    const values = [2, 1, 0].flatMap((channel) => pixels.map((pixel) => pixel[channel]));
    const plain = Buffer.from((half ? Uint16Array.from(values, toHalf) : Float32Array.from(values)).buffer);
    const data = zipped ? compressed(plain) : plain;
    return Buffer.concat([ints(y, data.length), data]);
  });
  const table = chunks.map((_, y) =>
    ints(header.length + 8 * rows.length + Buffer.concat(chunks.slice(0, y)).length, 0),
  );
  return Buffer.concat([header, ...table, ...chunks]);
}

/** Of one colour. */
export const plainExr = (color: number[], options?: ExrOptions): Buffer<ArrayBuffer> =>
  exrOf(
    Array.from({ length: 4 }, () => Array.from({ length: 8 }, () => color)),
    options,
  );
