import type { ReactNode } from 'react';
import type { TraceSettings } from '../../geometry/rays/trace-settings.ts';
import { setTraceSettings } from '../../workbench/view/trace.ts';
import { workbench } from '../page-workbench.ts';
import { Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';

const TONE_MAPS: readonly { value: TraceSettings['toneMap']; text: string }[] = [
  { value: 'neutral', text: 'Neutral' },
  { value: 'filmic', text: 'Filmic' },
  { value: 'none', text: 'None' },
];

export function ToneMapRow({ toneMap: current }: Pick<TraceSettings, 'toneMap'>): ReactNode {
  return (
    <Row label="Tone map">
      <Segmented
        label="Tone map"
        value={current}
        options={TONE_MAPS}
        onChange={(toneMap) => setTraceSettings(workbench, { toneMap })}
      />
    </Row>
  );
}
