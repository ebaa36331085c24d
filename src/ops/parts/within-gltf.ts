/** A glTF is split and joined within its own file, so that it keeps its extras, skins, clips, cameras and variants. */
import { decompress } from '../../formats/gltf/draft/draco.ts';
import type { Draft } from '../../formats/gltf/draft/draft.ts';
import { drivenNode, isMotion, parentsOf } from '../../formats/gltf/draft/hierarchy.ts';
import { extensionOf, targetsOf } from '../../formats/gltf/draft/indices.ts';
import { DraftMeshes } from '../../formats/gltf/draft/meshes.ts';
import { walkNodes } from '../../formats/gltf/nodes.ts';
import { parseGltf } from '../../formats/gltf/parse.ts';
import { readParts } from '../../formats/gltf/parts.ts';
import type { AssetFiles } from '../../formats/source.ts';
import { arrange, partState, type PartEdit } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import { NO_PART, type PartId } from '../../geometry/models/parts.ts';
import { withAncestors } from '../../geometry/models/renumber-parts.ts';
import { editParts, ownDraft } from '../gltf-export/edit-parts.ts';
import { finish } from '../gltf-export/export-gltf.ts';
import { dropForeign } from '../gltf-export/foreign.ts';
import { openSource } from '../gltf-export/open-source.ts';
import { removeParts } from '../gltf-export/remove-parts.ts';
import { openAsset } from '../open.ts';
import { joinNodes } from './join-gltf.ts';
import type { RestructuredFile, Restructuring } from './restructured.ts';
import { splitNodes } from './split-gltf.ts';

/** The files of a zip are made one first, in which their parts keep their ids. */
async function asOneFile(asset: AssetFiles, model: Model): Promise<{ source: Draft; model: Model } | undefined> {
  const drafts = model.usualMillimetresPerUnit ? await openSource(asset) : [];
  if (drafts.length < 2) return drafts[0] && { source: drafts[0], model };
  const file = { path: 'all.glb', blob: finish(drafts.map((source) => ({ json: source.json, source }))) };
  const all = { name: asset.name, entry: file.path, files: [file] };
  return asOneFile(all, await openAsset(all));
}

/** Whether a clip moves any of these nodes in another way than it moves `target`. */
function moveApart({ json }: Draft, nodes: readonly number[], target: number): boolean {
  const driven = new Set(
    targetsOf(json)
      .map(drivenNode)
      .flatMap((each) => (each && isMotion(each.path) ? each.node : [])),
  );
  const parents = parentsOf(json);
  const leaderOf = (node: number): number => {
    while (node >= 0 && !driven.has(node)) node = parents[node];
    return node;
  };
  return json.nodes![target].skin === undefined && nodes.some((node) => leaderOf(node) !== leaderOf(target));
}

/** Returns undefined unless the asset is made of glTF files. */
export async function restructureGltf(
  asset: AssetFiles,
  given: Model,
  { operation, edits, isWanted, target }: Restructuring,
): Promise<RestructuredFile | undefined> {
  const opened = await asOneFile(asset, given);
  if (!opened) return undefined;
  const { source, model } = opened;
  const { parts } = model;
  const warnings: string[] = [];
  dropForeign(source.json, (message) => warnings.push(message));
  await decompress(source);

  // Moves and materials are written into the file. A GPU instance with an edit, even an empty one, becomes a node.
  const ids = [...parts.keys()];
  const written = ids.flatMap((id): [PartId, PartEdit][] => {
    const { move, material } = edits.parts?.[id] ?? {};
    return edits.parts?.[id] || (parts[id].instance !== undefined && isWanted(id)) ? [[id, { move, material }]] : [];
  });
  const { json, nodeOf } = await editParts(source, 0, model, {
    edits: { material: edits.material, parts: Object.fromEntries(written) },
  });
  const draft = ownDraft(json, source);
  const meshes = await DraftMeshes.of(draft);
  const wanted = [...nodeOf].flatMap(([id, node]) => (isWanted(id) ? node : []));
  const made = operation === 'split' ? splitNodes(meshes, wanted) : [nodeOf.get(target)!];
  const emptied = new Uint8Array(parts.length);
  if (operation === 'join') {
    const givers = new Set(joinNodes(meshes, wanted, made[0]));
    if (moveApart(draft, [...givers], made[0]))
      warnings.push('A clip moved these parts apart. They move as one in the joined copy.');
    for (const [id, node] of nodeOf) emptied[id] = Number(givers.has(node));
    withAncestors(parts, emptied);
  }

  const arrangement = arrange(model, edits);
  const stays = (id: PartId): boolean => {
    const node = json.nodes![nodeOf.get(id) ?? -1] ?? {};
    const holdsMore = id === target || node.camera !== undefined || !!extensionOf(node, 'KHR_lights_punctual');
    return !partState(arrangement, id).deleted && (holdsMore || !emptied[id] || !isWanted(id));
  };
  const before = [...json.nodes!];
  await removeParts(draft, { parts, ids, arrangement, isWanted: stays }, nodeOf, false);

  const gltf = parseGltf(json);
  const tree = readParts(gltf, walkNodes(gltf), (await DraftMeshes.of(draft)).accessors);
  const partOf = new Map(json.nodes!.map((node, index) => [node, tree.partOfNode[index]]));
  const partAt = (node = -1): PartId => partOf.get(before[node]) ?? NO_PART;
  return {
    glb: finish([{ json, source: draft }]),
    newFromOld: ids.map((id) => partAt(nodeOf.get(id))),
    made: made.map(partAt),
    variant: edits.variant,
    warnings,
  };
}
