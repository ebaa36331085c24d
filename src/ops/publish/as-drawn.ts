import { baseName } from '../../formats/source.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { stamp } from '../../formats/provenance/stamp.ts';
import { modelsAsGlb } from '../export-model.ts';
import { openAsset } from '../open.ts';
import { CleanCopy, type Omission } from './clean-copy.ts';
import { cleanGltf } from './clean-gltf.ts';

/** A GLB that was written from the file `name`, with its pictures and names cleaned as any glTF's are. */
export function cleanGlb(name: string, blob: Blob, omissions: Set<Omission>): Promise<SourceFile[]> {
  const glb = { path: name.replace(/(\.\w{1,4})?$/, '.glb'), blob };
  return cleanGltf(glb, new CleanCopy([glb], [], omissions));
}

/** A GLB of what a model file draws, in the file's own coordinates and with the same tree of parts. */
export async function drawnAsGlb(
  entry: SourceFile,
  { context, replacements, omissions }: CleanCopy,
): Promise<SourceFile[]> {
  const name = baseName(entry.path);
  const files = [...context.files.all, ...replacements];
  const model = await openAsset({ name, entry: entry.path, files, options: context.options });
  if (replacements.length > 0) omissions.add('unfiltered textures');
  if (model.rig) omissions.add('animation clips');
  const glb = await modelsAsGlb([{ model, transform: IDENTITY }]);
  return cleanGlb(name, await stamp(glb, 'glb', model.provenance), omissions);
}
