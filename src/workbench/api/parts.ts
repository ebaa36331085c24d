import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { arrangedBoxes, boxAt, partTriangles } from '../../geometry/models/part-sizes.ts';
import { NO_PART, partName, type PartId } from '../../geometry/models/parts.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { MoveOptions } from '../editing/move-items.ts';
import {
  deleteParts,
  isolateParts,
  resetParts,
  setExplode,
  setPartMaterial,
  setPartsVisible,
  startMovingParts,
} from '../parts/edit-parts.ts';
import { frameParts, selectParts } from '../parts/select-parts.ts';
import { partTree } from '../parts/target.ts';
import type { SomeParts } from '../session.ts';
import type { Workbench } from '../workbench.ts';

export interface PartSummary {
  readonly id: PartId;
  readonly name: string;
  /** Absent for a part at the top of the tree. */
  readonly parent?: PartId;
  /** With those of its descendants. */
  readonly triangles: number;
  /** In world space, with its descendants. */
  readonly bounds: bounds.Bounds;
  /** These two and `material` take in what it inherits. */
  readonly visible: boolean;
  readonly deleted: boolean;
  readonly material?: MaterialOverride;
}

/** The parts of one object, described in docs/parts.md. A part's descendants go with it. */
export interface PartsApi {
  /** The whole tree, depth first. A part's id is its place in this list. */
  parts(id: NodeId): PartSummary[];
  selectParts(id: NodeId, parts: readonly PartId[]): void;
  selectedParts(): SomeParts | undefined;
  frameParts(id: NodeId, parts: readonly PartId[]): void;
  setPartsVisible(id: NodeId, parts: readonly PartId[], visible: boolean): void;
  /** Hides all other parts and objects. */
  isolateParts(id: NodeId, parts: readonly PartId[]): void;
  /** Moves, turns and scales parts as one, in world space, by default about the middle of their box. */
  moveParts(id: NodeId, parts: readonly PartId[], motion: MoveOptions): void;
  setPartMaterial(
    id: NodeId,
    parts: readonly PartId[],
    factors: MaterialOverride,
    options?: { replace?: boolean },
  ): void;
  deleteParts(id: NodeId, parts: readonly PartId[]): void;
  /** Takes back every edit of these parts, or without a list of all the object's. */
  resetParts(id: NodeId, parts?: readonly PartId[]): void;
  /** From 0, which is as in the file, up to 10. */
  setExplode(id: NodeId, amount: number): void;
}

function summarizeParts(workbench: Workbench, node: NodeId): PartSummary[] {
  const tree = partTree(workbench, node);
  const { parts } = tree.model;
  const [counts, placing] = [partTriangles(tree.model), worldFromModel(nodeById(workbench.scene, node))];
  const boxes = arrangedBoxes(tree.model, tree.arrangement);
  return parts.map(({ parent }, id) => {
    const { shown, deleted, material } = tree.stateOf(id);
    return {
      id,
      name: partName(parts, id),
      ...(parent !== NO_PART && { parent }),
      triangles: counts[id],
      bounds: bounds.transform(boxAt(boxes, id), placing),
      visible: shown,
      deleted,
      ...(material && { material: structuredClone(material) }),
    };
  });
}

export const partsApi = (workbench: Workbench): PartsApi => ({
  parts: (node) => summarizeParts(workbench, node),
  selectParts: (node, parts) => selectParts(workbench, { node, parts }),
  selectedParts: () => structuredClone(workbench.session.getState().selectedParts),
  frameParts: (node, parts) => frameParts(workbench, { node, parts }),
  setPartsVisible: (node, parts, visible) => setPartsVisible(workbench, { node, parts }, visible),
  isolateParts: (node, parts) => isolateParts(workbench, { node, parts }),
  moveParts: (node, parts, motion) => startMovingParts(workbench, { node, parts })(motion),
  setPartMaterial: (node, parts, factors, options) => setPartMaterial(workbench, { node, parts }, factors, options),
  deleteParts: (node, parts) => deleteParts(workbench, { node, parts }),
  resetParts: (node, parts) => resetParts(workbench, node, parts),
  setExplode: (node, amount) => setExplode(workbench, node, amount),
});
