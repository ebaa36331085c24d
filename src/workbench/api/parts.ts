import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { arrangedBoxes, boxAt, partTriangles } from '../../geometry/models/part-sizes.ts';
import { NO_PART, partName, type PartId } from '../../geometry/models/parts.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { MoveOptions } from '../editing/move-items.ts';
import { colorParts } from '../parts/color-parts.ts';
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
  /** Its own triangles and those of the parts below it. */
  readonly triangles: number;
  /** The box around it and the parts below it, in world space. */
  readonly bounds: bounds.Bounds;
  /** This, `deleted` and `material` include what it inherits from the parts above it. */
  readonly visible: boolean;
  readonly deleted: boolean;
  readonly material?: MaterialOverride;
}

/** The parts of an object. What is done to a part is also done to the parts below it. See docs/reference/parts.md. */
export interface PartsApi {
  /** Lists an object's whole tree of parts, depth first. A part's id is its place in this list. */
  parts(id: NodeId): PartSummary[];
  /** Selects parts of one object. */
  selectParts(id: NodeId, parts: readonly PartId[]): void;
  /** Returns the selected parts, if there are any. */
  selectedParts(): SomeParts | undefined;
  /** Brings parts into view. */
  frameParts(id: NodeId, parts: readonly PartId[]): void;
  /** Shows or hides parts. */
  setPartsVisible(id: NodeId, parts: readonly PartId[], visible: boolean): void;
  /** Hides all other parts and objects. */
  isolateParts(id: NodeId, parts: readonly PartId[]): void;
  /** Moves, turns and scales parts as one, in world space, by default about the middle of their box. */
  moveParts(id: NodeId, parts: readonly PartId[], motion: MoveOptions): void;
  /** Sets factors over the materials of parts, as `setMaterial` does for objects. */
  setPartMaterial(
    id: NodeId,
    parts: readonly PartId[],
    factors: MaterialOverride,
    options?: { replace?: boolean },
  ): void;
  /** Gives each part of an object a colour of its own. Copies of one part get the same. */
  colorParts(id: NodeId): void;
  /** Deletes parts. `resetParts` brings them back. */
  deleteParts(id: NodeId, parts: readonly PartId[]): void;
  /** Takes back every edit of these parts, or without a list, of all the object's parts. */
  resetParts(id: NodeId, parts?: readonly PartId[]): void;
  /** Moves the parts apart, by an amount from 0 to 10. At 1, the outermost are twice as far from the middle. */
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
  colorParts: (node) => colorParts(workbench, node),
  deleteParts: (node, parts) => deleteParts(workbench, { node, parts }),
  resetParts: (node, parts) => resetParts(workbench, node, parts),
  setExplode: (node, amount) => setExplode(workbench, node, amount),
});
