import { expect, test } from 'vitest';
import { fitSettings, QUALITIES, type FitSettings } from '../../geometry/captures/fit-settings.ts';
import { planOf, workBefore } from './plan.ts';

const planFor = (given: Partial<FitSettings>, photos = 100, room = Infinity) =>
  planOf(fitSettings(given, photos), photos, { width: 4000, height: 3000 }, room);

test('each quality is several times the work of the one before, and Standard is the default', () => {
  const [draft, standard, best] = QUALITIES.map((quality) => workBefore(planFor({ quality }), Infinity));
  expect(standard).toBeGreaterThan(3 * draft);
  expect(best).toBeGreaterThan(3 * standard);
  expect(planFor({})).toEqual(planFor({ quality: 'standard' }));
  expect(() => fitSettings({ quality: 'ultra' as 'best' })).toThrow('quality must be draft, standard or best');
});

test('four times the photos get twice the steps and splats, unless those are given or the GPU has no room', () => {
  const [few, many] = [planFor({}), planFor({}, 400)];
  expect([many.steps / few.steps, many.budget / few.budget]).toEqual([2, expect.closeTo(2)]);
  expect(planFor({ steps: 50, budget: 700 }, 400)).toMatchObject({ steps: 50, budget: 700 });
  expect(planFor({}, 400, 5000).budget).toBe(5000);
});

test('the first half of the steps, on reduced photos, is less than half of the work', () => {
  const plan = planFor({});
  expect(workBefore(plan, 0)).toBe(0);
  expect(workBefore(plan, plan.steps / 2) / workBefore(plan, plan.steps)).toBeLessThan(0.4);
});
