import { expect, test } from 'vitest';
import { PIXELS, probeAt, probeFacts } from './probe.ts';
import { frequencyAt, panned, zoomed } from './zoom.ts';

const readOut = (fx, fy, value, scale = PIXELS) =>
  probeFacts(probeAt({ fx, fy }, { width: 20, height: 10 }), scale, { value }).map(([, text]) => text);

test('the read-out names the bin under the pointer, in the units of its source', () => {
  expect(readOut(0.21, -0.21, [0, -0.1])).toEqual(['0.283 cycles/px', '3.54 px', '45.0°', '−20.0 dB', '−90°']);
  expect(readOut(-0.21, 0.21, [0, 0.1])).toEqual(['0.283 cycles/px', '3.54 px', '45.0°', '−20.0 dB', '90°']);
  expect(readOut(-0.5, 0, [1, 0], { unit: 'mm', spacing: 4 }).slice(0, 3)).toEqual(['0.125 cycles/mm', '8 mm', '0.0°']);
});

test('what has no value shows a dash', () => {
  expect(readOut(0, 0, [1, 0])).toEqual(['0 cycles/px', '–', '–', '0.0 dB', '0°']);
  expect(readOut(0, 0.4, [0, 0])).toEqual(['0.4 cycles/px', '2.5 px', '90.0°', '–', '–']);
});

test('zooming keeps the point under the pointer, and the view never leaves the spectrum', () => {
  const whole = { fx: 0, fy: 0, factor: 1 };
  const near = zoomed(whole, 4, [0.75, 0.25]);
  expect(frequencyAt(near, [0.75, 0.25])).toEqual({ fx: 0.25, fy: -0.25 });
  expect(frequencyAt(panned(near, [-9, 9]), [1, 0])).toEqual({ fx: 0.5, fy: -0.5 });
  expect(frequencyAt(zoomed(near, 0.01, [0, 0]), [1, 1])).toEqual({ fx: 0.5, fy: 0.5 });
});
