/** Applies what the user has done to an object's parts and materials to a copy of its glTF. */
import type { GLTF } from '@gltf-transform/core';
import type { Draft } from '../../formats/gltf/draft/draft.ts';
import type { Copy } from '../../formats/gltf/draft/join.ts';
import { GLTF_FROM_TRAINER } from '../../formats/gltf/splat-attributes.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { arrange, partState } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { assembled, type Showing } from '../../geometry/models/shown-model.ts';
import { dropForeign } from './foreign.ts';
import { moveParts } from './move-parts.ts';
import { chooseVariant, overrideMaterials } from './override-materials.ts';
import { nodesOfParts, partsOfFile, type FileParts, type PartNodes } from './part-nodes.ts';
import { removeParts } from './remove-parts.ts';

export interface EditedFile extends Copy {
  /** The parts that the copy still has, in the order in which it has them unless they were moved. */
  readonly kept: readonly PartId[];
  /** As the nodes were numbered before any was removed. */
  readonly nodeOf: PartNodes;
}

/** A copy of a draft's JSON as a draft, which can be changed without changing the source. */
export function ownDraft(json: GLTF.IGLTF, source: Draft): Draft {
  const views = json.bufferViews ?? [];
  return { json, data: new Map(views.map((view, index) => [view, source.data.get(source.json.bufferViews![index])!])) };
}

/** `source` is the glTF of this number within the model's asset, and is left as it is. */
export async function editParts(
  source: Draft,
  fileIndex: number,
  model: Model,
  { edits, only }: Showing,
  warn?: (message: string) => void,
): Promise<EditedFile> {
  const json = structuredClone(source.json);
  const { parts } = model;
  const [arrangement, chosen] = [arrange(model, assembled(edits)), arrange(model, assembled(edits), only)];
  const isWanted = (id: PartId): boolean => partState(chosen, id).shown;
  const file: FileParts = { parts, ids: partsOfFile(parts, fileIndex), arrangement, isWanted };
  const nodeOf = nodesOfParts(json, file);
  // The instances of splats that are written apart are parts no more.
  const present = file.ids.filter((id) => nodeOf.has(id) || json.nodes![parts[id].node!].mesh !== undefined);

  chooseVariant(json, edits?.variant);
  const looks = new Map(Array.from(nodeOf, ([id, node]) => [node, partState(arrangement, id).material]));
  await overrideMaterials(json, edits?.material, looks);
  moveParts(json, file, nodeOf, model.placements.length > 0 ? mat4.IDENTITY : GLTF_FROM_TRAINER);
  if (file.ids.every(isWanted) && !only) return { json, source, kept: present, nodeOf };

  dropForeign(json, warn);
  const draft = ownDraft(json, source);
  const stays = await removeParts(draft, file, nodeOf, !!only);
  return {
    json,
    source: draft,
    nodeOf,
    kept: present.filter((id) => (nodeOf.has(id) ? stays[nodeOf.get(id)!] : isWanted(id))),
  };
}
