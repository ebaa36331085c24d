import { createStore } from 'zustand/vanilla';
import type { PassTime } from '../../engine/gpu/pass-timer.ts';
import type { SpectrumPlane, SpectrumZoom } from '../../engine/spectrum/spectrum-painter.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import {
  DEFAULT_COLOR_MAPS,
  type RadialPower,
  type SpectrumColorMap,
  type SpectrumFilter,
  type SpectrumView,
  type SpectrumWindow,
} from '../../geometry/pictures/spectrum-settings.ts';
import type { TrueResolution } from '../../ops/spectrum/resolution.ts';
import type { NodeId } from '../../scene/document.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';

export type { SpectrumZoom };

/** One of an object's textures, in the order of its `info.textures`. An opened picture is its own first texture. */
export interface TextureRef {
  readonly node: NodeId;
  readonly index: number;
}

export type SpectrumSource =
  | { readonly kind: 'viewport' }
  | ({ readonly kind: 'texture' } & TextureRef)
  | { readonly kind: 'field'; readonly node: NodeId };

/** The radial power of one picture, with the size of the part that it was taken from. */
export interface SpectrumReading extends RadialPower, Size {
  readonly window: SpectrumWindow;
  /** If the source is a texture, its whole size and the size that its content needs. */
  readonly texture?: Size & { readonly needs: TrueResolution };
}

export interface SpectrumState {
  readonly source: SpectrumSource;
  readonly window: SpectrumWindow;
  readonly view: SpectrumView;
  readonly colors: Readonly<Record<SpectrumView, SpectrumColorMap>>;
  readonly zoom: SpectrumZoom;
  /** One that is being set up. The picture shows what it would remove. */
  readonly filter?: SpectrumFilter;
  /** What the picture shows. It is a new object whenever the bins change. */
  readonly plane?: Omit<SpectrumPlane, 'bins'>;
  /** The latest that the GPU has finished, while the spectrum is shown. */
  readonly reading?: SpectrumReading;
  /** Why the source has no spectrum. */
  readonly failure?: string;
  /** They outlast the spectrum, since Stats takes its place on the page. */
  readonly passTimes: readonly PassTime[];
}

export const WHOLE_SPECTRUM: SpectrumZoom = { fx: 0, fy: 0, factor: 1 };

/** Apart from the rest of the spectrum, which loads on demand. */
export const spectrumStore = perWorkbench(() =>
  createStore<SpectrumState>(() => ({
    source: { kind: 'viewport' },
    window: 'hann',
    view: 'modulus',
    colors: DEFAULT_COLOR_MAPS,
    zoom: WHOLE_SPECTRUM,
    passTimes: [],
  })),
);

export const chooseSource = (workbench: Workbench, source: SpectrumSource): void =>
  spectrumStore(workbench).setState({ source, zoom: WHOLE_SPECTRUM });
