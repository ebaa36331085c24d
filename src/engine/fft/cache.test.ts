import { expect, test } from 'vitest';
import { FftCache } from './cache.ts';
import { generatePass } from './pass-source.ts';
import { planFft } from './plan.ts';

const TUNING = {
  maxRadix: 16,
  targetInvocations: 128,
  maxInvocations: 256,
  maxWorkgroupBytes: 16384,
  splitExchange: false,
  columnTile: 16,
  minColumnTile: 4,
};
const passOf = (problem, tuning = {}) => planFft(problem, { ...TUNING, ...tuning }).passes[0];
const PASSES = [64, 37].map((length) => passOf({ lengths: [length] }));

const cache = new FftCache('a card');
for (const pass of PASSES) cache.sourceOf(pass);
cache.setItem('tuning', '2');
const TEXT = cache.serialize();

test('kernels and tunings come back as they were', () => {
  const restored = new FftCache('a card', `${TEXT}\n`);
  expect(restored.counts).toEqual({ restored: 3, ignored: 0 });
  for (const pass of PASSES) expect(restored.sourceOf(pass)).toEqual({ ...generatePass(pass), cached: true });
  expect(restored.getItem('tuning')).toBe('2');
});

test('a kernel that differs in anything is not found', () => {
  const others = [{ scale: 2 }, { batch: 2 }, { precision: 'double' }, { input: { offset: 1 } }, { load: '' }].map(
    (change) => passOf({ lengths: [64], ...change }),
  );
  const restored = new FftCache('a card', TEXT);
  for (const pass of [...others, passOf({ lengths: [64] }, { maxRadix: 4 })])
    expect(restored.sourceOf(pass).cached).toBe(false);
});

test.each([
  ['another adapter', TEXT.replaceAll('a card', 'b card'), 0],
  ['another generator', TEXT.replace(/"generator":"\w+"/, '"generator":"0"'), 2],
  ['a later format', TEXT.replace('"version":1', '"version":2'), 0],
  ['a changed source', TEXT.replace('workgroupBarrier();', ''), 2],
  ['a changed tuning', TEXT.replace('"value":"2"', '"value":"3"'), 2],
  ['a cut', TEXT.slice(0, -200), 1],
  ['lines of other JSON', `${TEXT}\nnull\n7\n[]`, 3],
  ['no JSON', '<html>', 0],
])('%s costs only the entries that it touches', (_, text, count) => {
  const restored = new FftCache('a card', text);
  expect(restored.counts.restored).toBe(count);
  expect(restored.counts.ignored).toBeGreaterThan(0);
  for (const pass of PASSES) expect(restored.sourceOf(pass)).toMatchObject(generatePass(pass));
});
