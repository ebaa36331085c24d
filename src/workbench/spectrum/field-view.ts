/** A mesh's distance field as a source of the Spectrum tab. The field is kept on the CPU, and only one plane on the GPU. */
import { createStore } from 'zustand/vanilla';
import { messageOf } from '../../formats/format-error.ts';
import { writeNpy } from '../../formats/npy/npy.ts';
import { DEFAULT_FIELD_RESOLUTION } from '../../geometry/meshes/dense-grid.ts';
import { DEFAULT_COLOR_MAPS, SPECTRUM_COLOR_MAPS, SPECTRUM_VIEWS } from '../../geometry/pictures/spectrum-settings.ts';
import { sliceOf, type Axis } from '../../ops/field/slices.ts';
import type { Engine } from '../../runtime/engine.ts';
import { isCancellation } from '../../runtime/jobs.ts';
import { watch } from '../../runtime/watch.ts';
import type { NodeId } from '../../scene/document.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { distanceField, type FieldAnalysis } from './field.ts';
import { checkChoice, radialFile, type SpectrumExportOptions, type SpectrumFormat } from './measure.ts';
import { planeFile, showPlane, type Plane } from './plane.ts';
import { spectrumStore } from './store.ts';

export interface FieldView {
  readonly resolution: number;
  /** Both the field and its spectrum are sliced across it. */
  readonly axis: Axis;
  /** Of the spectrum's slice, along the axis: from 0 to 0.5 cycles per voxel. */
  readonly frequency: number;
  readonly field?: FieldAnalysis;
}

export const FIELD_RANGE_DB = { low: -130, high: -30 } as const;
/** Without a graphics card, this is what a few seconds buy. */
const SOFTWARE_RESOLUTION = 64;

/** It starts afresh for each object. */
export const fieldStore = perWorkbench((workbench) => {
  const resolution = workbench.runtime.liveEngine?.gpu.adapter.software
    ? SOFTWARE_RESOLUTION
    : DEFAULT_FIELD_RESOLUTION;
  const first: FieldView = { resolution, axis: 2, frequency: 0 };
  const store = createStore(() => first);
  watch({ sources: [spectrumStore(workbench)], inputs: () => [spectrumStore(workbench).getState().source] }, () =>
    store.setState(first),
  );
  return store;
});

/** The caller releases its bins. */
function spectrumSlice(engine: Engine, field: FieldAnalysis, axis: Axis, frequency: number): Plane {
  const { width, height, values } = sliceOf(field, field.bins, axis, Math.round(frequency * field.size[axis]));
  // A picture's rows run down, and the slice's axis up.
  const mirrored = new Float32Array(values.length);
  for (let row = 0; row < height; row++)
    mirrored.set(values.subarray(2 * width * row, 2 * width * (row + 1)), 2 * width * ((height - row) % height));
  const bins = engine.gpu.memory.upload({ label: 'slice of a spectrum', owner: 'spectrum' }, mirrored);
  return { engine, width, height, bins, rangeDb: FIELD_RANGE_DB };
}

/** Measures a node's field and shows slices of its spectrum. Returns the function that stops it. */
export function showFieldSpectrum(workbench: Workbench, node: NodeId, resolution: number): () => void {
  const controller = new AbortController();
  let plane: Plane | undefined;
  const show = (): void => {
    const [{ field, axis, frequency }, engine, before] = [
      fieldStore(workbench).getState(),
      workbench.runtime.liveEngine,
      plane,
    ];
    plane = field && engine && spectrumSlice(engine, field, axis, frequency);
    showPlane(workbench, plane);
    before?.bins.release();
  };
  const unwatch = watch(
    {
      sources: [fieldStore(workbench), workbench.session],
      inputs: () => [fieldStore(workbench).getState(), workbench.runtime.liveEngine],
    },
    show,
  );
  distanceField(workbench, node, { resolution, signal: controller.signal }).then(
    (field) => controller.signal.aborted || fieldStore(workbench).setState({ field }),
    (error: unknown) => {
      const failure = isCancellation(error) ? 'It was cancelled. Choose another resolution.' : messageOf(error);
      if (!controller.signal.aborted) spectrumStore(workbench).setState({ failure });
    },
  );
  return () => {
    controller.abort();
    fieldStore(workbench).setState({ field: undefined });
    spectrumStore(workbench).setState({ failure: undefined });
    unwatch();
  };
}

export type FieldExportOptions = Pick<SpectrumExportOptions, 'view' | 'colors'>;

/** A field's spectrum: its radial power, all its bins as NumPy's `fftn` orders them, or a picture of its middle plane. */
export async function exportFieldSpectrum(
  workbench: Workbench,
  field: FieldAnalysis,
  format: SpectrumFormat,
  { view = 'modulus', colors = DEFAULT_COLOR_MAPS[view] }: FieldExportOptions = {},
): Promise<File> {
  checkChoice('format', format, ['png', 'csv', 'npy']);
  checkChoice('view', view, SPECTRUM_VIEWS);
  checkChoice('colors', colors, SPECTRUM_COLOR_MAPS);
  const name = 'field spectrum';
  if (format === 'csv') return radialFile(field, name);
  if (format === 'npy')
    return new File([writeNpy({ data: field.bins, shape: field.size.toReversed(), complex: true })], `${name}.npy`);
  const plane = spectrumSlice(await workbench.runtime.engine(), field, 2, 0);
  return planeFile(plane, name, format, { view, colors }).finally(() => plane.bins.release());
}
