import { messageOf } from '../../formats/format-error.ts';
import { Reaction } from '../../runtime/reaction.ts';
import { findIn } from '../../scene/items.ts';
import type { Workbench } from '../workbench.ts';
import { showPlane } from './plane.ts';
import { textureSpectrum, type StillSpectrum } from './still.ts';
import { spectrumStore, type TextureRef } from './store.ts';

/** Shows a texture's spectrum, through filters, undoing and a lost device. Returns the function that stops it. */
export function showTextureSpectrum(workbench: Workbench, texture: TextureRef): () => void {
  let still: StillSpectrum | undefined;
  let stopped = false;

  const adopt = (next: StillSpectrum | undefined, failure?: string): void => {
    showPlane(workbench, next?.plane);
    still?.release();
    still = next;
    spectrumStore(workbench).setState({ reading: next?.reading, failure });
  };

  const analyse = async (): Promise<void> => {
    const engine = workbench.runtime.liveEngine;
    if (stopped || !engine) return;
    try {
      const next = await engine.unlessLost(
        textureSpectrum(workbench, engine, texture, spectrumStore(workbench).getState().window),
      );
      if (stopped) next?.release();
      else adopt(next);
    } catch (error) {
      if (!stopped) adopt(undefined, messageOf(error));
    }
  };

  const analysing = new Reaction(workbench.jobs, {
    sources: [workbench.history, workbench.session, spectrumStore(workbench)],
    inputs: () => [
      findIn(workbench.scene, 'nodes', texture.node)?.asset,
      workbench.runtime.liveEngine,
      spectrumStore(workbench).getState().window,
    ],
    run: analyse,
  });

  return () => {
    stopped = true;
    analysing.stop();
    adopt(undefined);
  };
}
