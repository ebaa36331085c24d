/** The ways to select splats. Each gives how many are selected afterwards. */
import { z } from 'zod';
import { histogramOf } from '../../engine/select/histogram.ts';
import { prepareHits, type SplatTest } from '../../engine/select/hits.ts';
import { nearSelection } from '../../engine/select/neighbours.ts';
import { readMarked } from '../../engine/select/pages.ts';
import { sampleSplats } from '../../engine/select/sample.ts';
import { windowOf, type Camera } from '../../geometry/cameras/camera.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { joinSelection, SELECT_MODES, type SelectMode } from '../../geometry/splats/select-mode.ts';
import {
  medianOf,
  SPLAT_PROPERTIES,
  type SplatHistogram,
  type SplatProperty,
} from '../../geometry/splats/splat-properties.ts';
import type { Engine } from '../../runtime/engine.ts';
import { cameraOf } from '../../runtime/pictures/render.ts';
import { loadWhole, loadWholeIfFits } from '../../runtime/streaming/whole.ts';
import { checked } from '../../scene/parse.ts';
import { magnitude } from '../../scene/schema/values.ts';
import type { Workbench } from '../workbench.ts';
import { readBothKinds, withEditTargets } from './edit-targets.ts';
import { regionSchema, testOf, type SplatRegion } from './region.ts';
import { BOUNDED_SHAPES, streamedHits } from './streamed-hits.ts';
import {
  commit,
  inOrder,
  inTurn,
  nodesInScope,
  selectable,
  selectedCount,
  withTargets,
  type EditTarget,
  type Target,
  type TargetOptions,
} from './targets.ts';
import { weighView, type SceneWeights } from './weights.ts';

export interface SelectOptions extends TargetOptions {
  /** By default `replace`. */
  readonly mode?: SelectMode;
  /** Only splats that the camera sees, and none that lie behind others. */
  readonly surface?: boolean;
  /** Whose pixels are meant. By default the viewport's. */
  readonly camera?: Camera;
}

/** Grow reaches this many times the size of a typical selected splat. */
const GROWTH_IN_SIZES = 3;
const COLOR_SAMPLES = 64;

export const viewportCamera = (workbench: Workbench, engine: Engine): Camera =>
  engine.frames.last?.camera ?? cameraOf(workbench.runtime, { camera: 'viewport' });

/** For each target, the unlocked splats that meet the test. It releases `weights`. */
export async function findHits(
  { gpu }: Engine,
  targets: readonly Target[],
  test: SplatTest,
  weights?: SceneWeights,
): Promise<masks.Mask[]> {
  try {
    const mark = await prepareHits(gpu);
    const found = await gpu.submit('select splats', (recorder) =>
      Promise.all(
        targets.map((target) =>
          readMarked(recorder, target.count, (hits) => mark(recorder, target, test, hits, weights?.of(target.node.id))),
        ),
      ),
    );
    return found.map((hits, index) => masks.without(hits, targets[index].edits.locked));
  } finally {
    weights?.release();
  }
}

async function inRegion(
  workbench: Workbench,
  engine: Engine,
  targets: readonly Target[],
  given: SplatRegion,
  { surface, camera = viewportCamera(workbench, engine) }: SelectOptions,
): Promise<masks.Mask[]> {
  const region = checked(regionSchema, given, 'Cannot select splats');
  const [x, y] = region.shape === 'pixel' ? region.at.map(Math.floor) : [];
  const seenBy = region.shape === 'pixel' ? windowOf(camera, { x, y, width: 1, height: 1 }) : surface && camera;
  return findHits(engine, targets, testOf(region, camera), seenBy ? await weighView(engine, seenBy) : undefined);
}

function become(
  workbench: Workbench,
  label: string,
  targets: readonly EditTarget[],
  selections: readonly (masks.Mask | undefined)[],
): number {
  commit(
    workbench,
    label,
    targets.map((target, index) => ({ target, selection: selections[index] })),
  );
  return selections.reduce((sum, selection) => sum + masks.size(selection), 0);
}

export function selectSplats(workbench: Workbench, given: SplatRegion, options: SelectOptions = {}): Promise<number> {
  return inOrder(workbench, async () => {
    const { runtime, jobs } = workbench;
    const mode = checked(z.enum(SELECT_MODES), options.mode ?? 'replace', 'Cannot select splats: mode');
    const region = checked(regionSchema, given, 'Cannot select splats');
    const nodes = nodesInScope(workbench, options);
    if (BOUNDED_SHAPES.includes(region.shape) && !options.surface) await loadWholeIfFits(runtime, nodes);
    else await loadWhole(runtime, nodes, 'this way of selecting');
    return readBothKinds(workbench, options, async (whole, streamed, engine) => {
      const { camera = viewportCamera(workbench, engine) } = options;
      const hits = await inRegion(workbench, engine, whole, region, options);
      for (const target of streamed) {
        const label = `Selecting in ${target.node.name}`;
        hits.push(await jobs.run(label, (context) => streamedHits(engine, target, testOf(region, camera), context)));
      }
      const targets = [...whole, ...streamed];
      return become(
        workbench,
        'Select splats',
        targets,
        targets.map(({ selection }, index) => joinSelection(selection, hits[index], mode)),
      );
    });
  });
}

export const deselectSplats = (workbench: Workbench, options: TargetOptions = {}): Promise<number> =>
  withEditTargets(workbench, options, (targets) => become(workbench, 'Deselect splats', targets, []));

export function invertSplatSelection(workbench: Workbench, options: TargetOptions = {}): Promise<number> {
  return withTargets(workbench, options, async (targets, engine) => {
    const all = await Promise.all(targets.map((target) => selectable(engine, target)));
    return become(
      workbench,
      'Invert the selection',
      targets,
      targets.map(({ selection }, index) => masks.without(all[index], selection)),
    );
  });
}

/** Adds the splats within `radius` of a selected one. By default that follows the size of those selected. */
export function growSplatSelection(
  workbench: Workbench,
  { radius, ...options }: TargetOptions & { readonly radius?: number } = {},
): Promise<number> {
  return withTargets(workbench, options, async (targets, { gpu }) => {
    checked(magnitude.min(1e-9).optional(), radius, 'Cannot grow the selection: radius');
    if (selectedCount(targets) === 0) return 0;
    const sizes = await histogramOf(gpu, targets, 'size');
    const reach = radius ?? GROWTH_IN_SIZES * medianOf(sizes, sizes.selected);
    const near = await workbench.jobs.run('Growing the selection', (context) =>
      nearSelection(gpu, targets, reach, context),
    );
    return become(
      workbench,
      'Grow the selection',
      targets,
      targets.map(({ edits }, index) => masks.without(near[index], edits.locked)),
    );
  });
}

export function splatHistogram(
  workbench: Workbench,
  property: SplatProperty,
  options: TargetOptions = {},
): Promise<SplatHistogram> {
  return inTurn(workbench, options, (targets, { gpu }) =>
    histogramOf(gpu, targets, checked(z.enum(SPLAT_PROPERTIES), property, 'Cannot count splats: property')),
  );
}

/** The middle colour of the splats that show at a pixel. */
export function splatColorAt(
  workbench: Workbench,
  at: readonly [number, number],
  options: SelectOptions = {},
): Promise<Vec3 | undefined> {
  return withTargets(workbench, options, async (targets, engine) => {
    const hits = await inRegion(workbench, engine, targets, { shape: 'pixel', at }, options);
    const samples = await Promise.all(
      targets.map((target, index) => sampleSplats(engine.gpu, target, masks.indices(hits[index], COLOR_SAMPLES))),
    );
    const colors = samples.flat().map(({ color }) => color);
    const middle = (channel: number): number =>
      Float64Array.from(colors, (color) => color[channel]).sort()[colors.length >> 1];
    return colors.length > 0 ? [middle(0), middle(1), middle(2)] : undefined;
  });
}
