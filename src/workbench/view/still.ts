import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { stemOf } from '../../scene/title.ts';
import { runJob } from '../jobs.ts';
import { visibleNodes } from '../node-bounds.ts';
import { renderPng, type RenderOptions } from './render.ts';

/** A PNG of the viewport's view, in its mode and on its background, as a job. It is named after the first object. */
export function makeStill(options: Pick<RenderOptions, 'width' | 'height' | 'transparent'>): Promise<File> {
  const { traced } = currentScene().view;
  const { background } = sessionStore.getState();
  const name = `${stemOf(visibleNodes()[0]?.name ?? '') || 'scene'}.png`;
  return runJob(`${traced ? 'Tracing' : 'Drawing'} ${name}`, async (context) => {
    const { png } = await renderPng({
      ...options,
      ...context,
      camera: 'viewport',
      background,
      mode: traced ? 'trace' : 'raster',
    });
    return new File([png], name, { type: 'image/png' });
  });
}
