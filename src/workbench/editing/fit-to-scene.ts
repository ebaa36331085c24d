import { longestSide } from '../../geometry/maths/bounds.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { nodeById, updateNode } from '../../scene/edits.ts';
import { dismissOffersAbout, showOffer } from '../../scene/notices.ts';
import { currentScene, edit } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { frameNodes } from '../view/framing.ts';
import { modelBounds, nodeBounds, sceneBounds, visibleNodes } from '../node-bounds.ts';
import { fitted, misfitRatios } from '../../scene/placement.ts';

/** The nodes that set the scene's size. One that is itself waiting to be fitted counts only if there is no other. */
function sceneWithout(ids: readonly NodeId[]): SceneNode[] {
  const others = visibleNodes().filter(({ id }) => !ids.includes(id));
  const settled = others.filter(({ id }) => !sessionStore.getState().offers.some(({ node }) => node === id));
  return settled.length > 0 ? settled : others;
}

/** Scales a node to the others, stands it beside them, and frames the scene. */
export function fitToScene(id: NodeId): void {
  const node = nodeById(currentScene(), id);
  const transform = fitted(modelBounds(node), node, sceneBounds(sceneWithout([id])));
  edit(`Fit ${node.name} to the scene`, updateNode(id, transform));
  dismissOffersAbout(id);
  frameNodes();
}

/** Offers to fit those of the new nodes whose size is far from the scene's, the largest first. */
export function offerFits(imported: readonly NodeId[]): void {
  const sizeOf = (node: SceneNode): number => longestSide(nodeBounds(node));
  const nodes = currentScene()
    .nodes.filter(({ id }) => imported.includes(id))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  misfitRatios(nodes.map(sizeOf), longestSide(sceneBounds(sceneWithout(imported)))).forEach((ratio, index) => {
    if (ratio === undefined) return;
    const { id, name } = nodes[index];
    const times = Number(Math.max(ratio, 1 / ratio).toPrecision(2)).toLocaleString('en');
    showOffer({
      node: id,
      message: `${name} is about ${times} times ${ratio > 1 ? 'larger' : 'smaller'} than the rest of the scene.`,
      action: 'Fit to scene',
      accept: () => fitToScene(id),
    });
  });
}
