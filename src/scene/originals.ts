import type { NodeId, Scene, SceneNode } from './document.ts';

/**
 * The nodes that a node goes back to through any number of remeshes and the like, which may have been deleted since.
 * A node that was made from nothing is its own original.
 */
export function originalsOf({ nodes }: Pick<Scene, 'nodes'>, node: SceneNode): NodeId[] {
  if (!node.recipe) return [node.id];
  const recipes = new Map(nodes.map(({ id, recipe }) => [id, recipe]));
  const lineage = new Set([node.id]);
  const originals: NodeId[] = [];
  for (const id of lineage) {
    const recipe = recipes.get(id);
    if (!recipe) originals.push(id);
    else for (const source of [recipe.source, ...(recipe.others ?? [])]) lineage.add(source);
  }
  return originals.length > 0 ? originals : [node.id];
}
