import * as masks from '../../geometry/splats/mask.ts';
import type { Engine } from '../../runtime/engine.ts';
import { presentIn } from '../../runtime/splats/present-splats.ts';
import { assetsOfNode } from '../../scene/splat-nodes.ts';
import type { Workbench } from '../workbench.ts';
import { reclaimable } from './separated.ts';
import { inTurn, selectedCount, type Target, type TargetOptions } from './targets.ts';

export interface SplatCounts {
  /** Those that are drawn, the locked among them. */
  readonly splats: number;
  readonly selected: number;
  /** Those that Restore brings back: cropped ones too, but none that another object has. */
  readonly deleted: number;
  readonly hidden: number;
  readonly locked: number;
}

export async function countTargets(
  workbench: Workbench,
  targets: readonly Target[],
  engine: Engine,
): Promise<SplatCounts> {
  const sum = (counts: readonly number[]): number => counts.reduce((all, count) => all + count, 0);
  const { assets } = workbench.session.getState();
  const inFiles = sum(targets.flatMap(({ node }) => assetsOfNode(node)).map((asset) => assets[asset].splats));
  const present = await Promise.all(targets.map(({ model }) => presentIn(engine, model)));
  const splats = sum(present.map((mask) => masks.size(mask)));
  const [hidden, locked, separated] = (['hidden', 'locked', 'separated'] as const).map((flag) =>
    sum(targets.map(({ edits }) => masks.size(edits[flag]))),
  );
  const elsewhere = separated - sum((await reclaimable(workbench, targets)).map((mask) => masks.size(mask)));
  const deleted = Math.max(0, inFiles - splats - hidden - elsewhere);
  return { splats, selected: selectedCount(targets), deleted, hidden, locked };
}

export const splatCounts = (workbench: Workbench, options: TargetOptions = {}): Promise<SplatCounts> =>
  inTurn(workbench, options, (targets, engine) => countTargets(workbench, targets, engine));
