import * as mat4 from '../../geometry/maths/mat4.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { Workbench } from '../workbench.ts';

/** What a node was made from, the first being the one whose coordinates it has. Empty if any of them has been deleted. */
export function sourcesOf(workbench: Workbench, { recipe }: SceneNode, nodes = workbench.scene.nodes): SceneNode[] {
  const ids = recipe ? [recipe.source, ...(recipe.others ?? [])] : [];
  const sources = ids.flatMap((id) => nodes.find((node) => node.id === id) ?? []);
  return sources.length === ids.length ? sources : [];
}

/** Into the coordinates of the first source's file. */
export const resultFromSource = (sources: readonly SceneNode[], index: number): mat4.Mat4 =>
  index === 0 ? mat4.IDENTITY : mat4.multiply(mat4.invert(worldFromModel(sources[0])), worldFromModel(sources[index]));
