/** A copy of an asset's meshes for someone else, without the parts that are hidden or deleted. */
import { naming } from '../../formats/format-error.ts';
import { isSplats } from '../../formats/gltf/draft/extensions.ts';
import { primitivesOf } from '../../formats/gltf/draft/indices.ts';
import { stamp } from '../../formats/provenance/stamp.ts';
import { baseName, type AssetFiles } from '../../formats/source.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import { arrangedModel, type ModelEdits } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import {
  newPartIds,
  partsWithMeshes,
  withoutEmptyParts,
  type KeptParts,
} from '../../geometry/models/renumber-parts.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { modelsAsGlb } from '../export-model.ts';
import { editParts, type EditedFile } from '../gltf-export/edit-parts.ts';
import { finish, withoutSplats } from '../gltf-export/export-gltf.ts';
import { openSource } from '../gltf-export/open-source.ts';
import { openStreams } from '../open.ts';
import { isReplacement, withReplacements } from '../replaced-images.ts';
import { cleanGlb } from './as-drawn.ts';
import type { CleanAsset, Omission } from './clean-copy.ts';
import { trimmedTextures } from './shared-textures.ts';

export interface WithoutPartsTask {
  readonly asset: AssetFiles;
  readonly edits: ModelEdits;
}

interface Written {
  readonly glb: Blob;
  readonly kept: KeptParts;
}

/** Moves and materials stay edits, which the other person can change or take back. */
function onlyRemovals({ parts = {} }: ModelEdits): ModelEdits {
  const removed = Object.entries(parts).filter(([, { hidden, deleted }]) => hidden || deleted);
  return { parts: Object.fromEntries(removed.map(([id]) => [id, { deleted: true }])) };
}

/** Returns undefined unless the asset is made of glTF files that have common axes. */
async function fromGltf(asset: AssetFiles, model: Model, edits: ModelEdits): Promise<Written | undefined> {
  const drafts = model.usualMillimetresPerUnit ? await openSource(asset) : [];
  if (drafts.length === 0 || (drafts.length > 1 && drafts.some(({ json }) => primitivesOf(json).some(isSplats))))
    return undefined;
  const copies: EditedFile[] = [];
  for (const [file, draft] of drafts.entries()) {
    withoutSplats(draft);
    copies.push(await editParts(draft, file, model, { edits: onlyRemovals(edits) }));
  }
  const kept = new Uint8Array(model.parts.length);
  for (const copy of copies) for (const id of copy.kept) kept[id] = 1;
  return { glb: finish(copies), kept };
}

async function fromModel(model: Model, edits: ModelEdits, omissions: Set<Omission>): Promise<Written> {
  const shown = arrangedModel(model, { ...onlyRemovals(edits), variant: edits.variant });
  if (model.rig) omissions.add('animation clips');
  const glb = await modelsAsGlb([{ model: withoutEmptyParts(shown), transform: IDENTITY }]);
  return { glb, kept: partsWithMeshes(shown) };
}

const withAdded = (asset: AssetFiles, added: readonly SourceFile[]): AssetFiles => ({
  ...asset,
  files: [...asset.files.filter(({ path }) => !added.some((file) => file.path === path)), ...added],
});

/** One GLB in the asset's own coordinates, or no file if no mesh is left. Its splats are left to the caller. */
export async function meshesWithoutParts(asset: AssetFiles, model: Model, edits: ModelEdits): Promise<CleanAsset> {
  if (arrangedModel(model, onlyRemovals(edits)).placements.length === 0)
    return { files: [], omissions: [], newPartIds: [] };
  const omissions = new Set<Omission>(asset.files.some(isReplacement) ? ['unfiltered textures'] : []);
  const trimmed = await trimmedTextures(model, edits);
  const { glb, kept } =
    (await fromGltf(withAdded(asset, trimmed), model, edits)) ??
    (await fromModel({ ...model, images: await withReplacements(model.images, trimmed) }, edits, omissions));
  const files = await cleanGlb(baseName(asset.entry), await stamp(glb, 'glb', model.provenance), omissions);
  return { files, omissions: [...omissions], newPartIds: newPartIds(kept) };
}

/** For an asset without splats. */
export const withoutParts = ({ asset, edits }: WithoutPartsTask): Promise<CleanAsset> =>
  naming(asset.name, async () => meshesWithoutParts(asset, (await openStreams(asset)).model, edits));
