import { longestSide } from '../../geometry/maths/bounds.ts';
import { modelBounds, nodeBounds, sceneBounds, visibleNodes } from '../../runtime/node-bounds.ts';
import { assembledNode } from '../../runtime/node-parts.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById, updateNode } from '../../scene/edits.ts';
import { fitted, misfitRatios } from '../../scene/placement.ts';
import { dismissOffersAbout, showOffer } from '../offers.ts';
import { frameItems } from '../view/framing.ts';
import type { Workbench } from '../workbench.ts';

/** The nodes that set the scene's size. One that is itself waiting to be fitted counts only if there is no other. */
function sceneWithout(workbench: Workbench, ids: readonly NodeId[]): SceneNode[] {
  const others = visibleNodes(workbench.runtime).filter(({ id }) => !ids.includes(id));
  const settled = others.filter(({ id }) => !workbench.session.getState().offers.some(({ node }) => node === id));
  return (settled.length > 0 ? settled : others).map(assembledNode);
}

/** Scales a node to the others, stands it beside them, and frames the scene. */
export function fitToScene(workbench: Workbench, id: NodeId): void {
  const node = nodeById(workbench.scene, id);
  const transform = fitted(
    modelBounds(workbench.runtime, assembledNode(node)),
    node,
    sceneBounds(workbench.runtime, sceneWithout(workbench, [id])),
  );
  workbench.history.edit(`Fit ${node.name} to the scene`, updateNode(id, transform));
  dismissOffersAbout(workbench, id);
  frameItems(workbench);
}

/** Offers to fit those of the new nodes whose size is far from the scene's, the largest first. */
export function offerFits(workbench: Workbench, imported: readonly NodeId[]): void {
  const sizeOf = (node: SceneNode): number => longestSide(nodeBounds(workbench.runtime, node));
  const nodes = workbench.scene.nodes.filter(({ id }) => imported.includes(id)).sort((a, b) => sizeOf(b) - sizeOf(a));
  misfitRatios(
    nodes.map(sizeOf),
    longestSide(sceneBounds(workbench.runtime, sceneWithout(workbench, imported))),
  ).forEach((ratio, index) => {
    if (ratio === undefined) return;
    const { id, name } = nodes[index];
    const times = Number(Math.max(ratio, 1 / ratio).toPrecision(2)).toLocaleString('en');
    showOffer(workbench, {
      node: id,
      message: `${name} is about ${times} times ${ratio > 1 ? 'larger' : 'smaller'} than the rest of the scene.`,
      action: 'Fit to scene',
      accept: () => fitToScene(workbench, id),
    });
  });
}
