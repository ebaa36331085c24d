import { asPlainText } from '../../formats/bytes/encoding.ts';
import { naming } from '../../formats/format-error.ts';
import { isCompressedSplatElement } from '../../formats/ply/compressed-splats.ts';
import { elementOf, readPlyHeader } from '../../formats/ply/header.ts';
import { isSplatElement } from '../../formats/ply/splats.ts';
import { stamp } from '../../formats/provenance/stamp.ts';
import { listZip } from '../../formats/zip/directory.ts';
import { unzipAll } from '../../formats/zip/unzip.ts';
import type { Team } from '../../formats/team/team.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { openSplatSource, type SplatSource } from '../edit-splats-task.ts';
import type { SplatFormat } from '../export-formats.ts';
import { exportSplats } from '../export-splats.ts';
import { openStreams } from '../open.ts';
import { cleanModel, zipOfModels } from './clean-asset.ts';
import type { CleanAsset, Omission } from './clean-copy.ts';
import { cleanGltf } from './clean-gltf.ts';
import { removeLocalPaths } from './local-paths.ts';
import { asSogParts } from './sog-parts.ts';
import { filesWorthOf } from './splat-groups.ts';
import { meshesWithoutParts } from './without-parts.ts';
import { unpack, type ModelFile } from '../model-files.ts';

export interface BakeTask extends SplatSource {
  /** Without one, the splats keep the format that they came in, and so its precision. */
  readonly format?: SplatFormat;
}

/** The format that holds a file's splats as finely as the file does. Undefined for a file that cannot have any. */
async function splatFormatOf({ format, entry }: ModelFile): Promise<SplatFormat | undefined> {
  if (format === 'sog' || format === 'sog-levels') return 'sog';
  if (format === 'spz' || format === 'splat') return format;
  if (format === 'ksplat' || format === 'gltf') return 'ply';
  const vertex = format === 'ply' && elementOf(await readPlyHeader(await asPlainText(entry.blob)), 'vertex');
  // A compressed PLY rounds by runs of 256 splats, and those cannot stay as they were.
  return vertex && (isCompressedSplatElement(vertex) || isSplatElement(vertex)) ? 'ply' : undefined;
}

/**
 * An object's splats as its edits leave them, in files from which nothing can be restored. They keep the coordinates of the
 * object's own file. The meshes of that file come along. With `showing`, those lose their hidden parts, and the splats
 * take the moves of theirs for good.
 */
export function bakeSplats(task: BakeTask, onProgress?: (share: number) => void, team?: Team): Promise<CleanAsset> {
  const { assets, showing } = task;
  return naming(assets[0].name, async () => {
    const [omissions, sourceFormats, meshes] = [new Set<Omission>(), new Set<SplatFormat>(), [] as SourceFile[][]];
    for (const asset of assets) {
      for (const model of (await unpack(asset)).models) {
        const format = await splatFormatOf(model);
        if (format) sourceFormats.add(format);
        if (asset !== assets[0] || showing) continue;
        if (!format) meshes.push(await cleanModel(model, asset, omissions));
        if (model.format === 'gltf')
          meshes.push(await cleanModel(model, asset, omissions, (entry, copy) => cleanGltf(entry, copy, true)));
      }
    }

    const format = task.format ?? (sourceFormats.size === 1 ? [...sourceFormats][0] : 'ply');
    const { streams, provenance } = await openSplatSource(task, team);
    const rest =
      showing && (await meshesWithoutParts(assets[0], (await openStreams(assets[0])).model, showing.edits ?? {}));
    if (rest) meshes.push([...rest.files]);
    for (const omission of rest?.omissions ?? []) omissions.add(omission);
    if (removeLocalPaths(provenance?.credits)) omissions.add('local paths');
    const groups = filesWorthOf(streams, format);
    const written: SourceFile[] = [];
    for (const [done, group] of groups.entries()) {
      const blob = await exportSplats(
        group.map((stream) => ({ stream })),
        format,
        {
          credits: provenance?.credits,
          team,
          onProgress: (share) => onProgress?.((done + share) / groups.length),
        },
      );
      written.push({ path: `splats.${format}`, blob: await stamp(blob, format, provenance) });
    }

    const unzipped = async ({ blob }: SourceFile): Promise<SourceFile[]> => unzipAll(blob, await listZip(blob));
    const hasParts = format === 'sog' && written.length > 1;
    const splats = hasParts ? [asSogParts(await Promise.all(written.map(unzipped)))] : written.map((file) => [file]);
    const models = [...meshes, ...splats].filter(({ length }) => length > 0);
    const files = models.length > 1 ? [{ path: 'object.zip', blob: await zipOfModels(models, false) }] : models.flat();
    return { files, omissions: [...omissions], newPartIds: rest?.newPartIds };
  });
}
