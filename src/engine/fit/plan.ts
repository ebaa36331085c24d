/** What a fit's settings come to for one capture, and how much work that is. */
import { effortFor, QUALITY_LEVELS, type FitSettings } from '../../geometry/captures/fit-settings.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { FIT_RECIPE, reductionAt, type Recipe } from './recipe.ts';

export interface Plan {
  readonly recipe: Recipe;
  readonly steps: number;
  /** The most splats. */
  readonly budget: number;
  /** Of the largest photo, as it is fitted. */
  readonly size: Size;
  readonly surface?: boolean;
}

/** The bounds of a budget that follows the photos. */
const [FEWEST_SPLATS, MOST_SPLATS] = [2000, 8_000_000];
/** A step's time on an H100, in milliseconds: its fixed part, and what a million pixels and a million splats add. */
const [STEP_MS, MEGAPIXEL_MS, MEGASPLAT_MS] = [0.5, 0.9, 1.2];
const SURFACE_SLOWDOWN = 1.6;
const SAMPLED_STEPS = 50;

/** `largest` is the size of the largest photo's file, and `room` how many splats the GPU can train. */
export function planOf(settings: FitSettings, photos: number, largest: Size, room: number, recipe = FIT_RECIPE): Plan {
  const { quality = 'standard', steps, maxSide, surface } = settings;
  const zoom = Math.min(1, maxSide / Math.max(largest.width, largest.height));
  const size = { width: zoom * largest.width, height: zoom * largest.height };
  const wanted = QUALITY_LEVELS[quality].splatsPerPixel * size.width * size.height * effortFor(photos);
  const budget = Math.min(room, settings.budget ?? clamp(Math.ceil(wanted), FEWEST_SPLATS, MOST_SPLATS));
  return { recipe, steps, budget, size, surface };
}

/** The work of the steps before `step`, in about the seconds that an H100 takes. Early steps have fewer pixels and splats. */
export function workBefore({ recipe, steps, budget, size, surface }: Plan, step: number): number {
  let ms = 0;
  for (let part = 0; part < SAMPLED_STEPS; part++) {
    const progress = (part + 0.5) / SAMPLED_STEPS;
    const pixels = (size.width * size.height) / reductionAt(recipe, progress, size) ** 2;
    const { denseShare } = recipe.seeds;
    const splats = budget * Math.min(1, denseShare + ((1 - denseShare) * progress) / recipe.densify.full);
    const slowdown = surface && progress >= recipe.surface.from ? SURFACE_SLOWDOWN : 1;
    const done = clamp(step - (part * steps) / SAMPLED_STEPS, 0, steps / SAMPLED_STEPS);
    ms += done * slowdown * (STEP_MS + (MEGAPIXEL_MS * pixels + MEGASPLAT_MS * splats) / 1e6);
  }
  return ms / 1000;
}
