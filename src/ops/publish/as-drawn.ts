import { baseName } from '../../formats/source.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { exportObjects } from '../export-objects.ts';
import { openAsset } from '../open.ts';
import { CleanCopy } from './clean-copy.ts';
import { cleanGltf } from './clean-gltf.ts';

/** A GLB of what a model file draws, in the file's own coordinates. Its pictures and names are cleaned as any glTF's are. */
export async function drawnAsGlb(
  entry: SourceFile,
  { context, replacements, omissions }: CleanCopy,
): Promise<SourceFile[]> {
  const name = baseName(entry.path);
  const model = await openAsset({ name, entry: entry.path, files: [...context.files.all, ...replacements] });
  if (replacements.length > 0) omissions.add('unfiltered textures');
  if (model.rig) omissions.add('animation clips');
  const blob = await exportObjects([{ name, model, transform: IDENTITY, streams: [] }], 'glb');
  const glb = { path: name.replace(/(\.\w{1,4})?$/, '.glb'), blob };
  return cleanGltf(glb, new CleanCopy([glb], [], omissions));
}
