import { clamp } from '../../geometry/maths/clamp.ts';
import { REFIT_RECIPE, type Rate, type Recipe } from '../fit/recipe.ts';

/** The first stride of a splat's centre: in viewing distances, and in its own size. A coarse level's splats must go far. */
const [STRIDE, STRIDE_IN_SIZES] = [2e-5, 0.03];

/** How a level that keeps this share of the splats is refitted. Merging leaves a fine level nearly right, so it takes shorter steps. */
export function recipeFor(share: number): Recipe {
  const pace = clamp(Math.sqrt(0.1 / share), 0.4, 1);
  const rates = Object.entries({ ...REFIT_RECIPE.rates, position: [STRIDE, STRIDE / 30] as Rate }).map(
    ([name, [first, last]]) => [name, [pace * first, pace * last]],
  );
  // Merging has spread the splats well, and one that no view sees may lie in a room that a visitor enters.
  const densify = { ...REFIT_RECIPE.densify, from: Infinity };
  return {
    ...REFIT_RECIPE,
    rates: Object.fromEntries(rates) as Recipe['rates'],
    sizeRate: STRIDE_IN_SIZES / STRIDE,
    densify,
  };
}
