import type { TextureHandle } from '../../engine/gpu/handle.ts';
import { pictureRangeDb } from '../../engine/spectrum/color-map.ts';
import { Spectrum } from '../../engine/spectrum/spectrum.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { SpectrumWindow } from '../../geometry/pictures/spectrum-settings.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { Engine } from '../../runtime/engine.ts';
import type { Workbench } from '../workbench.ts';
import { readHalfPlane, type Plane } from './plane.ts';
import type { SpectrumReading, TextureRef } from './store.ts';
import { withTexture } from './textures.ts';

/** Of a larger texture, the middle is analysed. This much fits one binding on any GPU. */
const MAX_TEXTURE_SIDE_PX = 4096;

/** The spectrum of a picture that does not change. */
export interface StillSpectrum {
  readonly plane: Plane;
  readonly reading: SpectrumReading;
  release(): void;
}

/** By default of the whole picture. */
export async function stillSpectrum(
  engine: Engine,
  picture: TextureHandle,
  window: SpectrumWindow,
  crop: Size = { width: picture.raw.width, height: picture.raw.height },
): Promise<StillSpectrum> {
  const spectrum = await Spectrum.prepare(engine.gpu, crop);
  try {
    const radial = await engine.gpu.submit('spectrum', (recorder) => {
      spectrum.transform(recorder, picture, window);
      return spectrum.readRadialPower(recorder);
    });
    const bins = spectrum.bins.retain();
    const release = (): void => bins.release();
    const plane = { engine, ...crop, bins, rangeDb: pictureRangeDb(crop) };
    return { plane, reading: { ...crop, window, ...radial }, release };
  } finally {
    spectrum.release();
  }
}

export function textureSpectrum(
  workbench: Workbench,
  engine: Engine,
  texture: TextureRef,
  window: SpectrumWindow,
): Promise<StillSpectrum> {
  return withTexture(workbench, engine, texture, async (picture) => {
    const size = { width: picture.raw.width, height: picture.raw.height };
    const [width, height] = [size.width, size.height].map((side) => Math.min(side, MAX_TEXTURE_SIDE_PX));
    // The resolution is always judged under one window, so that the answer does not change with the tab's.
    const hann = await stillSpectrum(engine, picture, 'hann', { width, height });
    let still: StillSpectrum | undefined;
    try {
      const task = { plane: await readHalfPlane(hann.plane), radial: hann.reading, size };
      const needs = await runInWorker('resolution', task);
      still = window === 'hann' ? hann : await stillSpectrum(engine, picture, window, { width, height });
      return { ...still, reading: { ...still.reading, texture: { ...size, needs } } };
    } finally {
      if (still !== hann) hann.release();
    }
  });
}
