import { filterPicture } from '../../engine/spectrum/filter.ts';
import { filterSchema, type SpectrumFilter } from '../../geometry/pictures/spectrum-settings.ts';
import { replacementPath } from '../../ops/replaced-images.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { LIMITS } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { checked } from '../../scene/parse.ts';
import { replaceAsset } from '../replace-asset.ts';
import type { Workbench } from '../workbench.ts';
import type { TextureRef } from './store.ts';
import { textureImage, withTexture } from './textures.ts';

/** Gives the object a new asset, of its old files and the filtered texture, as one step to undo. */
export async function filterTexture(workbench: Workbench, texture: TextureRef, wanted: SpectrumFilter): Promise<void> {
  const filter = checked(filterSchema, wanted, 'The filter cannot be applied');
  const node = nodeById(workbench.scene, texture.node);
  const { name, asset } = node;
  return workbench.jobs.run(`Filtering ${name}`, async (context) => {
    const [filtering, loading] = splitJob(context, [1, 1]);
    const { entry, files } = workbench.files.content(asset);
    const [image, engine] = await Promise.all([textureImage(workbench, texture), workbench.runtime.engine()]);
    const filtered = await withTexture(workbench, engine, texture, (picture) =>
      filterPicture(engine.gpu, picture, filter),
    );
    filtering.onProgress(0.5);
    const file = { path: await replacementPath(image), blob: await runInWorker('png', filtered, filtering) };
    filtering.onProgress(1);
    // The asset's address is left out, since the new file is not to be found there.
    const content = { entry, files: [...files.filter(({ path }) => path !== file.path), file] };
    if (content.files.length > LIMITS.filesPerAsset) throw new Error(`${name}: it has too many files to take another.`);
    await replaceAsset(workbench, node, content, `Filter ${image.name}`, loading);
  });
}
