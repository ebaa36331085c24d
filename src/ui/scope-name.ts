import type { PartId } from '../geometry/models/parts.ts';
import type { SceneNode } from '../scene/document.ts';
import { targetOf } from '../workbench/parts/target.ts';
import { workbench } from './page-workbench.ts';

/** Such as "engine.glb", "Piston in engine.glb" or "3 parts in engine.glb". */
export const nameOfScope = (node: SceneNode, parts?: readonly PartId[]): string =>
  parts && workbench.runtime.models.loaded(node.asset)
    ? `${targetOf(workbench, { node: node.id, parts }).name} in ${node.name}`
    : node.name;
