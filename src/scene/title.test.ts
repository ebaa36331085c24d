import { expect, test } from 'vitest';
import { resultName, stemOf } from './title.ts';

test.each([
  ['part.3mf', 'part'],
  ['biker.compressed.ply', 'biker'],
  ['room.ksplat', 'room'],
  ['PART.STL (coarse)', 'PART (coarse)'],
  ['scan v1.final', 'scan v1.final'],
])('the stem of %s is %s', (name, stem) => {
  expect(stemOf(name)).toBe(stem);
});

test('a result of a result says each step once', () => {
  expect(resultName('bust.obj', 'simplified')).toBe('bust (simplified)');
  expect(resultName('bust (simplified)', 'simplified')).toBe('bust (simplified)');
  expect(resultName('bust (remeshed)', 'simplified')).toBe('bust (remeshed) (simplified)');
});
