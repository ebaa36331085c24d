import { expect, test } from 'vitest';
import { PreviewPace } from './preview-pace.ts';

function settled(msAt: (resolution: number, update: number) => number, wanted: number): number {
  const pace = new PreviewPace(false);
  for (let update = 0; update < 30; update++)
    pace.record(pace.resolutionFor(wanted), msAt(pace.resolutionFor(wanted), update));
  return pace.resolutionFor(wanted);
}

test('a slow GPU gets a coarser preview, and a quick one the resolution asked for', () => {
  expect(settled((resolution) => 28 * (resolution / 200) ** 2, 512)).toBe(200);
  expect(settled((resolution) => 5 * (resolution / 512) ** 2, 1024)).toBe(1024);
});

test('a slow update now and then changes nothing', () => {
  expect(settled((_, update) => (update % 10 === 0 ? 900 : 25), 512)).toBe(512);
});
