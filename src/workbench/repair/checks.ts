/** A check of health stays true for as long as its object shows the same triangles. */
import { sameItems } from '../../runtime/watch.ts';
import type { SceneNode } from '../../scene/document.ts';
import { momentIn, type Scope } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';
import type { CheckOutcome } from './check-model.ts';

export interface Check extends CheckOutcome {
  readonly scope: Scope;
  /** From `subjectOf`, when it was made. */
  readonly subject: readonly unknown[];
}

/** All that decides which triangles are checked, besides the asset. */
export function subjectOf(workbench: Workbench, node: SceneNode, scope: Scope): unknown[] {
  const moment = momentIn(workbench, node, scope);
  return [node.parts, scope.parts?.join(), moment?.clip, moment?.seconds];
}

/** Returns the check unless it is out of date, or was of other parts or another pose than `scope` asks for. */
export const ifCurrent = (
  workbench: Workbench,
  node: SceneNode,
  check?: Check,
  scope = check?.scope,
): Check | undefined => (check && sameItems(check.subject, subjectOf(workbench, node, scope!)) ? check : undefined);
