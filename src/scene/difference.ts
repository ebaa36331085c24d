import { withAssetIds } from './asset-references.ts';
import type { Scene, SceneDocument } from './document.ts';
import { sameJson } from './edits.ts';
import { LIST_NAMES, nameOf, type Item, type ItemId } from './items.ts';

/** How a scene differs from an earlier one, camera and time aside. The lists hold names of items. */
export interface Difference {
  readonly removed: readonly string[];
  readonly added: readonly string[];
  readonly changed: readonly string[];
  /** Whether anything else differs: the view settings, the unit, the environment or the order of items. */
  readonly settings: boolean;
  /** Whether the earlier scene holds work that the later one lacks: an item, a file or one of `HAND_MADE`. */
  readonly losesWork: boolean;
}

/** The fields of an item that take more to make again than a drag or a switch. */
const HAND_MADE = ['asset', 'splatEdits', 'material', 'text', 'camera'];

/** The hashes of all the files that a document names. */
export const hashesIn = ({ assets }: SceneDocument): string[] =>
  Object.values(assets).flatMap(({ files }) => Object.values(files));

/** The document's scene with each asset named by its files, since an asset's id can change when it is opened again. */
export function contentOf(document: SceneDocument): Scene {
  const { version: _version, assets, camera: _camera, timeline: _timeline, published: _published, ...scene } = document;
  const names = Object.entries(assets).map(([id, { entry, files }]) => [id, JSON.stringify([entry, files])] as const);
  return withAssetIds(scene, new Map(names));
}

const itemsOf = (scene: Scene): Map<ItemId, Item> =>
  new Map(LIST_NAMES.flatMap((list) => scene[list].map((value) => [value.id, { list, value } as Item] as const)));

function differingFields(before: object, after: object): string[] {
  const differs = (key: string): boolean => !sameJson(Reflect.get(before, key), Reflect.get(after, key));
  return Object.keys({ ...before, ...after }).filter(differs);
}

/** Returns undefined if the two hold the same scene. */
export function difference(earlier: SceneDocument, later: SceneDocument): Difference | undefined {
  const [earlierScene, laterScene] = [contentOf(earlier), contentOf(later)];
  const parts = differingFields(earlierScene, laterScene);
  if (parts.length === 0) return undefined;

  const [before, after] = [itemsOf(earlierScene), itemsOf(laterScene)];
  const onlyIn = (items: Map<ItemId, Item>, others: Map<ItemId, Item>): string[] =>
    [...items.values()].filter(({ value }) => !others.has(value.id)).map(nameOf);
  const [removed, added] = [onlyIn(before, after), onlyIn(after, before)];
  const changes = [...before.values()].flatMap((item) => {
    const fields = differingFields(item.value, after.get(item.value.id)?.value ?? item.value);
    const isLoss = fields.some((key) => HAND_MADE.includes(key) && Reflect.get(item.value, key) !== undefined);
    return fields.length > 0 ? { name: nameOf(item), isLoss } : [];
  });
  const laterHashes = new Set(hashesIn(later));
  return {
    removed,
    added,
    changed: changes.map(({ name }) => name),
    settings:
      removed.length + added.length + changes.length === 0 ||
      parts.some((part) => !LIST_NAMES.some((list) => list === part)),
    losesWork:
      removed.length > 0 ||
      changes.some(({ isLoss }) => isLoss) ||
      hashesIn(earlier).some((sha256) => !laterHashes.has(sha256)),
  };
}

/** Such as `“a”`, `“a” and “b”`, or `“a” and 7 more`. */
export function fewNames(names: readonly string[]): string {
  const quoted = names.slice(0, 2).map((name) => `“${name}”`);
  return names.length > 2 ? `${quoted[0]} and ${names.length - 1} more` : quoted.join(' and ');
}
