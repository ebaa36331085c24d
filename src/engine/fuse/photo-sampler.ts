/** Takes the looks of a surface from the photos that see it. */
import type { Photo } from '../../geometry/captures/capture.ts';
import type { Look } from '../../geometry/captures/corrections.ts';
import { LOOK, PROBE_FLOATS } from '../../geometry/looks/appearance.ts';
import type { LookSampler } from '../bake/look-sampler.ts';
import { loadPhoto } from '../fit/photos.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { pageRanges } from '../gpu/paged-array.ts';
import { entryKernels, forEach } from '../mesh/work.ts';
import type { DepthMaps } from './depth-maps.ts';

export interface PaintedPhoto {
  readonly photo: Photo;
  readonly look: Look;
}

const PROBES_PER_PAGE = 2 ** 21;
const DECODED_AT_ONCE = 6;

/** `photos` go with the views of `maps`, and are read a few at a time. The probes must have the maps' origin. */
export function photoSampler(maps: DepthMaps, photos: readonly PaintedPhoto[], pixelSize: number): LookSampler {
  return async (space, { total, spacing, slack, placeProbes, takeLooks }, { signal, onProgress }) => {
    const { gpu } = space;
    const { addPhoto, finish } = await entryKernels(gpu, { name: 'fuse/paint' }, ['addPhoto', 'finish']);
    const bilinear = gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear' });
    const pages = pageRanges(total, PROBES_PER_PAGE).map((batch) => {
      const probes = space.buffer('probes', 4 * PROBE_FLOATS * batch.count);
      gpu.submit('place probes', (recorder) => placeProbes(recorder, probes, batch));
      return { batch, probes, sums: space.buffer('colours of probes', 16 * batch.count) };
    });
    // A photo much finer than the probes would alias.
    const zoom = (1.5 * pixelSize) / spacing;
    for (let first = 0; first < photos.length; first += DECODED_AT_ONCE) {
      signal?.throwIfAborted();
      const handles = new HandleGroup();
      try {
        const loads = photos.slice(first, first + DECODED_AT_ONCE).map(({ photo }, i) => {
          const { width, height } = maps.cameras[first + i];
          return loadPhoto(gpu, handles, photo, { maxSide: zoom * Math.max(width, height), maxPixels: Infinity });
        });
        for (const [i, { photo }] of (await allStopped(loads)).entries()) {
          const painting = { look: photos[first + i].look, slack, pixelArea: pixelSize ** 2 };
          const drawn = await maps.draw(first + i);
          const bindings = { view: maps.structs[first + i], depths: maps.depths, painting, photo, drawn, bilinear };
          gpu.submit('paint', (recorder) => {
            for (const { batch, ...page } of pages) forEach(recorder, addPhoto, batch.count, { ...bindings, ...page });
          });
          onProgress?.((first + i + 1) / photos.length);
        }
      } finally {
        handles.release();
      }
    }
    for (const { batch, probes, sums } of pages) {
      gpu.submit('looks', (recorder) => {
        const looks = recorder.scratch('looks', 4 * LOOK.words * batch.count);
        forEach(recorder, finish, batch.count, { sums, looks });
        takeLooks(recorder, looks, batch);
      });
      space.free(probes, sums);
    }
  };
}
