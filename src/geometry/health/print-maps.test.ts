import { expect, test } from 'vitest';
import { sequence } from '../maths/arrays.ts';
import { MAP_COLORS, mapOverhangs, overhangColor } from './print-maps.ts';

/** Of area one half, a unit above the bed, and facing down at this many degrees from upright. */
function leaning(degrees: number, height = 1): number[] {
  const radians = (degrees * Math.PI) / 180;
  return [0, height, 0, 1, height, 0, 0, height + Math.cos(radians), Math.sin(radians)];
}

test('overhangs are measured from upright, and neither the bed nor a chamfer of just the limit is one', async () => {
  const positions = Float32Array.from([leaning(90, 0), leaning(45), leaning(60), leaning(90), leaning(-80)].flat());
  const { values, area, areaAtRisk, worst } = await mapOverhangs({ positions, indices: sequence(15) }, [0, 1, 0], 45);
  expect([area, areaAtRisk, worst].map((value) => Number(value.toFixed(4)))).toEqual([2.5, 1, 90]);
  expect(values[6]).toBeCloseTo(60, 3);
  const [bed, chamfer, steep, , roof] = [0, 3, 6, 9, 12].map((at) => overhangColor(values[at], 45));
  expect([bed, chamfer, roof]).toEqual([MAP_COLORS.bed, MAP_COLORS.safe, MAP_COLORS.safe]);
  expect(steep).not.toEqual(MAP_COLORS.safe);
});
