import { uploadPicture } from '../../engine/spectrum/picture-texture.ts';
import {
  DEFAULT_COLOR_MAPS,
  SPECTRUM_COLOR_MAPS,
  SPECTRUM_VIEWS,
  SPECTRUM_WINDOWS,
  type RadialPower,
  type SpectrumColorMap,
  type SpectrumView,
  type SpectrumWindow,
} from '../../geometry/pictures/spectrum-settings.ts';
import { csvOf } from '../../ops/spectrum/csv.ts';
import type { Peak } from '../../ops/spectrum/peaks.ts';
import { render, type RenderOptions } from '../../runtime/pictures/render.ts';
import type { Workbench } from '../workbench.ts';
import { peaksOf, planeFile } from './plane.ts';
import { stillSpectrum, textureSpectrum, type StillSpectrum } from './still.ts';
import { spectrumStore, type SpectrumReading, type TextureRef } from './store.ts';

/** With neither `texture` nor `render`, the source is the viewport's frame. */
export interface SpectrumOptions {
  readonly texture?: TextureRef;
  /** A picture of the scene, drawn off screen. */
  readonly render?: RenderOptions;
  /** By default the one chosen in the Spectrum tab. */
  readonly window?: SpectrumWindow;
}

export interface SpectrumReport extends SpectrumReading {
  readonly peaks: Peak[];
}

const FORMATS = ['png', 'csv', 'npy'] as const;
export type SpectrumFormat = (typeof FORMATS)[number];

export interface SpectrumExportOptions extends SpectrumOptions {
  /** What a PNG shows. By default it shows the log modulus, in the colours that suit the view. */
  readonly view?: SpectrumView;
  readonly colors?: SpectrumColorMap;
}

export function checkChoice(what: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) throw new RangeError(`The ${what} must be one of ${choices.join(', ')}.`);
}

async function stillOf(workbench: Workbench, options: SpectrumOptions): Promise<StillSpectrum> {
  const { window = spectrumStore(workbench).getState().window } = options;
  checkChoice('window', window, SPECTRUM_WINDOWS);
  if (options.texture && options.render) throw new TypeError('A spectrum is of a texture or of a render, not of both.');
  const engine = await workbench.runtime.engine();
  if (options.texture) return textureSpectrum(workbench, engine, options.texture, window);
  if (options.render) {
    const picture = uploadPicture(engine.gpu, await render(workbench.runtime, options.render));
    return stillSpectrum(engine, picture, window).finally(() => picture.release());
  }
  await workbench.runtime.settled();
  await engine.frames.drawnInFull();
  return engine.inTurn(() => {
    const picture = workbench.runtime.screen.isAttached ? engine.frames.last?.frame.color : undefined;
    if (!picture) throw new Error('There is no spectrum, since no viewport has drawn a frame.');
    return stillSpectrum(engine, picture, window);
  });
}

function withStill<Result>(
  workbench: Workbench,
  options: SpectrumOptions,
  use: (still: StillSpectrum) => Promise<Result>,
): Promise<Result> {
  return workbench.jobs.track(stillOf(workbench, options).then((still) => use(still).finally(() => still.release())));
}

/** Whether or not the Spectrum tab is open. */
export function measureSpectrum(workbench: Workbench, options: SpectrumOptions = {}): Promise<SpectrumReport> {
  return withStill(workbench, options, async ({ plane, reading }) => ({
    ...reading,
    peaks: await peaksOf(plane, reading.window),
  }));
}

export function radialFile({ frequencies, power }: RadialPower, name: string): File {
  return new File([csvOf({ frequency: frequencies, power })], `${name}.csv`, { type: 'text/csv' });
}

export async function exportSpectrum(
  workbench: Workbench,
  format: SpectrumFormat,
  options: SpectrumExportOptions = {},
): Promise<File> {
  const { view = 'modulus', colors = DEFAULT_COLOR_MAPS[view] } = options;
  checkChoice('format', format, FORMATS);
  checkChoice('view', view, SPECTRUM_VIEWS);
  checkChoice('colors', colors, SPECTRUM_COLOR_MAPS);
  return withStill(workbench, options, async ({ plane, reading }) =>
    format === 'csv' ? radialFile(reading, 'spectrum') : planeFile(plane, 'spectrum', format, { view, colors }),
  );
}
