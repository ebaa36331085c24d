/** Where a glTF's JSON holds indices, and into which of its lists. */
import type { GLTF } from '@gltf-transform/core';

/** A place in the JSON that holds an index. */
export type Slot = readonly [holder: unknown, key: string];
export type JsonObject = Record<string, unknown>;

export const DRACO = 'KHR_draco_mesh_compression';

export const isObject = (value: unknown): value is JsonObject => typeof value === 'object' && value !== null;
export const extensionOf = (property: GLTF.IProperty, name: string): JsonObject | undefined =>
  property.extensions?.[name] as JsonObject | undefined;
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const everyKey = (holder: unknown): Slot[] => (isObject(holder) ? Object.keys(holder).map((key) => [holder, key]) : []);
const under = (key: string, holders: readonly unknown[] = []): Slot[] => holders.map((holder) => [holder, key]);

/** The objects within `root`, itself included, each with the key that it stands under. Extras are not entered. */
export function objectsIn(root: unknown): [key: string, JsonObject][] {
  const found: ReturnType<typeof objectsIn> = isObject(root) ? [['', root]] : [];
  for (const [, object] of found)
    for (const [key, value] of Object.entries(object))
      if (isObject(value) && key !== 'extras') found.push([key, value]);
  return found;
}

const objectsNamed = (name: RegExp, root: unknown): JsonObject[] =>
  objectsIn(root).flatMap(([key, object]) => (name.test(key) ? [object] : []));
const extensionsOf = (name: string, properties: readonly GLTF.IProperty[] = []): (JsonObject | undefined)[] =>
  properties.map((property) => extensionOf(property, name));
const itemsOf = (key: string, holders: readonly unknown[]): unknown[] =>
  holders.flatMap((holder) => (isObject(holder) ? listOf(holder[key]) : []));

export const primitivesOf = ({ meshes = [] }: GLTF.IGLTF): GLTF.IMeshPrimitive[] =>
  meshes.flatMap(({ primitives }) => primitives ?? []);

export const vertexAccessorsOf = ({ attributes, targets = [] }: GLTF.IMeshPrimitive): number[] =>
  [attributes, ...targets].flatMap((each) => Object.values(each));

/** What each channel of each clip drives. */
export const targetsOf = ({ animations }: GLTF.IGLTF): GLTF.IAnimationChannelTarget[] =>
  itemsOf('channels', listOf(animations)).flatMap((channel) =>
    isObject(channel) && isObject(channel.target) ? [channel.target as unknown as GLTF.IAnimationChannelTarget] : [],
  );

const mappingsOf = (json: GLTF.IGLTF): unknown[] =>
  itemsOf('mappings', extensionsOf('KHR_materials_variants', primitivesOf(json)));

/** For each list, all that can name one of its items. */
export const USERS = {
  nodes: (json) => [
    ...[
      ...(json.scenes ?? []).map(({ nodes }) => nodes),
      ...(json.nodes ?? []).map(({ children }) => children),
      ...(json.skins ?? []).map(({ joints }) => joints),
    ].flatMap(everyKey),
    ...under('skeleton', json.skins),
    ...under('node', targetsOf(json)),
  ],
  meshes: (json) => under('mesh', json.nodes),
  skins: (json) => under('skin', json.nodes),
  cameras: (json) => under('camera', json.nodes),
  lights: (json) => under('light', extensionsOf('KHR_lights_punctual', json.nodes)),
  materials: (json) => under('material', [...primitivesOf(json), ...mappingsOf(json)]),
  variants: (json) => mappingsOf(json).flatMap((mapping) => (isObject(mapping) ? everyKey(mapping.variants) : [])),
  textures: (json) => under('index', objectsNamed(/Texture$/, json.materials)),
  samplers: (json) => under('sampler', json.textures),
  images: (json) => under('source', objectsNamed(/^/, json.textures)),
  accessors: (json) => {
    const [primitives, keys] = [primitivesOf(json), itemsOf('samplers', listOf(json.animations))];
    return [
      ...primitives.flatMap(({ attributes, targets = [] }) => [attributes, ...targets].flatMap(everyKey)),
      ...under('indices', primitives),
      ...extensionsOf('EXT_mesh_gpu_instancing', json.nodes).flatMap((each) => everyKey(each?.attributes)),
      ...under('inverseBindMatrices', json.skins),
      ...under('input', keys),
      ...under('output', keys),
    ];
  },
  bufferViews: (json) => {
    const { accessors = [], images = [] } = json;
    const sparse = accessors.flatMap((accessor) => [accessor.sparse?.indices, accessor.sparse?.values]);
    return under('bufferView', [...accessors, ...sparse, ...extensionsOf(DRACO, primitivesOf(json)), ...images]);
  },
  packets: (json) => under('packet', objectsNamed(/^KHR_xmp_json_ld$/, json)),
} satisfies Record<string, (json: GLTF.IGLTF) => Slot[]>;

export type ListName = keyof typeof USERS;

/** The lists that lie in an extension of the root, and not in the root itself. */
export const LIST_EXTENSIONS: Partial<Record<ListName, string>> = {
  lights: 'KHR_lights_punctual',
  variants: 'KHR_materials_variants',
  packets: 'KHR_xmp_json_ld',
};

const holderOf = (json: GLTF.IGLTF, list: ListName): JsonObject | undefined =>
  LIST_EXTENSIONS[list] ? extensionOf(json, LIST_EXTENSIONS[list]) : (json as unknown as JsonObject);

export const itemsIn = (json: GLTF.IGLTF, list: ListName): unknown[] => listOf(holderOf(json, list)?.[list]);

export const indicesIn = (slots: readonly Slot[]): number[] =>
  slots.map(([holder, key]) => isObject(holder) && holder[key]).filter((index) => typeof index === 'number');

export function renumber(slots: readonly Slot[], newFromOld: (index: number) => number | undefined): void {
  for (const [holder, key] of slots)
    if (isObject(holder) && typeof holder[key] === 'number') holder[key] = newFromOld(holder[key]);
}

/** Returns the items of `list` that the slots name, and renumbers the slots to match. glTF allows no empty list. */
export function keepUsed<Item>(list: readonly Item[] = [], slots: readonly Slot[]): Item[] | undefined {
  const used = [...new Set(indicesIn(slots))].filter((index) => index in list).sort((a, b) => a - b);
  const newFromOld = new Map(used.map((old, index) => [old, index]));
  renumber(slots, (index) => newFromOld.get(index));
  return used.length > 0 ? used.map((index) => list[index]) : undefined;
}

/** Takes out of each list, in turn, what nothing names. */
export function dropUnused(json: GLTF.IGLTF, ...lists: ListName[]): void {
  for (const list of lists) {
    const holder = holderOf(json, list);
    if (holder) holder[list] = keepUsed(listOf(holder[list]), USERS[list](json));
  }
}
