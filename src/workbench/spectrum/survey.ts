import pLimit from 'p-limit';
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

/** Some are decoded and judged on other threads while one is on the GPU. */
const TEXTURES_AT_ONCE = 4;

const spareTexels = (texture: SurveyedTexture): number =>
  'failure' in texture ? -1 : texture.width * texture.height - texture.needs.width * texture.needs.height;

const texturesOf = (workbench: Workbench, node: SceneNode): (TextureRef & { name: string })[] =>
  (nodeInfo(workbench.runtime, node)?.textures ?? []).map((name, index) => ({ node: node.id, index, name }));

/** Every texture of the scene, those with the most texels to spare first. */
export function surveyTextures(workbench: Workbench): Promise<SurveyedTexture[]> {
  return workbench.jobs.run('Measuring textures', async ({ signal, onProgress }) => {
    const textures = workbench.scene.nodes.flatMap((node) => texturesOf(workbench, node));
    let done = 0;
    const survey = async (texture: (typeof textures)[number]): Promise<SurveyedTexture> => {
      signal.throwIfAborted();
      try {
        const still = await textureSpectrum(workbench, await workbench.runtime.engine(), texture, 'hann');
        still.release();
        return { ...texture, ...still.reading.texture! };
      } catch (error) {
        return { ...texture, failure: messageOf(error) };
      } finally {
        onProgress(++done / textures.length);
      }
    };
    const surveyed = await pLimit(TEXTURES_AT_ONCE).map(textures, survey);
    return surveyed.sort((a, b) => spareTexels(b) - spareTexels(a));
  });
}
