import { messageOf } from '../../formats/format-error.ts';
import { currentScene, sceneStore } from '../../scene/scene-store.ts';
import { engineStore } from '../engine.ts';
import { Follower } from '../follower.ts';
import { showPlane } from './plane.ts';
import { textureSpectrum, type StillSpectrum } from './still.ts';
import { spectrumStore, type TextureRef } from './store.ts';

/** Shows a texture's spectrum, through filters, undoing and a lost device. Returns the function that stops it. */
export function showTextureSpectrum(texture: TextureRef): () => void {
  let still: StillSpectrum | undefined;
  let stopped = false;
  let inputs: readonly unknown[] = [];

  const adopt = (next: StillSpectrum | undefined, failure?: string): void => {
    showPlane(next?.plane);
    still?.release();
    still = next;
    spectrumStore.setState({ reading: next?.reading, failure });
  };

  const follower = new Follower(async () => {
    const { engine } = engineStore.getState();
    if (stopped || !engine) return;
    try {
      const next = await engine.unlessLost(textureSpectrum(engine, texture, spectrumStore.getState().window));
      if (stopped) next?.release();
      else adopt(next);
    } catch (error) {
      if (!stopped) adopt(undefined, messageOf(error));
    }
  });

  const follow = (): void => {
    const asset = currentScene().nodes.find(({ id }) => id === texture.node)?.asset;
    const now = [asset, engineStore.getState().engine, spectrumStore.getState().window];
    if (now.some((input, index) => input !== inputs[index])) follower.request();
    inputs = now;
  };
  const subscriptions = [sceneStore, engineStore, spectrumStore].map((store) => store.subscribe(follow));
  follow();

  return () => {
    stopped = true;
    for (const unsubscribe of subscriptions) unsubscribe();
    adopt(undefined);
  };
}
