import * as bounds from '../../geometry/maths/bounds.ts';
import type { Model } from '../../geometry/models/model.ts';
import { NO_PART, outermostParts, partName, type PartId } from '../../geometry/models/parts.ts';
import { partsOf, type NodeParts } from '../../runtime/node-parts.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { SomeParts } from '../session.ts';
import type { Workbench } from '../workbench.ts';

/** Some parts of one object, as the actions on parts take them. */
export interface PartTarget {
  readonly node: SceneNode;
  readonly tree: NodeParts;
  /** In rising order, and none below another. */
  readonly ids: readonly PartId[];
  /** For the label of an undo step. */
  readonly name: string;
}

export function partTree(workbench: Workbench, id: NodeId): NodeParts {
  const node = nodeById(workbench.scene, id);
  const tree = partsOf(workbench.runtime, node);
  if (!tree) throw new Error(`${node.name}: it is not loaded, so its parts are not known.`);
  return tree;
}

/** Refuses an id that is no part of the object. */
export function targetOf(workbench: Workbench, { node, parts }: SomeParts): PartTarget {
  if (!Array.isArray(parts)) throw new TypeError('The parts must be a list of their ids.');
  const tree = partTree(workbench, node);
  const ids = outermostParts(tree.model.parts, parts);
  const name = ids.length === 1 ? partName(tree.model.parts, ids[0]) : `${ids.length} parts`;
  return { node: nodeById(workbench.scene, node), tree, ids, name };
}

/** The parts around one, from the innermost. */
export function ancestorsOf({ parts }: Model, id: PartId): PartId[] {
  const ancestors: PartId[] = [];
  for (let above = parts[id].parent; above !== NO_PART; above = parts[above].parent) ancestors.push(above);
  return ancestors;
}

/** In world space. */
export const boundsOfTarget = ({ node, tree, ids }: PartTarget): bounds.Bounds =>
  bounds.transform(tree.boundsOf(ids), worldFromModel(node));
