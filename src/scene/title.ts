/** What to call a scene: after its first object, and how many more there are. */
export function sceneTitle({ nodes }: { readonly nodes: readonly { readonly name: string }[] }): string {
  if (nodes.length === 0) return 'Scene without objects';
  return nodes.length === 1 ? nodes[0].name : `${nodes[0].name} and ${nodes.length - 1} more`;
}

/** For a file that holds the scene, without an extension. */
export function sceneFileName({ nodes }: Parameters<typeof sceneTitle>[0]): string {
  const stem = (nodes.at(0)?.name ?? '').replace(/\.\w{1,8}$/, '').replace(/[\\/:*?"<>|\p{Cc}]/gu, '_');
  return stem.slice(0, 100).trim() || 'scene';
}
