import type { SceneNode } from '../../scene/document.ts';
import { MILLIMETRES_PER_UNIT } from '../files/export-node.ts';
import { canPrintAt, sensiblePrintScale } from '../files/print-size.ts';
import type { Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';

export interface PrintOptions extends Scope {
  /** How long one unit of the scene is when printed. By default, as the page shows it before a size is typed. */
  readonly millimetresPerUnit?: number;
  readonly signal?: AbortSignal;
}

export function printScaleOf(workbench: Workbench, node: SceneNode, { millimetresPerUnit }: PrintOptions): number {
  if (millimetresPerUnit === undefined) return sensiblePrintScale(workbench, [node]);
  if (canPrintAt(millimetresPerUnit)) return millimetresPerUnit;
  const { min, max } = MILLIMETRES_PER_UNIT;
  throw new RangeError(`millimetresPerUnit must be a number from ${min} to ${max}, not ${millimetresPerUnit}`);
}
