import { useEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { SPECTRUM_WINDOWS } from '../../geometry/pictures/spectrum-settings.ts';
import { stemOf } from '../../scene/title.ts';
import { LiveSpectrum } from '../../workbench/spectrum/live.ts';
import { radialFile } from '../../workbench/spectrum/measure.ts';
import { spectrumStore, type TextureRef } from '../../workbench/spectrum/store.ts';
import { showTextureSpectrum } from '../../workbench/spectrum/texture.ts';
import { exportTexture } from '../../workbench/spectrum/textures.ts';
import { workbench } from '../page-workbench.ts';
import { Select } from '../widgets/select.tsx';
import { AliasingPane } from './aliasing-pane.tsx';
import { FilterPane, paintNotch } from './filter-pane.tsx';
import { capitalised, planeExports, SpectrumLayout, type Export, type Pane } from './layout.tsx';
import { PeaksPane } from './peaks-pane.tsx';
import { PowerPlot, ResolutionPane } from './power-panes.tsx';
import { PIXELS } from './probe.ts';
import { SurveyPane } from './survey-pane.tsx';

interface PictureSpectrumProps {
  readonly picker: ReactNode;
  readonly name: string;
  /** Without it, the source is the live view. */
  readonly texture: TextureRef | undefined;
  readonly sceneHasTextures: boolean;
}

const WINDOWS = SPECTRUM_WINDOWS.map((value) => ({
  value,
  text: value === 'none' ? 'No window' : `${capitalised(value)} window`,
}));

async function shownRadialFile(name: string): Promise<File> {
  const { reading } = spectrumStore(workbench).getState();
  if (!reading) throw new Error('There is no spectrum to export yet.');
  return radialFile(reading, name);
}

/** The spectrum runs for as long as this is mounted. */
export function PictureSpectrum({ picker, name, texture, sceneHasTextures }: PictureSpectrumProps): ReactNode {
  const window = useStore(spectrumStore(workbench), (state) => state.window);
  const paints = useStore(spectrumStore(workbench), ({ filter }) => filter?.notches !== undefined);
  const { node, index = 0 } = texture ?? {};

  useEffect(() => {
    if (node !== undefined) return showTextureSpectrum(workbench, { node, index });
    const live = new LiveSpectrum(workbench);
    return () => live.stop();
  }, [node, index]);

  const stem = `${stemOf(name)} spectrum`;
  const exports: Export[] = [
    ...planeExports(stem),
    { text: 'CSV', hint: 'The radial power', file: () => shownRadialFile(stem) },
  ];
  const panes: Pane[] = [
    { name: 'Power', content: <PowerPlot /> },
    { name: 'Peaks', content: <PeaksPane /> },
  ];
  if (texture) {
    exports.push({
      text: 'Texture',
      hint: 'The picture itself, as filtered',
      file: () => exportTexture(workbench, texture),
    });
    panes.push(
      { name: 'Resolution', content: <ResolutionPane /> },
      { name: 'Filter', content: <FilterPane key={`${node} ${index}`} texture={texture} /> },
    );
  } else panes.push({ name: 'Aliasing', content: <AliasingPane /> });
  if (sceneHasTextures) panes.push({ name: 'All textures', content: <SurveyPane /> });

  const controls = (
    <Select
      label="Window"
      value={window}
      options={WINDOWS}
      onChange={(chosen) => spectrumStore(workbench).setState({ window: chosen })}
    />
  );
  return (
    <SpectrumLayout
      {...{ picker, controls, panes, exports }}
      scale={PIXELS}
      onPaint={paints ? paintNotch : undefined}
    />
  );
}
