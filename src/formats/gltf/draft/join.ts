/** Several glTFs as one. */
import type { GLTF } from '@gltf-transform/core';
import type { Draft } from './draft.ts';
import { declareExtension } from './extensions.ts';
import { POINTER, POINTER_EXTENSION } from './hierarchy.ts';
import {
  extensionOf,
  isObject,
  itemsIn,
  LIST_EXTENSIONS,
  listOf,
  renumber,
  targetsOf,
  USERS,
  type JsonObject,
  type ListName,
} from './indices.ts';

const LISTS = Object.keys(USERS) as ListName[];
/** What copies of one file have in common, however they are placed and coloured. */
const DATA: readonly ListName[] = ['bufferViews', 'accessors', 'images', 'samplers', 'textures', 'packets'];
const LOOK: readonly ListName[] = ['materials', 'meshes'];

/** For each list, where the items of one file have gone. */
type Places = Partial<Record<string, readonly number[]>>;

/** A file's JSON, edited for one object. Those with the very same `source` differ only in nodes, looks and lights. */
export interface Copy {
  readonly json: GLTF.IGLTF;
  readonly source: Draft;
}

function listToFill(json: GLTF.IGLTF, list: ListName): unknown[] {
  const extension = LIST_EXTENSIONS[list];
  const holder = (extension ? ((json.extensions ??= {})[extension] ??= {}) : json) as JsonObject;
  return (holder[list] = listOf(holder[list]));
}

/** Variants of one name become one, so that a viewer switches all the objects together. */
function append(joint: GLTF.IGLTF, json: GLTF.IGLTF, list: ListName): number[] {
  const nameOf = (item: unknown): unknown => isObject(item) && item.name;
  const earlier = list === 'variants' ? itemsIn(joint, list).map(nameOf) : [];
  return itemsIn(json, list).map((item) =>
    earlier.includes(nameOf(item)) ? earlier.indexOf(nameOf(item)) : listToFill(joint, list).push(item) - 1,
  );
}

/** Where two files give a value for one key, the first counts. */
function mergeExtras(joint: GLTF.IProperty, { extras }: GLTF.IProperty): void {
  joint.extras = isObject(joint.extras) && isObject(extras) ? { ...extras, ...joint.extras } : (joint.extras ?? extras);
}

function add(joint: GLTF.IGLTF, json: GLTF.IGLTF, shared: Places): Places {
  const slots = LISTS.map((list) => USERS[list](json));
  const places: Places = Object.fromEntries(LISTS.map((list) => [list, shared[list] ?? append(joint, json, list)]));
  LISTS.forEach((list, at) => renumber(slots[at], (index) => places[list]![index]));
  for (const target of targetsOf(json)) {
    const moved = extensionOf(target, POINTER_EXTENSION);
    if (typeof moved?.pointer !== 'string') continue;
    moved.pointer = moved.pointer.replace(
      POINTER,
      (_, start: string, list: string, index: string) => start + (places[list]?.[Number(index)] ?? index),
    );
  }
  for (const animation of listOf(json.animations)) (joint.animations ??= []).push(animation as GLTF.IAnimation);
  const shown = joint.scenes![joint.scene!];
  json.scenes!.forEach((scene, index) => {
    if (index !== json.scene) return void joint.scenes!.push(scene);
    if (scene.nodes?.length) shown.nodes = [...(shown.nodes ?? []), ...scene.nodes];
    mergeExtras(shown, scene);
  });
  mergeExtras(joint, json);
  mergeExtras(joint.asset, json.asset);
  for (const name of json.extensionsUsed ?? []) declareExtension(joint, name, json.extensionsRequired?.includes(name));
  return places;
}

/**
 * The first copy keeps all its indices, and the default scenes of the others join its own. Each must name its default
 * scene. Their JSON is used up.
 */
export function joinCopies(copies: readonly Copy[]): Draft {
  const looks = copies.map(({ json }) => (copies.length > 1 ? JSON.stringify([json.materials, json.meshes]) : ''));
  const joint: Draft = { json: copies[0].json, data: new Map() };
  const seen = new Map<Draft, Map<string, Places>>();
  for (const [at, { json, source }] of copies.entries()) {
    const byLook = seen.get(source) ?? new Map<string, Places>();
    const twin = byLook.get(looks[at]);
    const [earlier = {}] = twin ? [twin] : byLook.values();
    if (byLook.size === 0)
      json.bufferViews?.forEach((view, index) =>
        joint.data.set(view, source.data.get(source.json.bufferViews![index])!),
      );
    const shared = Object.fromEntries([...DATA, ...(twin ? LOOK : [])].map((list) => [list, earlier[list]]));
    const unmoved = (): Places => Object.fromEntries(LISTS.map((list) => [list, [...itemsIn(json, list).keys()]]));
    seen.set(source, byLook.set(looks[at], at === 0 ? unmoved() : add(joint.json, json, shared)));
  }
  return joint;
}
