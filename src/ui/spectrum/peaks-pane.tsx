import { useEffect, useState, type ReactNode } from 'react';
import { followPeaks, type Peak } from '../../workbench/spectrum/plane.ts';
import { spectrumStore } from '../../workbench/spectrum/store.ts';
import { workbench } from '../page-workbench.ts';
import { angleText, levelText, setProbe, short, useMarks } from './probe.ts';
import { panned } from './zoom.ts';

const PEAK_ZOOM = 4;

/** The peaks of the picture, which are ringed in it for as long as they are `wanted`. */
export function useMarkedPeaks(wanted = true): Peak[] | undefined {
  const [peaks, setPeaks] = useState<Peak[]>();
  useEffect(() => (wanted ? followPeaks(workbench, setPeaks) : undefined), [wanted]);
  useEffect(() => {
    useMarks.setState({ marks: wanted ? peaks : undefined });
    return () => useMarks.setState({ marks: undefined });
  }, [peaks, wanted]);
  return peaks;
}

export function PeaksPane(): ReactNode {
  const peaks = useMarkedPeaks();
  useEffect(() => () => setProbe(undefined), []);
  if (!peaks) return undefined;
  if (peaks.length === 0)
    return <p className="hint">No wave stands out: there are no stripes or repeating patterns.</p>;
  return (
    <div className="spectrum-table" onPointerLeave={() => setProbe(undefined)}>
      <table>
        <thead>
          <tr>
            {['Wavelength', 'Cycles/px', 'Angle', 'Power'].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {peaks.map(({ fx, fy, power }, rank) => {
            const [bin, frequency] = [{ fx, fy }, Math.hypot(fx, fy)];
            return (
              <tr
                key={rank}
                onPointerEnter={() => setProbe({ frequency, bin })}
                onClick={() =>
                  spectrumStore(workbench).setState({ zoom: panned({ ...bin, factor: PEAK_ZOOM }, [0, 0]) })
                }
              >
                <td>
                  <button title="Zoom to it">{short(1 / frequency)} px</button>
                </td>
                <td>{short(frequency)}</td>
                <td>{angleText(bin)}</td>
                <td>{levelText(power)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
