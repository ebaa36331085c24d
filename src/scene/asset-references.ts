/*
 * Anywhere in a scene, a key named `asset` holds the id of an asset. Saving, sharing and freeing find them by that name,
 * so a new kind of asset needs no code there.
 */

/** Their keys are not the schema's own. */
const FREE_FORM = new Set(['assets', 'recipe', 'parts']);

/** Most of a scene's objects are lists of numbers, which need no visit. */
const isContainer = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !(Array.isArray(value) && typeof value[0] === 'number');

/** In a scene, a document or a list of them. Parts that scenes share, as those of a history do, are read once. */
export function assetIdsIn(root: object): Set<string> {
  const [ids, seen] = [new Set<string>(), new Set<object>()];
  const visit = (part: object): void => {
    if (seen.has(part)) return;
    seen.add(part);
    for (const [key, value] of Object.entries(part)) {
      if (key === 'asset' && typeof value === 'string') ids.add(value);
      else if (isContainer(value) && !FREE_FORM.has(key)) visit(value);
    }
  };
  visit(root);
  return ids;
}

/** With assets named by their new ids. Parts that name none of them are shared, not copied. */
export function withAssetIds<Part extends object>(part: Part, newIds: ReadonlyMap<string, string>): Part {
  const renamed = (key: string, value: unknown): unknown => {
    if (key === 'asset' && typeof value === 'string') return newIds.get(value) ?? value;
    return isContainer(value) && !FREE_FORM.has(key) ? withAssetIds(value, newIds) : value;
  };
  const entries = Object.entries(part).map(([key, value]) => [key, renamed(key, value)] as const);
  if (Object.values(part).every((value, index) => value === entries[index][1])) return part;
  return (Array.isArray(part) ? entries.map(([, value]) => value) : Object.fromEntries(entries)) as Part;
}
