/** Turning or scaling the objects that make up a scene, so that all else keeps its place among them. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import { poseSchema, type Scene, type SceneNode } from '../../scene/document.ts';
import { together } from '../../scene/edits.ts';
import { matrixOf, moveTogether, type Motion } from '../../scene/item-transforms.ts';
import { moveSurroundings } from '../../scene/move-surroundings.ts';
import { currentScene, edit, sceneStore, type SceneState } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';

/** How the world was moved, by the scene that came of it. */
const moves = new WeakMap<Scene, mat4.Mat4>();

/** The camera is no part of the history, so it is carried through each such move that is done, undone or redone. */
function carryCamera({ past, scene, future }: SceneState, before: SceneState): void {
  const scenes = [...past, { scene }, ...future.toReversed()].map((step) => step.scene);
  const [from, to] = [scenes.indexOf(before.scene), past.length];
  const crossed = scenes.slice(Math.min(from, to) + 1, Math.max(from, to) + 1).filter((each) => moves.has(each));
  if (from < 0 || crossed.length === 0) return;
  const forward = crossed.reduce((all, each) => mat4.multiply(moves.get(each)!, all), mat4.IDENTITY);
  const matrix = from < to ? forward : mat4.invert(forward);
  const pose = sessionStore.getState().camera;
  const [position, target] = [pose.position, pose.target].map((point) => mat4.transformPoint(matrix, point));
  const camera = { ...pose, position, target };
  if (poseSchema.safeParse(camera).success) sessionStore.setState({ camera });
}

/**
 * These nodes, the hidden ones that they were made from, and the results that stand in for those of them that are
 * hidden. Where that leaves no visible node behind, all the other hidden ones go too. A locked node always stays.
 */
export function withCompanions(given: readonly SceneNode[]): SceneNode[] {
  const { nodes } = currentScene();
  const isMadeFrom = ({ recipe }: SceneNode, { id, visible }: SceneNode): boolean =>
    !visible && (recipe?.source === id || Boolean(recipe?.others?.includes(id)));
  const all = new Set([...given, ...nodes.filter((node) => given.some((source) => isMadeFrom(node, source)))]);
  for (const result of all) for (const node of nodes) if (isMadeFrom(result, node)) all.add(node);
  const isWhole = nodes.every((node) => all.has(node) || !node.visible);
  return nodes.filter((node) => given.includes(node) || (!node.locked && (isWhole || all.has(node))));
}

/** Moves the nodes, their surroundings and the camera as one undo step. The camera keeps its roll, so level ground looks level. */
export function moveCapture(label: string, nodes: readonly SceneNode[], motion: Motion): void {
  const items = nodes.map((value) => ({ list: 'nodes' as const, value }));
  sceneStore.subscribe(carryCamera);
  edit(label, (scene) => {
    const moved = together(moveTogether(items, motion), moveSurroundings(motion))(scene);
    if (moved !== scene) moves.set(moved, matrixOf(motion));
    return moved;
  });
}
