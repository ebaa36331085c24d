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
  const settled = others.filter(
    ({ id }) => !workbench.session.getState().offers.some(({ node, isAboutUp }) => node === id && !isAboutUp),
  );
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

/**
 * Offers to fit those of the new nodes whose size is far from the scene's, the largest first. A file that declares its unit
 * has its true size, so the offer is about the one that declares none, even if that was there first.
 */
export function offerFits(workbench: Workbench, imported: readonly NodeId[]): void {
  const { runtime, scene } = workbench;
  const sizeOf = (node: SceneNode): number => longestSide(nodeBounds(runtime, node));
  const declaresUnit = ({ asset }: SceneNode): boolean =>
    runtime.models.loaded(asset)?.millimetresPerUnit !== undefined;
  const offer = (suspects: readonly SceneNode[], rest: readonly SceneNode[]): void => {
    const than =
      rest.length === 1 && declaresUnit(rest[0]) ? `${rest[0].name}, which declares its unit` : 'the rest of the scene';
    misfitRatios(suspects.map(sizeOf), longestSide(sceneBounds(runtime, rest))).forEach((ratio, index) => {
      if (ratio === undefined) return;
      const { id, name } = suspects[index];
      const times = Number(Math.max(ratio, 1 / ratio).toPrecision(2)).toLocaleString('en');
      showOffer(workbench, {
        node: id,
        message: `${name} is about ${times} times ${ratio > 1 ? 'larger' : 'smaller'} than ${than}.`,
        action: 'Fit to scene',
        accept: () => fitToScene(workbench, id),
      });
    });
  };
  const largestFirst = (nodes: readonly SceneNode[]): SceneNode[] => nodes.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const added = largestFirst(scene.nodes.filter(({ id }) => imported.includes(id)));
  const [sure, unsure] = [added.filter(declaresUnit), added.filter((node) => !declaresUnit(node))];
  const earlier = sceneWithout(workbench, imported);
  // Once the scene has a unit, what is in it counts as being of its true size.
  const doubtsEarlier = sure.length > 0 && !scene.unit && !earlier.some(declaresUnit);
  if (doubtsEarlier) offer([...largestFirst(earlier).slice(0, 1), ...unsure], sure);
  else offer(unsure, earlier.length > 0 ? earlier : sure);
}
