/** Keeps a glTF's two lists of extensions in step with what it holds. */
import type { GLTF } from '@gltf-transform/core';
import { SPLAT_EXTENSION } from '../splat-attributes.ts';
import { extensionOf, objectsIn } from './indices.ts';

const LISTS = ['extensionsUsed', 'extensionsRequired'] as const;

export function declareExtension(json: GLTF.IGLTF, name: string, isRequired = false): void {
  for (const list of LISTS.slice(0, isRequired ? 2 : 1)) json[list] = [...new Set(json[list]).add(name)];
}

const holdersIn = (json: GLTF.IGLTF): object[] =>
  objectsIn(json).flatMap(([key, object]) => (key === 'extensions' ? [object] : []));

/** Those that occur, whether they are declared or not. */
export const extensionsIn = (json: GLTF.IGLTF): Set<string> => new Set(holdersIn(json).flatMap(Object.keys));

export function removeExtension(property: GLTF.IProperty, name: string): void {
  delete property.extensions?.[name];
  if (Object.keys(property.extensions ?? {}).length === 0) delete property.extensions;
}

/** Takes the extensions out of every part of the file, and leaves its two lists alone. */
export function stripExtensions(json: GLTF.IGLTF, isUnwanted: (name: string) => boolean): void {
  for (const holder of holdersIn(json))
    for (const name of Object.keys(holder).filter(isUnwanted)) Reflect.deleteProperty(holder, name);
}

/** Takes those of `names` that no longer occur out of the two lists. */
export function undeclareUnused(json: GLTF.IGLTF, names: readonly string[]): void {
  if (!names.some((name) => json.extensionsUsed?.includes(name))) return;
  const found = extensionsIn(json);
  for (const list of LISTS) {
    const kept = json[list]?.filter((name) => found.has(name) || !names.includes(name));
    json[list] = kept?.length ? kept : undefined;
  }
}

export const isSplats = (primitive: GLTF.IMeshPrimitive): boolean => !!extensionOf(primitive, SPLAT_EXTENSION);

/** It may leave meshes without primitives, which no node uses. */
export function dropSplats(json: GLTF.IGLTF): void {
  for (const mesh of json.meshes ?? []) mesh.primitives = mesh.primitives.filter((each) => !isSplats(each));
  for (const node of json.nodes ?? []) if (json.meshes?.[node.mesh ?? -1]?.primitives.length === 0) delete node.mesh;
  undeclareUnused(json, [SPLAT_EXTENSION]);
}
