import { visibleNodes } from '../../runtime/node-bounds.ts';
import { renderPng, type RenderOptions } from '../../runtime/pictures/render.ts';
import { stemOf } from '../../scene/title.ts';
import type { Workbench } from '../workbench.ts';

interface StillOptions extends Pick<RenderOptions, 'width' | 'height' | 'transparent'> {
  readonly traced: boolean;
}

/** A PNG of the viewport's view, on its background, as a job. It is named after the first object. */
export function makeStill(workbench: Workbench, { traced, ...options }: StillOptions): Promise<File> {
  const { background } = workbench.session.getState();
  const name = `${stemOf(visibleNodes(workbench.runtime)[0]?.name ?? '') || 'scene'}.png`;
  return workbench.jobs.run(`${traced ? 'Tracing' : 'Drawing'} ${name}`, async (context) => {
    const { png } = await renderPng(workbench.runtime, {
      ...options,
      ...context,
      camera: 'viewport',
      background,
      asInPage: true,
      mode: traced ? 'trace' : 'raster',
    });
    return new File([png], name, { type: 'image/png' });
  });
}
