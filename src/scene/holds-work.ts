/** Whether a scene, or a document of any version, has anything worth keeping: a light or a note counts as an object does. */
export function holdsWork(scene: unknown): boolean {
  return Object.entries(scene ?? {}).some(([key, part]) =>
    Array.isArray(part) ? part.length > 0 : key === 'environment' && part !== undefined,
  );
}
