import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHUNK_BYTES } from './read.ts';
import { TextCursor } from './text-cursor.ts';

async function linesOf(text) {
  const cursor = new TextCursor(new Blob([text]));
  const lines = [];
  while (await cursor.readMore()) {
    for (; cursor.seekWord(); cursor.nextLine()) {
      const numbers = [];
      while (cursor.hasWord()) numbers.push(cursor.number());
      lines.push({ line: cursor.line, numbers });
    }
  }
  return lines;
}
const numbersOf = async (text) => (await linesOf(text)).flatMap(({ numbers }) => numbers);

test('numbers of up to 15 digits parse exactly as JavaScript parses them', async () => {
  const values = fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), { numRuns: 2000, seed: 1 });
  const usual = fc.sample(fc.integer(), { numRuns: 2000, seed: 2 }).map((value) => value / 997);
  const words = [
    ...[...values, ...usual].flatMap((value, i) => [value.toExponential(i % 14), value.toPrecision(1 + (i % 15))]),
    ...usual.map((value) => value.toFixed(6)),
  ];
  expect(await numbersOf(words.join(' '))).toEqual(words.map(Number));
});

test('longer numbers are right to a few parts in 10^16', async () => {
  const values = Array.from({ length: 1000 }, (_, i) => 5_400_000 + Math.sqrt(i));
  const parsed = await numbersOf(values.map((value) => value.toFixed(18)).join('\t'));
  expect(Math.max(...parsed.map((value, i) => Math.abs(value / values[i] - 1)))).toBeLessThan(2e-15);
});

test('other spellings of numbers', async () => {
  expect(await numbersOf('+1 .5 5. -.25E+02 1e-005 2,5 nan -nan(ind) -1.#IND00 inf -Infinity 1.#INF 3#note')).toEqual([
    1,
    0.5,
    5,
    -25,
    1e-5,
    2.5,
    NaN,
    NaN,
    NaN,
    Infinity,
    -Infinity,
    Infinity,
    3,
  ]);
});

test.each(['1,2,3', '1,', '1e', '-', '.', '0x10', '1.2.3', 'one'])('%s is no number', async (word) => {
  await expect(numbersOf(`1\n${word}`)).rejects.toThrow(`line 2: "${word}" is not a number`);
});

test.each(['\n', '\r\n', '\r'])('a chunk may end anywhere in lines that end in %j', async (end) => {
  const tail = `12.5 \\${end} 34${end}56${end}`;
  for (let shift = 0; shift <= tail.length + 1; shift++) {
    expect(await linesOf(`${'#'.padEnd(CHUNK_BYTES - shift - end.length)}${end}${tail}`)).toEqual([
      { line: 3, numbers: [12.5, 34] },
      { line: 4, numbers: [56] },
    ]);
  }
});

test('a line may be longer than a chunk, but not endless', async () => {
  expect(await numbersOf(`1${' '.repeat(2 * CHUNK_BYTES)}2\n3`)).toEqual([1, 2, 3]);
  await expect(numbersOf(new Uint8Array(140 << 20).fill(0x41))).rejects.toThrow('longer than 64 MiB');
});
