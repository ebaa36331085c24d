import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeMask, encodeMask } from './mask-codec.ts';
import * as masks from './mask.ts';

const SEEDED = { seed: 1, numRuns: 200 };
const noise = fc.array(fc.boolean(), { maxLength: 200, size: 'max' });
const runs = fc
  .array(fc.nat(300), { maxLength: 8 })
  .map((lengths) => lengths.flatMap((n, i) => Array(n).fill(i % 2 > 0)));
const flags = fc.oneof(noise, runs);
const listed = (bits: boolean[]) => bits.flatMap((bit, index) => (bit ? index : []));
const maskOf = (bits: boolean[]) => masks.of(bits.length, listed(bits));

test('masks count, list, shift and complement as lists of flags do', () => {
  const property = fc.property(flags, fc.nat(70), fc.nat(70), (bits, a, b) => {
    const mask = maskOf(bits);
    const [first, end] = [Math.min(a, bits.length), Math.min(a + b, bits.length)];
    expect([...masks.indices(mask)]).toEqual(listed(bits));
    expect(masks.size(mask, first, end)).toBe(listed(bits.slice(first, end)).length);
    expect(masks.complement(mask)).toEqual(maskOf(bits.map((bit) => !bit)));
    expect(masks.shifted(mask, a, a + bits.length + b)).toEqual(
      maskOf([...Array(a).fill(false), ...bits, ...Array(b).fill(false)]),
    );
    const some = [...masks.indices(mask, 5)];
    expect(new Set(some.filter((index) => bits[index])).size).toBe(Math.min(5, listed(bits).length));
  });
  fc.assert(property, SEEDED);
});

test('a mask comes back from its bytes, which are never many more than its bits', () => {
  const property = fc.property(flags, (bits) => {
    const bytes = encodeMask(maskOf(bits));
    expect(decodeMask(bytes, bits.length)).toEqual(maskOf(bits));
    expect(bytes.length).toBeLessThanOrEqual(7 + bits.length / 8);
  });
  fc.assert(property, SEEDED);
});

test('version 1 stays readable, as runs and as bits', () => {
  const asRuns = Uint8Array.of(0x54, 0x4d, 1, 0, 0xe8, 0x07, 3, 2, 0xc3, 0x01, 1);
  const asBits = Uint8Array.of(0x54, 0x4d, 1, 1, 10, 0b01010101, 0b10);
  expect([...masks.indices(decodeMask(asRuns, 1000))]).toEqual([3, 4, 200]);
  expect([...masks.indices(decodeMask(asBits, 10))]).toEqual([0, 2, 4, 6, 9]);
  expect(encodeMask(masks.of(1000, [3, 4, 200]))).toEqual(asRuns);
  expect(encodeMask(masks.of(10, [0, 2, 4, 6, 9]))).toEqual(asBits);
});

test.each([
  [[0x54, 0x4d, 1, 0, 11], 'its edits are for 11 splats, and it has 10'],
  [[0x54, 0x4d, 2, 0, 10], 'newer Tessera'],
  [[0x54, 0x4d, 1, 0, 10, 8, 3], 'damaged'],
  [[0x54, 0x4d, 1, 0, 10, 8], 'damaged'],
  [[0x54, 0x4d, 1, 1, 10, 255], 'damaged'],
  [[0x54, 0x4d, 1, 0, 255, 255, 255, 255, 255, 255], 'damaged'],
  [[1, 2, 3, 4, 5], 'damaged'],
])('%j is refused', (bytes, message) => {
  expect(() => decodeMask(Uint8Array.from(bytes), 10)).toThrow(message);
});
