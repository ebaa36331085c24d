import * as bounds from '../../geometry/maths/bounds.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { partsOf } from '../../runtime/node-parts.ts';
import type { Override } from '../../runtime/overrides.ts';
import type { NodeId } from '../../scene/document.ts';
import { sameJson } from '../../scene/edits.ts';
import { findIn } from '../../scene/items.ts';
import { select } from '../selection.ts';
import type { SomeParts } from '../session.ts';
import { frameBox } from '../view/framing.ts';
import type { Workbench } from '../workbench.ts';
import { boundsOfTarget, targetOf } from './target.ts';

/** Selects parts of one object, in place of any other selection. With none, it selects the object itself. */
export function selectParts(workbench: Workbench, { node, parts }: SomeParts): void {
  const { tree } = targetOf(workbench, { node, parts });
  const present = [...new Set(parts)].filter((id) => !tree.stateOf(id).deleted);
  const selectedParts = present.length > 0 ? { node, parts: present } : undefined;
  workbench.session.setState({ selection: [node], selectedNodes: [node], selectedParts });
}

/** Adds a part to the selection, or takes it out. */
export function togglePart(workbench: Workbench, node: NodeId, part: PartId): void {
  const { selectedParts } = workbench.session.getState();
  const before = selectedParts?.node === node ? selectedParts.parts : [];
  selectParts(workbench, {
    node,
    parts: before.includes(part) ? before.filter((id) => id !== part) : [...before, part],
  });
}

/** Goes from parts to their object, and from anything else to no selection. */
export function selectLess(workbench: Workbench): void {
  const { selectedParts } = workbench.session.getState();
  select(workbench, selectedParts ? [selectedParts.node] : []);
}

/** From now on, tints the selected parts in the viewport, and drops the selection of those that leave the scene. */
export function followSelectedParts(workbench: Workbench): void {
  const { session, history, runtime } = workbench;
  /** The tint would falsify a new material, so from then on this selection shows only its box. */
  let recoloured: SomeParts | undefined;
  history.subscribe((_, before) => {
    const { selectedParts } = session.getState();
    if (!selectedParts) return;
    const node = findIn(workbench.scene, 'nodes', selectedParts.node);
    const earlier = before.scene.nodes.find(({ id }) => id === selectedParts.node);
    // Another asset numbers its parts anew.
    const isSame = node?.asset === earlier?.asset;
    const tree = node && isSame ? partsOf(runtime, node) : undefined;
    const part = selectedParts.parts[0];
    if (!sameJson(node?.parts?.[part]?.material, earlier?.parts?.[part]?.material)) recoloured = selectedParts;
    if (!tree) session.setState({ selectedParts: undefined });
    else if (selectedParts.parts.some((id) => tree.stateOf(id).deleted)) selectParts(workbench, selectedParts);
  });
  const tint: Override = {
    apply(objects) {
      const { selectedParts: some } = session.getState();
      if (!some || some === recoloured) return objects;
      return objects.map((each) => (each.node === some.node ? { ...each, highlighted: some.parts } : each));
    },
    follows: { sources: [session], inputs: () => [session.getState().selectedParts] },
    keepsTracing: true,
  };
  // Without a GPU there is no viewport, and the page says why.
  runtime.override(() => tint).opened.catch(() => undefined);
}

/** Brings parts into view. Those that hold nothing, such as joints, leave the camera as it is. */
export function frameParts(workbench: Workbench, some: SomeParts): void {
  const box = boundsOfTarget(targetOf(workbench, some));
  if (!bounds.isEmpty(box)) frameBox(workbench, box);
}
