import * as mat4 from '../geometry/maths/mat4.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { CameraPose, NodeId, Scene } from './document.ts';
import { findIn, valueIn } from './items.ts';
import type { Anchor, Measurement } from './schema/annotations.ts';
import type { SavedView } from './schema/organisation.ts';
import { worldFromModel } from './transform.ts';
import { transformedPose } from './view-pose.ts';

export type Measure = { readonly distance: number } | { readonly degrees: number };

function worldFromHolder(scene: Scene, id: NodeId | undefined): mat4.Mat4 {
  const node = findIn(scene, 'nodes', id);
  return node ? worldFromModel(node) : mat4.IDENTITY;
}

/** Pins a point of the world to a node, or else to the world. */
export function anchorAt(scene: Scene, { node, point }: Anchor): Anchor {
  if (node === undefined) return { point };
  return { node, point: mat4.transformPoint(mat4.invert(worldFromModel(valueIn(scene, 'nodes', node))), point) };
}

export const anchorInWorld = (scene: Scene, { node, point }: Anchor): Vec3 =>
  mat4.transformPoint(worldFromHolder(scene, node), point);

/** What is pinned to a hidden object is hidden with it, unless a result such as its remesh stands in for it. */
export const anchorIsShown = (scene: Scene, { node }: Anchor): boolean =>
  (findIn(scene, 'nodes', node)?.visible ?? true) ||
  scene.nodes.some(({ visible, recipe }) => visible && recipe?.source === node);

export const poseInWorld = (scene: Scene, { node, camera }: SavedView): CameraPose =>
  node === undefined ? camera : transformedPose(camera, worldFromHolder(scene, node));

export function measure(scene: Scene, { points }: Pick<Measurement, 'points'>): Measure {
  const [first, second, third] = points.map((anchor) => anchorInWorld(scene, anchor));
  if (!third) return { distance: vec3.distance(first, second) };
  const [a, b] = [vec3.subtract(first, second), vec3.subtract(third, second)];
  return { degrees: (Math.atan2(vec3.length(vec3.cross(a, b)), vec3.dot(a, b)) * 180) / Math.PI };
}

/** Whatever follows these nodes stays where it is now, in the world. */
export function unpinnedFrom(scene: Scene, nodes: ReadonlySet<NodeId | undefined>): Scene {
  const freed = (anchor: Anchor): Anchor => (nodes.has(anchor.node) ? { point: anchorInWorld(scene, anchor) } : anchor);
  return {
    ...scene,
    notes: scene.notes.map((note) => (nodes.has(note.at.node) ? { ...note, at: freed(note.at) } : note)),
    measurements: scene.measurements.map(({ id, points }) => ({ id, points: points.map(freed) })),
    savedViews: scene.savedViews.map((view) =>
      nodes.has(view.node) ? { id: view.id, name: view.name, camera: poseInWorld(scene, view) } : view,
    ),
  };
}
