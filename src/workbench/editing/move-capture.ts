/** Turning or scaling the objects that make up a scene, so that all else keeps its place among them. */
import type { SceneNode } from '../../scene/document.ts';
import { together } from '../../scene/edits.ts';
import { matrixOf, moveTogether, type Motion } from '../../scene/item-transforms.ts';
import { moveSurroundings } from '../../scene/move-surroundings.ts';
import type { Workbench } from '../workbench.ts';

/**
 * These nodes, the hidden ones that they were made from, and the results that stand in for those of them that are
 * hidden. Where that leaves no visible node behind, all the other hidden ones go too. A locked node always stays.
 */
export function withCompanions(workbench: Workbench, given: readonly SceneNode[]): SceneNode[] {
  const { nodes } = workbench.scene;
  const isMadeFrom = ({ recipe }: SceneNode, { id, visible }: SceneNode): boolean =>
    !visible && (recipe?.source === id || Boolean(recipe?.others?.includes(id)));
  const all = new Set([...given, ...nodes.filter((node) => given.some((source) => isMadeFrom(node, source)))]);
  for (const result of all) for (const node of nodes) if (isMadeFrom(result, node)) all.add(node);
  const isWhole = nodes.every((node) => all.has(node) || !node.visible);
  return nodes.filter((node) => given.includes(node) || (!node.locked && (isWhole || all.has(node))));
}

/** Moves the nodes, their surroundings and the camera as one undo step. The camera keeps its roll, so level ground looks level. */
export function moveCapture(workbench: Workbench, label: string, nodes: readonly SceneNode[], motion: Motion): void {
  const items = nodes.map((value) => ({ list: 'nodes' as const, value }));
  workbench.history.edit(label, together(moveTogether(items, motion), moveSurroundings(motion)), {
    worldMove: matrixOf(motion),
  });
}
