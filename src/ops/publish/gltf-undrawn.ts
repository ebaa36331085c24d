/** Takes out of a glTF's JSON all that Tessera never draws: hidden nodes, other scenes, and what only those use. */
import type { GLTF } from '@gltf-transform/core';
import { storedPart } from '../../formats/gltf/draft/draft.ts';
import { dropSplats, stripExtensions } from '../../formats/gltf/draft/extensions.ts';
import { drivenNode, isMotion, keepChannels } from '../../formats/gltf/draft/hierarchy.ts';
import { dropUnused, extensionOf, indicesIn, primitivesOf, USERS } from '../../formats/gltf/draft/indices.ts';
import { isVisible, walkNodes } from '../../formats/gltf/nodes.ts';
import type { Gltf } from '../../formats/gltf/schema.ts';

/** The extensions whose indices are all renumbered here. Tessera reads no others that hold any. */
const RENUMBERED = /^(KHR|EXT)_(materials|texture|mesh|draco|meshopt|lights_punctual|node|gaussian|xmp|animation)/;

/** Exporters pad each buffer view to a multiple of at most this many bytes. */
const PADDING_BYTES = 16;

/** Nodes keep their numbers and transforms, since an undrawn one may be a joint of a drawn skin. */
function emptyUndrawnNodes(json: GLTF.IGLTF, gltf: Gltf): void {
  const drawable = new Set(walkNodes(gltf).drawable);
  json.nodes &&= json.nodes.map((node, index) => {
    const { children, matrix, translation, rotation, scale } = node;
    // A hidden node must stay hidden, or it would be a part and change the ids of the others.
    const extensions = isVisible(gltf.nodes[index]) ? undefined : { KHR_node_visibility: { visible: false } };
    return drawable.has(index) ? node : { children, matrix, translation, rotation, scale, extensions };
  });
  const scene = json.scenes?.[json.scene ?? 0];
  if (scene) [json.scenes, json.scene] = [[scene], 0];
  // Only what moves a node can stay, since the other lists are renumbered.
  keepChannels(json, (target) => {
    const { node = -1, path } = drivenNode(target) ?? {};
    return drawable.has(node) || isMotion(path);
  });
}

/** The most that the views in use can take of the buffers. */
function usedBytes(json: GLTF.IGLTF): number {
  const used = new Set(indicesIn(USERS.bufferViews(json)));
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
  stripExtensions(json, (name) => !RENUMBERED.test(name));
  emptyUndrawnNodes(json, gltf);
  if (withoutSplats) dropSplats(json);
  // A file without nodes shows all its meshes.
  if (json.nodes?.length) dropUnused(json, 'meshes');
  dropUnused(json, 'skins', 'cameras', 'lights', 'materials', 'textures', 'images', 'accessors');
  const placesSomething = (node: GLTF.INode): boolean =>
    (node.mesh ?? node.camera ?? extensionOf(node, 'KHR_lights_punctual')) !== undefined;
  const weigh = (each: GLTF.IGLTF): number =>
    primitivesOf(each).length + (each.images?.length ?? 0) + (each.nodes ?? []).filter(placesSomething).length;
  return weigh(json) < weigh(original) || usedBytes(json) < storedBytes ? json : undefined;
}
