/** Meshes, lines and points as a glTF. */
import { naming } from '../../formats/format-error.ts';
import { stamp } from '../../formats/provenance/stamp.ts';
import { baseName, type AssetFiles } from '../../formats/source.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import type { ModelEdits } from '../../geometry/models/arrange.ts';
import { modelsAsGlb } from '../export-model.ts';
import { unpack } from '../model-files.ts';
import { openAsset, openStreams } from '../open.ts';
import { cleanGlb } from './as-drawn.ts';
import { cleanAsset } from './clean-asset.ts';
import type { CleanAsset } from './clean-copy.ts';
import type { ViewerAsset } from './viewer-asset.ts';
import { meshesWithoutParts } from './without-parts.ts';

export interface MeshesTask {
  readonly asset: AssetFiles;
  /** With these, the hidden and deleted parts are left out, and so are any splats. Give them for an asset that has splats. */
  readonly edits?: ModelEdits;
  /** A large model also gets lighter ones to show first. That needs a browser. */
  readonly withStages?: boolean;
}

/** It has the same tree of parts. */
async function asGltf(asset: AssetFiles): Promise<CleanAsset> {
  const cleaned = await cleanAsset(asset);
  const copy = { name: asset.name, entry: cleaned.files[0].path, files: cleaned.files, isStored: asset.isStored };
  const { models, isZip } = await unpack(copy);
  if (models.length === 1 && models[0].format === 'gltf') {
    const [{ entry, files }] = models;
    return isZip ? { ...cleaned, files: [...new Set([entry, ...files])] } : cleaned;
  }
  const [model, omissions] = [await openAsset(copy), new Set(cleaned.omissions)];
  const glb = await stamp(await modelsAsGlb([{ model, transform: IDENTITY }]), 'glb', model.provenance);
  if (model.rig) omissions.add('animation clips');
  return { files: await cleanGlb(baseName(asset.entry), glb, omissions), omissions: [...omissions] };
}

export function meshesForViewer({ asset, edits, withStages }: MeshesTask): Promise<ViewerAsset> {
  return naming(asset.name, async () => {
    const gltf = edits ? await meshesWithoutParts(asset, (await openStreams(asset)).model, edits) : await asGltf(asset);
    if (!withStages || gltf.files.length === 0) return gltf;
    const { inStages } = await import('./mesh-stages.ts');
    return { ...gltf, ...(await inStages({ name: asset.name, entry: gltf.files[0].path, files: gltf.files })) };
  });
}
