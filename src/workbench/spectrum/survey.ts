import { messageOf } from '../../formats/format-error.ts';
import { nodeInfo } from '../../runtime/node-bounds.ts';
import type { SceneNode } from '../../scene/document.ts';
import type { Workbench } from '../workbench.ts';
import { textureSpectrum } from './still.ts';
import type { SpectrumReading, TextureRef } from './store.ts';

/** A texture's size and the size that it needs, or why they are not known. */
export type SurveyedTexture = TextureRef & { readonly name: string } & (
    | NonNullable<SpectrumReading['texture']>
    | { readonly failure: string }
  );

const spareTexels = (texture: SurveyedTexture): number =>
  'failure' in texture ? -1 : texture.width * texture.height - texture.needs.width * texture.needs.height;

const texturesOf = (workbench: Workbench, node: SceneNode): (TextureRef & { name: string })[] =>
  (nodeInfo(workbench.runtime, node)?.textures ?? []).map((name, index) => ({ node: node.id, index, name }));

/** Every texture of the scene, those with the most texels to spare first. */
export function surveyTextures(workbench: Workbench): Promise<SurveyedTexture[]> {
  return workbench.jobs.run('Measuring textures', async ({ signal, onProgress }) => {
    const textures = workbench.scene.nodes.flatMap((node) => texturesOf(workbench, node));
    const surveyed: SurveyedTexture[] = [];
    for (const texture of textures) {
      signal.throwIfAborted();
      try {
        const still = await textureSpectrum(workbench, await workbench.runtime.engine(), texture, 'hann');
        still.release();
        surveyed.push({ ...texture, ...still.reading.texture! });
      } catch (error) {
        surveyed.push({ ...texture, failure: messageOf(error) });
      }
      onProgress(surveyed.length / textures.length);
    }
    return surveyed.sort((a, b) => spareTexels(b) - spareTexels(a));
  });
}
