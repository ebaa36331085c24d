/** The frame for an operation that changes a glTF within its own file, so that the result keeps whatever else the file has. */
import type { GLTF } from '@gltf-transform/core';
import { Accessors } from '../../formats/gltf/accessors.ts';
import { decodeDraft } from '../../formats/gltf/draft/arrays.ts';
import type { Draft } from '../../formats/gltf/draft/draft.ts';
import { extensionOf } from '../../formats/gltf/draft/indices.ts';
import { DraftMeshes } from '../../formats/gltf/draft/meshes.ts';
import { walkNodes } from '../../formats/gltf/nodes.ts';
import { parseGltf } from '../../formats/gltf/parse.ts';
import { readParts } from '../../formats/gltf/parts.ts';
import type { AssetFiles } from '../../formats/source.ts';
import { arrange, partState, type ModelEdits, type PartEdit } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import { NO_PART, type PartId } from '../../geometry/models/parts.ts';
import { openAsset } from '../open.ts';
import { editParts, ownDraft } from './edit-parts.ts';
import { finish } from './export-gltf.ts';
import { openSource } from './open-source.ts';
import type { PartNodes } from './part-nodes.ts';
import { removeParts } from './remove-parts.ts';

/** One glTF, and the model that it is read as. */
export interface GltfFile {
  readonly source: Draft;
  readonly model: Model;
}

export const glbAsset = (name: string, blob: Blob): AssetFiles => ({
  name,
  entry: 'all.glb',
  files: [{ path: 'all.glb', blob }],
});

/** Returns undefined unless the asset is made of glTF files. Those of a zip are made one, in which their parts keep their ids. */
export async function asOneGltf(asset: AssetFiles, model: Model): Promise<GltfFile | undefined> {
  const drafts = model.usualMillimetresPerUnit ? await openSource(asset) : [];
  if (drafts.length < 2) return drafts[0] && { source: drafts[0], model };
  const all = glbAsset(asset.name, finish(drafts.map((source) => ({ json: source.json, source }))));
  return asOneGltf(all, await openAsset(all));
}

/** A copy of a file, into which the user's moves and materials have been written. Hidden parts are still there. */
export class GltfEdit {
  readonly meshes: DraftMeshes;
  /** Good until `removeParts`, which numbers the nodes anew. */
  readonly nodeOf: PartNodes;
  readonly #model: Model;
  readonly #edits: ModelEdits;

  private constructor(meshes: DraftMeshes, nodeOf: PartNodes, model: Model, edits: ModelEdits) {
    [this.meshes, this.nodeOf, this.#model, this.#edits] = [meshes, nodeOf, model, edits];
  }

  /** A GPU instance becomes a node if it has an edit, or if `needsNode` says so. */
  static async of(
    { source, model }: GltfFile,
    edits: ModelEdits,
    needsNode: (part: PartId) => boolean,
  ): Promise<GltfEdit> {
    const written = model.parts.flatMap(({ instance }, id): [PartId, PartEdit][] => {
      const { move, material } = edits.parts?.[id] ?? {};
      return edits.parts?.[id] || (instance !== undefined && needsNode(id)) ? [[id, { move, material }]] : [];
    });
    const { json, nodeOf } = await editParts(source, 0, model, {
      edits: { material: edits.material, parts: Object.fromEntries(written) },
    });
    return new GltfEdit(await DraftMeshes.of(ownDraft(json, source)), nodeOf, model, edits);
  }

  get json(): GLTF.IGLTF {
    return this.meshes.draft.json;
  }

  /** Takes out the parts that the user deleted, and those that are needless and hold no camera or light. */
  async removeParts(isNeedless: (part: PartId) => boolean): Promise<void> {
    const [{ parts }, arrangement] = [this.#model, arrange(this.#model, this.#edits)];
    const isWanted = (id: PartId): boolean => {
      const node = this.json.nodes![this.nodeOf.get(id) ?? -1] ?? {};
      const holdsMore = node.camera !== undefined || !!extensionOf(node, 'KHR_lights_punctual');
      return !partState(arrangement, id).deleted && (holdsMore || !isNeedless(id));
    };
    await removeParts(this.meshes.draft, { parts, ids: [...parts.keys()], arrangement, isWanted }, this.nodeOf, false);
  }

  /** `partOf` gives the id that a node has as a part of the GLB, or `NO_PART` if it has gone. */
  async finish(): Promise<{ glb: Blob; partOf: (node: GLTF.INode | undefined) => PartId }> {
    const [{ draft }, { json }] = [this.meshes, this];
    const gltf = parseGltf(json);
    const { partOfNode } = readParts(gltf, walkNodes(gltf), new Accessors(await decodeDraft(draft, false)));
    const ids = new Map<unknown, PartId>(json.nodes!.map((node, index) => [node, partOfNode[index]]));
    return { glb: finish([{ json, source: draft }]), partOf: (node) => ids.get(node) ?? NO_PART };
  }
}
