import { expect, test } from 'vitest';
import { CORPUS, corpusFiles, fileOf } from '../../ops/test-files.ts';
import { readNpy, writeNpy } from './npy.ts';

const npy = (dictionary, data) =>
  fileOf('a.npy', Buffer.from('\x93NUMPY\x02\x00', 'latin1'), new Uint32Array([dictionary.length]), dictionary, data);

test.each([
  { data: new Int32Array([1, -2, 3, 4, 5, 6]), shape: [3, 1, 2], complex: false },
  { data: new Float32Array([1.5, 2]), shape: [1], complex: true },
  { data: new Float64Array([Math.PI]), shape: [], complex: false },
  { data: new Uint8Array(0), shape: [0, 6], complex: false },
])('an array of shape $shape reads back', async (array) => {
  const blob = writeNpy(array);
  expect((blob.size - array.data.byteLength) % 64).toBe(0);
  expect(await readNpy({ path: 'a.npy', blob })).toEqual(array);
});

test('big-endian values in Fortran order', async () => {
  const file = npy(
    "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3)}",
    new Uint8Array([0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0]),
  );
  expect((await readNpy(file)).data).toEqual(new Int16Array([1, 2, 3, 4, 5, 256]));
});

test.each([
  ['|b1', Uint8Array.of(1, 0), Uint8Array.of(1, 0)],
  ['<i8', BigInt64Array.of(-3n, 2n ** 40n), Float64Array.of(-3, 2 ** 40)],
  ['<u8', BigUint64Array.of(2n ** 63n), Float64Array.of(2 ** 63)],
  [
    '<f2',
    Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff, 0xfc00, 0x7e00),
    Float32Array.of(1, -2.5, 2 ** -24, 65504, -Infinity, NaN),
  ],
])('%s is read as numbers', async (type, stored, expected) => {
  const file = npy(`{'descr': '${type}', 'shape': (${expected.length},)}`, new Uint8Array(stored.buffer));
  expect((await readNpy(file)).data).toEqual(expected);
});

test('faults', async () => {
  await expect(readNpy(fileOf('a.npy', 'one, two, three'))).rejects.toThrow('a.npy: it is not a NumPy .npy file');
  await expect(readNpy(npy("{'descr': '<f4', 'shape': (1000000, 1000)}", ''))).rejects.toThrow('a.npy: it is cut off');
  await expect(readNpy(npy("{'descr': '|O', 'shape': (1,)}", ''))).rejects.toThrow('its values are of type "O"');
  expect(() => writeNpy({ data: new Float32Array(5), shape: [2, 3] })).toThrow('5 values do not have the shape 2 x 3');
});

test.skipIf(!CORPUS)("a file of NumPy's is written again byte for byte", async () => {
  const [file] = await corpusFiles('references/skull/view0-tile-counts.npy');
  const array = await readNpy(file);
  expect(array.shape).toEqual([3, 23, 40]);
  expect(Buffer.from(await writeNpy(array).arrayBuffer()).equals(Buffer.from(await file.blob.arrayBuffer()))).toBe(
    true,
  );
});
