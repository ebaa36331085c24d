/** A glTF is split and joined within its own file, so that it keeps its extras, skins, clips, cameras and variants. */
import type { GLTF } from '@gltf-transform/core';
import { decompress } from '../../formats/gltf/draft/draco.ts';
import { leadersOf } from '../../formats/gltf/draft/hierarchy.ts';
import type { AssetFiles } from '../../formats/source.ts';
import type { Model } from '../../geometry/models/model.ts';
import { withAncestors } from '../../geometry/models/renumber-parts.ts';
import { dropForeign } from '../gltf-export/foreign.ts';
import { asOneGltf, GltfEdit } from '../gltf-export/gltf-edit.ts';
import { joinNodes } from './join-gltf.ts';
import type { RestructuredFile, Restructuring } from './restructured.ts';
import { splitNodes } from './split-gltf.ts';

/** Whether a clip moves any of these nodes in another way than it moves `target`. */
function moveApart(json: GLTF.IGLTF, nodes: readonly number[], target: number): boolean {
  const leaders = leadersOf(json);
  return json.nodes![target].skin === undefined && nodes.some((node) => leaders[node] !== leaders[target]);
}

/** Returns undefined unless the asset is made of glTF files. */
export async function restructureGltf(
  asset: AssetFiles,
  model: Model,
  { operation, edits, isWanted, target }: Restructuring,
): Promise<RestructuredFile | undefined> {
  const file = await asOneGltf(asset, model);
  if (!file) return undefined;
  const { parts } = file.model;
  const warnings: string[] = [];
  dropForeign(file.source.json, (message) => warnings.push(message));
  await decompress(file.source);

  const edit = await GltfEdit.of(file, edits, isWanted);
  const { json, meshes, nodeOf } = edit;
  const wanted = [...nodeOf].flatMap(([id, node]) => (isWanted(id) ? node : []));
  const made = operation === 'split' ? splitNodes(meshes, wanted) : [nodeOf.get(target)!];
  const emptied = new Uint8Array(parts.length);
  if (operation === 'join') {
    const givers = new Set(joinNodes(meshes, wanted, made[0]));
    if (moveApart(json, [...givers], made[0]))
      warnings.push('A clip moved these parts apart. They move as one in the joined copy.');
    for (const [id, node] of nodeOf) emptied[id] = Number(givers.has(node));
    withAncestors(parts, emptied);
  }

  const before = [...json.nodes!];
  await edit.removeParts((id) => id !== target && !!emptied[id] && isWanted(id));
  const { glb, partOf } = await edit.finish();
  return {
    glb,
    newFromOld: parts.map((_, id) => partOf(before[nodeOf.get(id) ?? -1])),
    made: made.map((node) => partOf(before[node])),
    variant: edits.variant,
    warnings,
  };
}
