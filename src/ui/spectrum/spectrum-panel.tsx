import { Radar, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { spectrumStore } from '../../workbench/spectrum-store.ts';
import { useSceneIsEmpty } from '../stores.ts';
import { Callout, Facts, Placeholder, Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { probeFacts, type Probe } from './probe.ts';
import { RadialPlot } from './radial-plot.tsx';
import { SpectrumPicture } from './spectrum-picture.tsx';
import './spectrum-panel.css';

const WINDOWS = [
  { value: 'hann', text: 'Hann' },
  { value: 'none', text: 'None' },
] as const;

function Details({ probe }: { probe: Probe | undefined }): ReactNode {
  const { window, reading } = useStore(spectrumStore);
  return (
    <div className="spectrum-details">
      <Row label="Window">
        <Segmented
          label="Window"
          value={window}
          options={WINDOWS}
          onChange={(chosen) => spectrumStore.setState({ window: chosen })}
        />
      </Row>
      <Facts facts={[['Crop', reading ? `${reading.width} × ${reading.height} px` : '–']]} />
      <section aria-label="At the pointer">
        <h3>At the pointer</h3>
        <Facts facts={probeFacts(probe, reading)} />
      </section>
    </div>
  );
}

export default function SpectrumPanel(): ReactNode {
  const empty = useSceneIsEmpty();
  const failure = useStore(spectrumStore, (state) => state.failure);
  const [probe, setProbe] = useState<Probe>();
  if (empty) return <Placeholder icon={Radar}>Open a file to see which frequencies the view holds.</Placeholder>;
  return (
    <div className="spectrum">
      <SpectrumPicture probe={probe} onProbe={setProbe} />
      {failure ? (
        <Callout icon={TriangleAlert}>
          <strong>There is no spectrum at this size.</strong> {failure}
        </Callout>
      ) : (
        <RadialPlot probe={probe} onProbe={setProbe} />
      )}
      <Details probe={probe} />
    </div>
  );
}
