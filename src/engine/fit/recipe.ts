import type { SeedRecipe } from '../../geometry/captures/seed-splats.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';

/** A learning rate at the first step and at the last. Between them it falls geometrically. */
export type Rate = readonly [first: number, last: number];

/** How splats are trained. Schedules are in shares of the run, so any number of steps gives a finished result. */
export interface Recipe {
  /** That of position is in viewing distances. */
  readonly rates: Readonly<Record<'position' | 'opacity' | 'scale' | 'rotation' | 'dc' | 'sh', Rate>>;
  /** The rates are for runs of at least this many steps. A shorter one takes longer strides. */
  readonly fullRun: number;
  readonly ssimShare: number;
  /** What a fully opaque splat adds to the loss of a view that sees it, in pixels of full error. */
  readonly opacityPenalty: number;
  /** One more degree of harmonics is used after each such share. With 0, all are from the start. */
  readonly shShare: number;
  readonly densify: {
    /** Splats are pruned and split this many times, evenly from `from` to `until`, while the budget opens up to `full`. */
    readonly times: number;
    readonly from: number;
    readonly full: number;
    readonly until: number;
    /** Fainter splats are pruned. */
    readonly minOpacity: number;
    /** So is this share of the others each time: those whose removal changes the pictures least. */
    readonly prunedShare: number;
    /** A splat is split only if the pixels pull at its centre harder than this, in mean loss per half a photo. */
    readonly minPull: number;
  };
  /** Photos are quartered in size until the first share of the run, and halved until the second. */
  readonly coarse: readonly [quartered: number, halved: number];
  /** The first rates of a photo's look, which fall by the factor `fall` over the run. */
  readonly look: Readonly<
    Record<'from' | 'exposure' | 'gain' | 'mixing' | 'vignette' | 'commonVignette' | 'fall', number>
  >;
  /** The rates are about how far a step moves the picture. Aligning finds the pose of a held-out photo. */
  readonly pose: {
    readonly from: number;
    readonly ratePx: Rate;
    readonly aligningRounds: number;
  };
  /** The weights of the losses that make a surface, of which consistency begins at `from`. */
  readonly surface: { readonly from: number; readonly consistency: number; readonly flatness: number };
  readonly seeds: SeedRecipe;
  /** Training aims this much above white where a photo is burnt out. */
  readonly headroom: number;
  /** A splat also moves as if the viewing distance were longer by this many times its own size. */
  readonly sizeRate: number;
  /** The share of its higher harmonics that a splat loses at each update, so that it keeps only those that many views need. */
  readonly shDecay: number;
}

export const FIT_RECIPE: Recipe = {
  rates: {
    position: [2.5e-4, 3e-6],
    opacity: [0.03, 0.015],
    scale: [0.012, 0.003],
    rotation: [0.003, 0.001],
    dc: [0.005, 0.0015],
    sh: [5e-4, 1.5e-4],
  },
  fullRun: 7000,
  sizeRate: 30,
  shDecay: 0.0015,
  ssimShare: 0.35,
  headroom: 0.05,
  opacityPenalty: 0.06,
  shShare: 0.08,
  densify: {
    times: 45,
    from: 0.05,
    full: 0.45,
    until: 0.78,
    minOpacity: 0.01,
    prunedShare: 0.015,
    minPull: 3e-4,
  },
  coarse: [0.1, 0.35],
  look: { from: 0.02, exposure: 0.02, gain: 0.004, mixing: 0.0015, vignette: 0.004, commonVignette: 0.0005, fall: 0.1 },
  pose: { from: 0.15, ratePx: [0.1, 0.005], aligningRounds: 14 },
  surface: { from: 0.3, consistency: 0.05, flatness: 0.02 },
  seeds: { denseShare: 0.4, skyPoints: 3000, skyOpacity: 0.5, largest: 0.05, backdrop: 2000, opacity: 0.3, fill: 0.7 },
};

/** The penalties of `FIT_RECIPE` are for at least this many photos. */
const AMPLE_PHOTOS = 80;

/** Few photos are little evidence, and are soon learnt by heart, so the penalties then count for more. */
export function recipeFor(photos: number, recipe = FIT_RECIPE): Recipe {
  const caution = clamp(AMPLE_PHOTOS / photos, 1, 4);
  return { ...recipe, shDecay: caution * recipe.shDecay, opacityPenalty: Math.sqrt(caution) * recipe.opacityPenalty };
}

/** For splats that are already near their places, and must grow over the gaps that the others left. */
export const REFIT_RECIPE: Recipe = {
  ...FIT_RECIPE,
  rates: {
    position: [1e-4, 3e-6],
    opacity: [0.05, 0.01],
    scale: [0.02, 0.002],
    rotation: [0.005, 0.001],
    dc: [0.01, 0.001],
    sh: [0.001, 2e-4],
  },
  fullRun: 100,
  sizeRate: 0,
  shDecay: 0,
  ssimShare: 0.2,
  headroom: 0,
  opacityPenalty: 0,
  shShare: 0,
  densify: { ...FIT_RECIPE.densify, times: 6, from: 0.15, full: 0.15, until: 0.6, prunedShare: 0, minPull: 0 },
};

/** For one block of a site, whose coarse splats are in their places and need only be split. */
export const BLOCK_RECIPE: Recipe = {
  ...FIT_RECIPE,
  rates: { ...FIT_RECIPE.rates, position: [FIT_RECIPE.rates.position[0] / 4, FIT_RECIPE.rates.position[1]] },
  fullRun: 100,
  shShare: 0,
  coarse: [0, 0],
  densify: { ...FIT_RECIPE.densify, times: 24, from: 0.03, full: 0.35, until: 0.55 },
};

export const rateAlong = ([first, last]: Rate, progress: number): number => first * (last / first) ** progress;

const MAX_HASTE = 6;

export function rateAt({ rates, fullRun }: Recipe, name: keyof Recipe['rates'], step: number, steps: number): number {
  return Math.max(1, Math.min(MAX_HASTE, Math.sqrt(fullRun / steps))) * rateAlong(rates[name], step / steps);
}

/** The rates of looks and poses are for this many passes over the photos. */
const USUAL_PASSES = 60;

export const photoHaste = (passes: number): number => clamp(Math.sqrt(USUAL_PASSES / passes), 0.5, 3);

export const shDegreeAt = ({ shShare }: Recipe, progress: number): ShDegree =>
  (shShare > 0 ? Math.min(3, Math.floor(progress / shShare)) : 3) as ShDegree;

/** A photo is not reduced to fewer pixels a side than this. */
const COARSEST_SIDE_PX = 140;

/** By how much a photo is reduced, as the run goes from coarse to fine. */
export function reductionAt({ coarse }: Recipe, progress: number, { width, height }: Size): number {
  const halvings = coarse.filter((until) => progress < until).length;
  return 2 ** Math.max(0, Math.min(halvings, Math.floor(Math.log2(Math.min(width, height) / COARSEST_SIDE_PX))));
}

/** Densifying needs a few views' pulls to go by, however short the run. */
const MIN_INTERVAL = 20;

/** If splats are densified after this many steps: the share of the budget, beyond the first splats, that is open by then. */
export function budgetShareAfter({ densify }: Recipe, step: number, steps: number): number | undefined {
  const interval = Math.max(MIN_INTERVAL, Math.round((steps * (densify.until - densify.from)) / densify.times));
  const progress = step / steps;
  if (step % interval !== 0 || progress < densify.from || progress > densify.until) return undefined;
  const reached = (progress - densify.from + interval / steps) / (densify.full - densify.from + interval / steps);
  return Math.min(1, reached);
}
