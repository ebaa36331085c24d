/** What to call a scene: after its first object, and how many more there are. */
export function sceneTitle({ nodes }: { readonly nodes: readonly { readonly name: string }[] }): string {
  if (nodes.length === 0) return 'Scene without objects';
  return nodes.length === 1 ? nodes[0].name : `${nodes[0].name} and ${nodes.length - 1} more`;
}

/** For a file that holds the scene, without an extension. */
export function sceneFileName({ nodes }: Parameters<typeof sceneTitle>[0]): string {
  const stem = stemOf(nodes.at(0)?.name ?? '').replace(/[\\/:*?"<>|\p{Cc}]/gu, '_');
  return stem.slice(0, 100).trim() || 'scene';
}

/** Only the endings of files that open, since a name such as "scan 1.5" has none. */
const FILE_ENDING =
  /(\.compressed)?\.(glb|gltf|obj|ply|stl|3mf|ste?p|ige?s|fbx|usd[acz]?|sog|spz|k?splat|hair|zip|json|png|jpe?g|webp|avif|gif|bmp)(?=$| \()/i;

/** An object's or a picture's name without its file's ending, to give it another. */
export const stemOf = (name: string): string => name.replace(FILE_ENDING, '');

/** Such as "scan (simplified)", however often that is done. */
export const resultName = (source: string, done: string): string =>
  `${stemOf(source).replace(` (${done})`, '')} (${done})`;
