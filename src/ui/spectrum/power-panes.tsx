import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { decibels } from '../../geometry/pictures/spectrum-settings.ts';
import { spectrumStore } from '../../workbench/spectrum/store.ts';
import { describeResolution } from '../../workbench/spectrum/words.ts';
import { workbench } from '../page-workbench.ts';
import { Answer } from './answer.tsx';
import { Plot } from './plot.tsx';

export const POWER_RANGE_DB = [-140, 0] as const;

export function PowerPlot({ marker }: { marker?: number }): ReactNode {
  const { frequencies = [], power = [] } = useStore(spectrumStore(workbench), (state) => state.reading) ?? {};
  return (
    <Plot
      label="Radial power"
      unit="dB by cycles/px"
      frequencies={frequencies}
      curves={[{ name: 'Radial power', values: power.map(decibels), tone: 'accent' }]}
      range={POWER_RANGE_DB}
      marker={marker}
    />
  );
}

export function ResolutionPane(): ReactNode {
  const texture = useStore(spectrumStore(workbench), (state) => state.reading?.texture);
  if (!texture) return undefined;
  const { headline, detail } = describeResolution(texture);
  return (
    <>
      <Answer headline={headline}>{detail}</Answer>
      <PowerPlot marker={texture.needs.frequency} />
    </>
  );
}
