import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { readShownBin } from '../../workbench/spectrum/plane.ts';
import { spectrumStore } from '../../workbench/spectrum/store.ts';
import { workbench } from '../page-workbench.ts';
import { Facts } from '../widgets/section.tsx';
import { probeFacts, useProbe, type Scale } from './probe.ts';

/** The line under the picture: what the pointer is on. */
export function ReadOut({ scale }: { scale: Scale }): ReactNode {
  const { probe } = useProbe();
  const { plane, reading } = useStore(spectrumStore(workbench));
  const [value, setValue] = useState<Float32Array>();
  const { fx, fy } = probe?.bin ?? {};

  useEffect(() => {
    if (fx === undefined || fy === undefined) return;
    void workbench.jobs.alertOnFailure(readShownBin(workbench, fx, fy).then(setValue));
  }, [fx, fy, plane]);

  const ringPower = probe && reading?.power[reading.frequencies.indexOf(probe.frequency)];
  return (
    <footer className="spectrum-read-out">
      {probe ? (
        <Facts facts={probeFacts(probe, scale, { value, ringPower })} />
      ) : (
        <p className="hint truncate">In cycles/{scale.unit}. Point to read a wave, scroll to zoom, drag to pan.</p>
      )}
      {reading && (
        <span className="hint">
          {reading.texture && reading.texture.width * reading.texture.height > reading.width * reading.height
            ? 'The middle '
            : ''}
          {reading.width} × {reading.height} px
        </span>
      )}
    </footer>
  );
}
