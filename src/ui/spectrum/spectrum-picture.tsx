import { useEffect, useRef, type PointerEvent, type ReactNode } from 'react';
import { LiveSpectrum, SPECTRUM_COLORS, SPECTRUM_RANGE_DB } from '../../workbench/spectrum-live.ts';
import { spectrumStore } from '../../workbench/spectrum-store.ts';
import { probeAt, signed, type Probe } from './probe.ts';

const FREQUENCY_TICKS = [-0.5, -0.25, 0, 0.25, 0.5];
const { low, high } = SPECTRUM_RANGE_DB;
const LEVEL_TICKS = [0, 0.25, 0.5, 0.75, 1].map((share) => low + share * (high - low));
const GRADIENT = `linear-gradient(to top, ${SPECTRUM_COLORS.map((color) => `rgb(${color.join(' ')})`).join(', ')})`;

/** Evenly spaced, from the left or from the bottom. */
function Ticks({ side, values }: { side: 'left' | 'bottom' | 'right'; values: readonly number[] }): ReactNode {
  return (
    <div className={`spectrum-ticks spectrum-ticks-${side}`} aria-hidden>
      {values.map((value) => (
        <span key={value}>{signed(value)}</span>
      ))}
    </div>
  );
}

export interface ProbeProps {
  readonly probe: Probe | undefined;
  readonly onProbe: (probe: Probe | undefined) => void;
}

/** The spectrum runs for as long as this is mounted. */
export function SpectrumPicture({ probe, onProbe }: ProbeProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);

  useEffect(() => {
    const live = new LiveSpectrum(canvas.current!);
    const observer = new ResizeObserver(([{ contentRect }]) => live.resize(contentRect.width * devicePixelRatio));
    observer.observe(canvas.current!);
    return () => {
      observer.disconnect();
      live.stop();
    };
  }, []);

  const follow = ({ currentTarget, clientX, clientY }: PointerEvent): void => {
    const { reading } = spectrumStore.getState();
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    onProbe(reading && probeAt((clientX - left) / width, (clientY - top) / height, reading));
  };

  return (
    <figure className="spectrum-picture">
      <figcaption>
        <h3>Log modulus</h3>
        <span className="hint">cycles/px</span>
      </figcaption>
      <Ticks side="left" values={FREQUENCY_TICKS} />
      <div className="spectrum-square">
        <canvas
          ref={canvas}
          role="img"
          aria-label="Log modulus"
          onPointerDown={follow}
          onPointerMove={follow}
          onPointerLeave={() => onProbe(undefined)}
        />
        {probe && <div className="spectrum-ring" style={{ width: `${200 * probe.frequency}%` }} />}
      </div>
      <Ticks side="bottom" values={FREQUENCY_TICKS} />
      <span className="spectrum-unit hint">dB</span>
      <div
        className="spectrum-legend"
        role="img"
        aria-label={`Colours from ${low} to ${high} dB`}
        style={{ background: GRADIENT }}
      />
      <Ticks side="right" values={LEVEL_TICKS} />
    </figure>
  );
}
