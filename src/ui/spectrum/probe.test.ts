import { expect, test } from 'vitest';
import { probeAt, probeFacts } from './probe.ts';

const reading = { width: 20, height: 10, power: [1, 0.1, 0.01, 0.001, 0, 1e-5] };
const readOut = (x, y) => probeFacts(probeAt(x, y, reading), reading).map(([, value]) => value);

test('the read-out names the bin under the pointer, and its mirror image alike', () => {
  expect(readOut(0.71, 0.29)).toEqual(['0.283 cycles/px', '3.54 px', '45.0°', '−30.0 dB']);
  expect(readOut(0.29, 0.71)).toEqual(readOut(0.71, 0.29));
  expect(readOut(0, 0.5)).toEqual(['0.5 cycles/px', '2 px', '0.0°', '−50.0 dB']);
});

test('what has no value shows a dash: at the centre, in a corner, and on an empty ring', () => {
  expect(readOut(0.5, 0.5)).toEqual(['0 cycles/px', '–', '–', '0.0 dB']);
  expect(readOut(0, 0)).toEqual(['0.707 cycles/px', '1.41 px', '135.0°', '–']);
  expect(readOut(0.5, 0.1)).toEqual(['0.4 cycles/px', '2.5 px', '90.0°', '–']);
});
