import { expect, test } from 'vitest';
import { optionalFeaturesIn } from './test-portability.ts';

const uniform = (members: string) =>
  `struct Pair { a: u32, b: u32 } struct Outer { ${members} } @group(0) @binding(0) var<uniform> given: Outer;`;

test.each([
  [uniform('pair: Pair, next: u32'), 'given.pair takes 8 bytes'],
  [uniform('first: u32, pair: Pair'), 'given.pair starts at byte 4'],
  [uniform('list: array<f32, 4>'), 'the elements of given.list are 4 bytes apart'],
  ['fn add(sum: ptr<workgroup, u32>) {}', 'unrestricted_pointer_parameters'],
  ['fn first(pair: ptr<function, vec2u>) -> u32 { return pair.x; }', 'pointer_composite_access'],
  ['fn first() -> u32 { let row = &rows[0]; return row[0]; }', 'pointer_composite_access'],
  ['@group(0) @binding(0) var both: texture_storage_2d<r32float, read_write>;', 'readwrite_storage_textures'],
  ['fn bytes(word: u32) -> vec4u { return unpack4xU8(word); }', 'packed_4x8_integer_dot_product'],
])('%s is not portable', (code, cause) => {
  expect(optionalFeaturesIn(code)).toEqual([expect.stringContaining(cause)]);
});

test.each([
  uniform('@size(16) pair: Pair, next: u32'),
  uniform('list: array<vec4f, 4>, pair: Pair'),
  uniform('pair: Pair, next: u32').replace('uniform', 'storage'),
  'fn first(pair: ptr<function, vec2u>) -> u32 { return (*pair).x; } fn last(pair: vec2u) -> u32 { return pair.y; }',
  'fn add(sum: ptr<function, u32>) {} // This requires nothing.',
])('%s is portable', (code) => {
  expect(optionalFeaturesIn(code)).toEqual([]);
});
