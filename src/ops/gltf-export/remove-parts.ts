/** Takes parts out of a glTF, with all that only they use. */
import type { GLTF } from '@gltf-transform/core';
import { decodeDraft, isStored, separateAccessors } from '../../formats/gltf/draft/arrays.ts';
import type { Draft } from '../../formats/gltf/draft/draft.ts';
import { removeExtension, undeclareUnused } from '../../formats/gltf/draft/extensions.ts';
import {
  drivenNode,
  followingPointers,
  isMotion,
  keepChannels,
  parentsOf,
} from '../../formats/gltf/draft/hierarchy.ts';
import {
  dropUnused,
  LIST_EXTENSIONS,
  itemsIn,
  primitivesOf,
  renumber,
  USERS,
  type ListName,
} from '../../formats/gltf/draft/indices.ts';
import { compactVertices } from '../../formats/gltf/draft/vertices.ts';
import { partState } from '../../geometry/models/arrange.ts';
import { INSTANCING, type FileParts, type PartNodes } from './part-nodes.ts';

const LIGHTS = 'KHR_lights_punctual';

/** Each comes after all that can name it. */
const DEPENDENT: readonly ListName[] = [
  'meshes',
  'skins',
  'cameras',
  'lights',
  'materials',
  'textures',
  'samplers',
  'images',
  'packets',
];

function dropContent(node: GLTF.INode): void {
  Object.assign(node, { mesh: undefined, skin: undefined, weights: undefined, camera: undefined });
  for (const name of [LIGHTS, INSTANCING]) removeExtension(node, name);
}

/** The unwanted parts' nodes, with the nodes below them that are no parts because the file hides them. */
function unwantedNodes({ nodes }: GLTF.IGLTF, { isWanted }: FileParts, nodeOf: PartNodes): Set<number> {
  const ofParts = new Set(nodeOf.values());
  const unwanted = new Set([...nodeOf].flatMap(([id, node]) => (isWanted(id) ? [] : node)));
  for (const node of unwanted)
    for (const child of nodes![node].children ?? []) if (!ofParts.has(child)) unwanted.add(child);
  return unwanted;
}

/** Returns, by node, whether it stays. An unwanted one stays without its content if it holds a wanted one, or is its joint. */
function removeNodes(json: GLTF.IGLTF, file: FileParts, nodeOf: PartNodes, isSelection: boolean): boolean[] {
  const [nodes, parents] = [json.nodes!, parentsOf(json)];
  const unwanted = unwantedNodes(json, file, nodeOf);
  if (isSelection) {
    [json.scenes, json.scene] = [[json.scenes![json.scene!]], 0];
    const inScene = new Set(json.scenes[0].nodes);
    for (const node of inScene) for (const child of nodes[node].children ?? []) inScene.add(child);
    for (const node of nodes.keys()) if (!inScene.has(node)) unwanted.add(node);
  }
  const kept = new Set([...nodes.keys()].filter((node) => !unwanted.has(node)));
  for (const skin of new Set([...kept].flatMap((node) => json.skins?.[nodes[node].skin ?? -1] ?? [])))
    for (const joint of [skin.skeleton ?? [], skin.joints].flat()) kept.add(joint);
  for (const node of kept) if (parents[node] >= 0) kept.add(parents[node]);

  const shown = new Set([...nodeOf].flatMap(([id, node]) => (partState(file.arrangement, id).shown ? node : [])));
  for (const index of unwanted) {
    dropContent(nodes[index]);
    if (!shown.has(index)) Object.assign(nodes[index], { name: undefined, extras: undefined });
    if (!shown.has(index)) removeExtension(nodes[index], 'KHR_xmp_json_ld');
  }
  keepChannels(json, (target) => {
    const { node = -1, path } = drivenNode(target) ?? {};
    return !unwanted.has(node) || (kept.has(node) && (isMotion(path) || !!path?.endsWith('/visible')));
  });
  const left = (list: number[] = []): number[] | undefined =>
    list.some((node) => kept.has(node)) ? list.filter((node) => kept.has(node)) : undefined;
  for (const node of nodes) node.children = left(node.children);
  for (const scene of json.scenes!) scene.nodes = left(scene.nodes)!;
  const stays = nodes.map((_, node) => kept.has(node));
  let count = 0;
  const newFromOld = stays.map((each) => (each ? count++ : undefined));
  followingPointers(json, ['nodes'], () => {
    json.nodes = count > 0 ? nodes.filter((_, node) => stays[node]) : undefined;
    renumber(USERS.nodes(json), (node) => newFromOld[node]);
  });
  return stays;
}

/** Meshes may share their vertices, and accessors their buffer views, so dropping the unused ones would leave data behind. */
async function dropData(draft: Draft, before: readonly GLTF.IMeshPrimitive[]): Promise<void> {
  const { json } = draft;
  const all = json.accessors ?? [];
  const left = new Set(primitivesOf(json));
  const gone = new Set(before.flatMap((each) => (left.has(each) ? [] : each.attributes.POSITION)));
  const sharing = [...left].filter(({ attributes, indices }) => gone.has(attributes.POSITION) && indices !== undefined);
  if (sharing.length > 0) await compactVertices(draft, sharing);
  dropUnused(json, 'accessors');
  const used = new Set(json.accessors);
  const viewsOf = ({ bufferView, sparse }: GLTF.IAccessor): number[] =>
    [bufferView, sparse?.indices.bufferView, sparse?.values.bufferView].filter((view) => view !== undefined);
  const tainted = new Set(all.flatMap((accessor) => (used.has(accessor) ? [] : viewsOf(accessor))));
  const isTainted = (accessor: GLTF.IAccessor): boolean =>
    isStored(accessor) && viewsOf(accessor).some((view) => tainted.has(view));
  if (json.accessors?.some(isTainted)) separateAccessors(draft, await decodeDraft(draft, false), isTainted);
  dropUnused(json, 'bufferViews');
}

/**
 * Call it after `dropForeign`. With `isSelection`, the other scenes go as well. Returns, for each node as it was numbered
 * before, whether it stays.
 */
export async function removeParts(
  draft: Draft,
  file: FileParts,
  nodeOf: PartNodes,
  isSelection: boolean,
): Promise<boolean[]> {
  const { json } = draft;
  const primitives = primitivesOf(json);
  const stays = removeNodes(json, file, nodeOf, isSelection);
  followingPointers(json, DEPENDENT, () => dropUnused(json, ...DEPENDENT));
  for (const list of ['lights', 'packets'] as const)
    if (itemsIn(json, list).length === 0) removeExtension(json, LIST_EXTENSIONS[list]!);
  await dropData(draft, primitives);
  undeclareUnused(
    json,
    (json.extensionsUsed ?? []).filter((name) => name !== 'KHR_mesh_quantization'),
  );
  return stays;
}
