import { longestSide } from '../../geometry/maths/bounds.ts';
import type { SceneNode } from '../../scene/document.ts';
import type { Workbench } from '../workbench.ts';
import { remeshSettingsOf } from './remesh.ts';

/** Of a result that was made for a print of some size: how many millimetres a unit of its file is. */
export function sizedUnit(workbench: Workbench, node: SceneNode): number | undefined {
  const recorded = node.recipe?.parameters.millimetresPerUnit;
  if (typeof recorded === 'number' && recorded > 0) return recorded;
  const [size, info] = [remeshSettingsOf(node)?.size, workbench.session.getState().assets[node.asset]];
  return size && info ? size / longestSide(info.bounds) : undefined;
}
