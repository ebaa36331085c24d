/** NumPy's `.npy`: a Python dictionary that describes an array, then its values. */
import { product } from '../../geometry/maths/arrays.ts';
import { fromHalf } from '../../geometry/maths/half.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { byteString, readBytes, viewOf, type Bytes } from '../bytes/read.ts';
import { naming, quote, refuse } from '../format-error.ts';
import { checkHolds } from '../limits.ts';
import { baseName } from '../source.ts';

/** A complex value is two floats. */
const ARRAY_TYPES = {
  f4: Float32Array,
  f8: Float64Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
  c8: Float32Array,
  c16: Float64Array,
};

export interface NpyArray {
  /** In C order: the last axis varies fastest. */
  readonly data: (typeof ARRAY_TYPES)[keyof typeof ARRAY_TYPES]['prototype'];
  readonly shape: readonly number[];
  /** Real and imaginary parts alternate in `data`. */
  readonly complex?: boolean;
}

/** `fromHalf` knows only finite values. */
function halfValue(bits: number): number {
  if ((bits & 0x7c00) !== 0x7c00) return fromHalf(bits);
  return bits & 1023 ? NaN : fromHalf(bits) * Infinity;
}

/** Types that are read as the nearest that has an array of numbers. */
const CONVERSIONS: Readonly<Record<string, (buffer: ArrayBuffer) => NpyArray['data']>> = {
  b1: (buffer) => new Uint8Array(buffer),
  f2: (buffer) => Float32Array.from(new Uint16Array(buffer), halfValue),
  i8: (buffer) => Float64Array.from(new BigInt64Array(buffer), Number),
  u8: (buffer) => Float64Array.from(new BigUint64Array(buffer), Number),
};

const MAGIC = '\x93NUMPY';
const ALIGNMENT = 64;
const MAX_HEADER_BYTES = 65535;

export function writeNpy({ data, shape, complex = false }: NpyArray): Blob {
  const type = Object.entries(ARRAY_TYPES).find(([name, of]) => data instanceof of && name.startsWith('c') === complex);
  if (!type) throw new TypeError('complex values must be floats');
  if (data.length !== product(shape) * (complex ? 2 : 1)) {
    throw new RangeError(`${data.length} values do not have the shape ${shape.join(' x ')}`);
  }
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const dictionary = `{'descr': '<${type[0]}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const prefix = Uint8Array.from(`${MAGIC}\x01\x00`, (letter) => letter.charCodeAt(0));
  const before = prefix.length + 2;
  const length = Math.ceil((before + dictionary.length + 1) / ALIGNMENT) * ALIGNMENT - before;
  return new Blob([prefix, new Uint16Array([length]), `${dictionary.padEnd(length - 1)}\n`, data as BlobPart]);
}

/** From Fortran order, where the first axis varies fastest. */
function toCOrder(bytes: Bytes, shape: readonly number[], itemBytes: number): Bytes {
  const ordered = new Uint8Array(bytes.length);
  const strides = shape.map((_, axis) => itemBytes * product(shape.slice(0, axis)));
  const index = shape.map(() => 0);
  for (let to = 0, from = 0; to < bytes.length; to += itemBytes) {
    for (let i = 0; i < itemBytes; i++) ordered[to + i] = bytes[from + i];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      from += strides[axis];
      if (++index[axis] < shape[axis]) break;
      from -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return ordered;
}

async function read(blob: Blob): Promise<NpyArray> {
  const start = await readBytes(blob, 0, 12);
  if (start.length < 12 || !byteString(start).startsWith(MAGIC)) refuse('it is not a NumPy .npy file');
  const [headerAt, headerBytes] =
    start[6] === 1 ? [10, viewOf(start).getUint16(8, true)] : [12, viewOf(start).getUint32(8, true)];
  checkHolds(blob.size, headerAt + headerBytes);
  const header = byteString(await readBytes(blob, headerAt, Math.min(headerBytes, MAX_HEADER_BYTES)));
  const sizes = /['"]shape['"]\s*:\s*\(([\d\s,L]{0,800})\)/.exec(header)?.[1] ?? refuse('its header gives no shape');
  const shape = (sizes.match(/\d+/g) ?? []).map(Number);
  if (!shape.every(Number.isSafeInteger)) refuse('its shape is impossibly large');
  const [, order, type = 'a structure'] = /['"]descr['"]\s*:\s*['"]([<>|=]?)(\w+)['"]/.exec(header) ?? [];
  const isConverted = Object.hasOwn(CONVERSIONS, type);
  if (!isConverted && !Object.hasOwn(ARRAY_TYPES, type))
    refuse(`its values are of type ${quote(type)}; save them as float32 or float64`);
  const [complex, itemBytes] = [type.startsWith('c'), Number(type.slice(1))];
  const wordBytes = complex ? itemBytes / 2 : itemBytes;

  const dataBytes = shape.includes(0) ? 0 : product(shape) * itemBytes;
  checkHolds(blob.size, headerAt + headerBytes + dataBytes);
  let bytes = await readBytes(blob, headerAt + headerBytes, dataBytes);
  if (order === '>') for (let at = 0; at < bytes.length; at += wordBytes) bytes.subarray(at, at + wordBytes).reverse();
  if (/['"]fortran_order['"]\s*:\s*True/.test(header)) bytes = toCOrder(bytes, shape, itemBytes);
  const data = isConverted
    ? CONVERSIONS[type](bytes.buffer)
    : new ARRAY_TYPES[type as keyof typeof ARRAY_TYPES](bytes.buffer);
  return { data, shape, complex };
}

/** Either byte order and either axis order. Throws a FormatError. */
export function readNpy({ path, blob }: SourceFile): Promise<NpyArray> {
  return naming(baseName(path), () => read(blob));
}
