/** Finding the splats that a capture is better without: those on their own, and those that add next to nothing to any view. */
import { z } from 'zod';
import { histogramOf } from '../../engine/select/histogram.ts';
import { allStopped } from '../../engine/gpu/all-stopped.ts';
import { prepareApply } from '../../engine/select/apply.ts';
import { compileContribution } from '../../engine/select/contribution.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { compileSearch, isolated } from '../../engine/select/neighbours.ts';
import { compileSample } from '../../engine/select/sample.ts';
import { resized } from '../../geometry/cameras/camera.ts';
import { surveyCameras } from '../../geometry/cameras/survey-cameras.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { medianOf } from '../../geometry/splats/splat-properties.ts';
import type { Engine } from '../../runtime/engine.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { boundsOf, presentIn } from '../../runtime/splats/present-splats.ts';
import { checked } from '../../scene/parse.ts';
import { share } from '../../scene/schema/values.ts';
import type { Workbench } from '../workbench.ts';
import { findHits, viewportCamera } from './select.ts';
import { splatStore } from './store.ts';
import { checkUnchanged, commit, withTargets, type Target, type TargetOptions } from './targets.ts';
import { weighScene } from './weights.ts';

const settingsSchema = z.object({
  /** From 0, which takes only the plainest cases, to 1. */
  strength: share.default(0.5),
  /** Whether to look for splats with few neighbours. */
  isolated: z.boolean().default(true),
  /** Whether to look for splats that add next to nothing to any view. */
  faint: z.boolean().default(true),
});

export type FloaterSettings = z.output<typeof settingsSchema>;
export type FloaterOptions = Partial<FloaterSettings> & TargetOptions;

export interface FloaterReport {
  /** A splat may be both isolated and faint. */
  readonly floaters: number;
  readonly isolated: number;
  readonly faint: number;
}

/** Neighbours are looked for within this many times the size of a typical splat. */
const RADIUS_IN_SIZES = 8;
/** A software GPU takes seconds for each view of a real scene. */
const SURVEY = { hardware: { views: 48, sidePx: 1024 }, software: { views: 12, sidePx: 192 } };

const total = (found: readonly masks.Mask[]): number => found.reduce((sum, mask) => sum + masks.size(mask), 0);

async function findIsolated(
  { gpu }: Engine,
  targets: readonly Target[],
  { strength }: FloaterSettings,
  context: JobContext,
): Promise<masks.Mask[]> {
  const [sizes] = await Promise.all([histogramOf(gpu, targets, 'size'), compileSearch(gpu)]);
  const reach = { radius: RADIUS_IN_SIZES * medianOf(sizes, sizes.counts), neighbours: Math.round(16 ** strength) };
  const found = await isolated(gpu, targets, { ...reach, ...context });
  return found.map((mask, index) => masks.without(mask, targets[index].edits.locked));
}

async function findFaint(
  workbench: Workbench,
  engine: Engine,
  targets: readonly Target[],
  { strength }: FloaterSettings,
  context: JobContext,
): Promise<masks.Mask[]> {
  const { gpu } = engine;
  const [boxes] = await Promise.all([
    Promise.all(targets.map(async (target) => boundsOf(engine, target, await presentIn(engine, target.model)))),
    compileSample(gpu),
    compileContribution(gpu),
  ]);
  // The shaders that delete the floaters compile while the views are drawn, and report any failure when they are used.
  prepareApply(gpu).catch(() => undefined);
  const survey = SURVEY[gpu.adapter.software ? 'software' : 'hardware'];
  const own = viewportCamera(workbench, engine);
  const cameras = [
    resized(own, survey.sidePx, Math.ceil(survey.sidePx * Math.min(2, own.height / own.width))),
    ...surveyCameras(boxes.reduce(bounds.union), survey),
  ];
  const weights = await weighScene(engine, cameras, context);
  return findHits(engine, targets, { kind: 'faint', below: 0.01 * 4 ** strength }, weights);
}

function find(
  workbench: Workbench,
  engine: Engine,
  targets: readonly Target[],
  options: FloaterOptions,
): Promise<[masks.Mask[], FloaterReport]> {
  const settings = checked(settingsSchema, options, 'Cannot look for floaters');
  return workbench.jobs.run('Finding floaters', async (context) => {
    const [searching, weighing] = splitJob(context, [Number(settings.isolated), 2 * Number(settings.faint)]);
    const none = Promise.resolve(targets.map(({ count }) => masks.empty(count)));
    // Weighing takes longest, so its shaders are asked for first.
    const faintest = settings.faint ? findFaint(workbench, engine, targets, settings, weighing) : none;
    const [lonely, faint] = await allStopped([
      settings.isolated ? findIsolated(engine, targets, settings, searching) : none,
      faintest,
    ]);
    const floaters = lonely.map((mask, index) => masks.union(mask, faint[index]));
    return [floaters, { floaters: total(floaters), isolated: total(lonely), faint: total(faint) }];
  });
}

/** Marks floaters in the viewport, and changes nothing. */
export function previewFloaters(workbench: Workbench, options: FloaterOptions = {}): Promise<FloaterReport> {
  return withTargets(workbench, options, async (targets, engine) => {
    const [found, report] = await find(workbench, engine, targets, options);
    checkUnchanged(workbench, 'Find floaters', targets);
    splatStore(workbench).setState({ floaters: new Map(targets.map(({ node }, index) => [node.id, found[index]])) });
    return report;
  });
}

export function endFloaterPreview(workbench: Workbench): Promise<void> {
  splatStore(workbench).setState({ floaters: undefined });
  return Promise.resolve();
}

/** Deletes those of the preview, or else looks for them first. Gives how many it deleted. */
export function removeFloaters(workbench: Workbench, options: FloaterOptions = {}): Promise<number> {
  return withTargets(workbench, options, async (targets, engine) => {
    const { floaters } = splatStore(workbench).getState();
    const found = floaters
      ? targets.map(({ node, count }) => floaters.get(node.id) ?? masks.empty(count))
      : (await find(workbench, engine, targets, options))[0];
    const outcomes = targets.map((target, index) => ({
      target,
      edits: masks.size(found[index]) > 0 ? { deleted: masks.union(found[index], target.edits.deleted) } : undefined,
      selection: target.selection && masks.without(target.selection, found[index]),
    }));
    commit(workbench, 'Remove floaters', outcomes);
    await endFloaterPreview(workbench);
    return total(found);
  });
}
