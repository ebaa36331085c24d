import { sessionStore } from '../../scene/session-store.ts';
import { stemOf } from '../../scene/title.ts';
import { runJob } from '../jobs.ts';
import { visibleNodes } from '../node-bounds.ts';
import { renderPng, type RenderOptions } from './render.ts';

interface StillOptions extends Pick<RenderOptions, 'width' | 'height' | 'transparent'> {
  readonly traced: boolean;
}

/** A PNG of the viewport's view, on its background, as a job. It is named after the first object. */
export function makeStill({ traced, ...options }: StillOptions): Promise<File> {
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
