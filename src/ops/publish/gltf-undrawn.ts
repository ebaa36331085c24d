/** Takes out of a glTF's JSON all that Tessera never draws: hidden nodes, other scenes, and what only those use. */
import type { GLTF } from '@gltf-transform/core';
import { walkNodes } from '../../formats/gltf/nodes.ts';
import { meshoptOf, type Gltf, type GltfBufferView } from '../../formats/gltf/schema.ts';
import { SPLAT_EXTENSION } from '../../formats/gltf/splat-attributes.ts';

/** A place in the JSON that holds an index. */
type Slot = readonly [holder: unknown, key: string];

/** The extensions whose indices are all renumbered here. Tessera reads no others that hold any. */
const RENUMBERED = /^(KHR|EXT)_(materials|texture|mesh|draco|meshopt|lights_punctual|node|gaussian|xmp|animation)/;

/** Exporters pad each buffer view to a multiple of at most this many bytes. */
const PADDING_BYTES = 16;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const extensionOf = (property: GLTF.IProperty, name: string): Record<string, unknown> | undefined =>
  property.extensions?.[name] as Record<string, unknown> | undefined;
const everyKey = (holder: unknown): Slot[] => (isObject(holder) ? Object.keys(holder).map((key) => [holder, key]) : []);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The objects within `root`, itself included, each with the key that it stands under. Extras are not entered. */
function objectsIn(root: unknown): [key: string, Record<string, unknown>][] {
  const found: ReturnType<typeof objectsIn> = isObject(root) ? [['', root]] : [];
  for (const [, object] of found)
    for (const [key, value] of Object.entries(object))
      if (isObject(value) && key !== 'extras') found.push([key, value]);
  return found;
}

/** Returns the items of `list` that the slots name, and renumbers the slots to match. glTF allows no empty list. */
function keepUsed<Item>(list: readonly Item[] = [], slots: readonly Slot[]): Item[] | undefined {
  const filled = slots.flatMap(([holder, key]) => {
    const index = isObject(holder) && holder[key];
    return isObject(holder) && typeof index === 'number' ? { holder, key, index } : [];
  });
  const used = [...new Set(filled.map(({ index }) => index))].filter((index) => index in list).sort((a, b) => a - b);
  const newFromOld = new Map(used.map((old, index) => [old, index]));
  for (const { holder, key, index } of filled) holder[key] = newFromOld.get(index);
  return used.length > 0 ? used.map((index) => list[index]) : undefined;
}

export const primitivesOf = ({ meshes = [] }: GLTF.IGLTF): GLTF.IMeshPrimitive[] =>
  meshes.flatMap(({ primitives }) => primitives ?? []);

const isSplats = (primitive: GLTF.IMeshPrimitive): boolean => !!extensionOf(primitive, SPLAT_EXTENSION);

/** Nodes keep their numbers and transforms, since an undrawn one may be a joint of a drawn skin. */
function emptyUndrawnNodes(json: GLTF.IGLTF, gltf: Gltf): void {
  const drawable = new Set(walkNodes(gltf).drawable);
  json.nodes &&= json.nodes.map((node, index) => {
    const { children, matrix, translation, rotation, scale } = node;
    return drawable.has(index) ? node : { children, matrix, translation, rotation, scale };
  });
  const scene = json.scenes?.[json.scene ?? 0];
  if (scene) [json.scenes, json.scene] = [[scene], 0];
  // Only what moves a node can stay, since the other lists are renumbered.
  for (const animation of json.animations ?? []) {
    animation.channels = listOf(animation?.channels).filter((channel): channel is GLTF.IAnimationChannel => {
      const { target } = channel as GLTF.IAnimationChannel;
      const pointer = String(extensionOf(target ?? {}, 'KHR_animation_pointer')?.pointer);
      const node = target?.node ?? Number(/^\/nodes\/(\d+)\//.exec(pointer)?.[1]);
      return drawable.has(node) || /^(translation|rotation|scale)$/.test(target?.path);
    });
    animation.samplers =
      keepUsed(
        animation.samplers,
        animation.channels.map((channel) => [channel, 'sampler']),
      ) ?? [];
  }
  json.animations &&= json.animations.filter(({ channels }) => channels.length > 0);
}

function dropSplats(json: GLTF.IGLTF): void {
  for (const mesh of json.meshes ?? []) mesh.primitives = mesh.primitives.filter((each) => !isSplats(each));
  for (const node of json.nodes ?? []) if (json.meshes?.[node.mesh ?? -1]?.primitives.length === 0) delete node.mesh;
  json.extensionsUsed &&= json.extensionsUsed.filter((name) => name !== SPLAT_EXTENSION);
  json.extensionsRequired &&= json.extensionsRequired.filter((name) => name !== SPLAT_EXTENSION);
}

function dropUnused(json: GLTF.IGLTF): void {
  const { nodes = [], animations = [] } = json;
  const ofNodes = (key: string): Slot[] => nodes.map((node) => [node, key]);
  // A file without nodes shows all its meshes.
  if (nodes.length > 0) json.meshes = keepUsed(json.meshes, ofNodes('mesh'));
  json.skins = keepUsed(json.skins, ofNodes('skin'));
  json.cameras = keepUsed(json.cameras, ofNodes('camera'));
  const lights = extensionOf(json, 'KHR_lights_punctual');
  const lightSlots = nodes.map((node): Slot => [extensionOf(node, 'KHR_lights_punctual'), 'light']);
  if (lights) lights.lights = keepUsed(listOf(lights.lights), lightSlots);

  const primitives = primitivesOf(json);
  const variants = primitives.flatMap((each) => listOf(extensionOf(each, 'KHR_materials_variants')?.mappings));
  json.materials = keepUsed(
    json.materials,
    [...primitives, ...variants].map((user) => [user, 'material']),
  );
  const maps = objectsIn(json.materials).filter(([key]) => key.endsWith('Texture'));
  json.textures = keepUsed(
    json.textures,
    maps.map(([, map]) => [map, 'index']),
  );
  json.images = keepUsed(
    json.images,
    objectsIn(json.textures).map(([, texture]) => [texture, 'source']),
  );
  json.accessors = keepUsed(json.accessors, [
    ...primitives.flatMap(({ attributes, targets = [] }) => [attributes, ...targets].flatMap(everyKey)),
    ...primitives.map((primitive): Slot => [primitive, 'indices']),
    ...nodes.flatMap((node) => everyKey(extensionOf(node, 'EXT_mesh_gpu_instancing')?.attributes)),
    ...(json.skins ?? []).map((skin): Slot => [skin, 'inverseBindMatrices']),
    ...animations
      .flatMap(({ samplers }) => samplers)
      .flatMap((keys): Slot[] => [
        [keys, 'input'],
        [keys, 'output'],
      ]),
  ]);
}

/** Where a view's bytes lie, compressed if it is. */
export const storedPart = (view: GLTF.IBufferView): GLTF.IBufferView => meshoptOf(view as GltfBufferView) ?? view;

/** All that can name a buffer view. */
function usersOfViews(json: GLTF.IGLTF): ({ bufferView?: unknown } | undefined)[] {
  const sparse = (json.accessors ?? []).flatMap((accessor) => [accessor.sparse?.indices, accessor.sparse?.values]);
  const draco = primitivesOf(json).map((primitive) => extensionOf(primitive, 'KHR_draco_mesh_compression'));
  return [...(json.accessors ?? []), ...sparse, ...draco, ...(json.images ?? [])];
}

export function dropUnusedViews(json: GLTF.IGLTF): void {
  json.bufferViews = keepUsed(
    json.bufferViews,
    usersOfViews(json).map((user): Slot => [user, 'bufferView']),
  );
}

/** The most that the views in use can take of the buffers. */
function usedBytes(json: GLTF.IGLTF): number {
  const used = new Set(usersOfViews(json).map((user) => user?.bufferView));
  const views = (json.bufferViews ?? []).filter((_, index) => used.has(index));
  return views.reduce((sum, view) => sum + storedPart(view).byteLength + PADDING_BYTES, 0);
}

/**
 * Returns the JSON without what is never drawn, or undefined if it has no such mesh, picture, light, camera or data.
 * `storedBytes` is the size of its buffers, which may still hold a mesh that was deleted, or that another file uses.
 */
export function withoutUndrawn(
  original: GLTF.IGLTF,
  gltf: Gltf,
  { storedBytes, withoutSplats }: { storedBytes: number; withoutSplats: boolean },
): GLTF.IGLTF | undefined {
  const json = structuredClone(original);
  for (const [key, object] of objectsIn(json))
    if (key === 'extensions') for (const name of Object.keys(object)) if (!RENUMBERED.test(name)) delete object[name];
  emptyUndrawnNodes(json, gltf);
  if (withoutSplats) dropSplats(json);
  dropUnused(json);
  const placesSomething = (node: GLTF.INode): boolean =>
    (node.mesh ?? node.camera ?? extensionOf(node, 'KHR_lights_punctual')) !== undefined;
  const weigh = (each: GLTF.IGLTF): number =>
    primitivesOf(each).length + (each.images?.length ?? 0) + (each.nodes ?? []).filter(placesSomething).length;
  return weigh(json) < weigh(original) || usedBytes(json) < storedBytes ? json : undefined;
}
