import { expect, test } from 'vitest';
import { declarationsOf } from './declarations.ts';
import { DeclaredTypes } from './declared-types.ts';

const typesOf = (code: string) => new DeclaredTypes(declarationsOf(code));

test('members are aligned, padded and counted as WGSL lays them out', () => {
  const types = typesOf(`
    const ONE = 1u;
    const COUNT: u32 = max(ONE << 1u, (7u - ONE) / 2u) - 2 * 0;
    alias Word = atomic<u32>;
    struct Inner { a: vec3<f32>, @size(8) b: Word, }
    struct Outer { flag: u32, pair: vec2i, @align(32) turn: mat3x3f, list: array<Inner, COUNT>, last: f32 }`);
  const layout = types.struct('Outer')!;
  const words = Float32Array.from({ length: layout.size / 4 }, (_, index) => index);
  expect(layout.size).toBe(192);
  expect(layout.read(new DataView(words.buffer), 0)).toMatchObject({
    turn: [8, 9, 10, 12, 13, 14, 16, 17, 18],
    list: [{ a: [20, 21, 22] }, { a: [28, 29, 30] }, { a: [36, 37, 38] }],
    last: 44,
  });
});

test('a size that cannot be worked out is refused', () => {
  expect(() => typesOf('struct A { list: array<u32, countOneBits(7u)> }').struct('A')).toThrow(/countOneBits/);
});
