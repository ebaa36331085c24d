import { useEffect, useRef, type CSSProperties, type PointerEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { SpectrumView } from '../../geometry/pictures/spectrum-settings.ts';
import { attachSpectrumCanvas, COLOR_MAPS } from '../../workbench/spectrum/plane.ts';
import { spectrumStore, WHOLE_SPECTRUM } from '../../workbench/spectrum/store.ts';
import { workbench } from '../page-workbench.ts';
import { probeAt, setProbe, short, signed, useMarks, useProbe, type Frequency, type Scale } from './probe.ts';
import { frequencyAt, panned, zoomed, type Point } from './zoom.ts';

export const VIEW_NAMES: Readonly<Record<SpectrumView, string>> = {
  modulus: 'Log modulus',
  phase: 'Phase',
  real: 'Real',
  imaginary: 'Imaginary',
};

const WHEEL_PX_PER_DOUBLING = 200;

/** Evenly spaced, from the left or from the bottom. */
function Ticks({ side, labels }: { side: 'left' | 'bottom' | 'right'; labels: readonly string[] }): ReactNode {
  return (
    <div className={`spectrum-ticks spectrum-ticks-${side}`} aria-hidden>
      {labels.map((label, index) => (
        <span key={index}>{label}</span>
      ))}
    </div>
  );
}

/** From the bottom. The real and imaginary parts are logarithmic to either side of zero. */
function legendLabels(view: SpectrumView, { low, high }: { low: number; high: number }): string[] {
  if (view === 'phase') return [-180, -90, 0, 90, 180].map((degrees) => `${signed(degrees)}°`);
  if (view === 'modulus') return [0, 1, 2, 3, 4].map((step) => `${short(low + (step * (high - low)) / 4)} dB`);
  const [half, full] = [(low + high) / 2, high].map((db) => signed((10 ** (db / 20)).toExponential(0)));
  return [`−${full}`, `−${half}`, '0', half, full];
}

function Legend(): ReactNode {
  const { view, colors, plane } = useStore(spectrumStore(workbench));
  const labels = plane ? legendLabels(view, plane.rangeDb) : [];
  return (
    <>
      <div
        className="spectrum-legend"
        role="img"
        aria-label={plane ? `Colours from ${labels[0]} to ${labels.at(-1)}` : 'Colours'}
        style={{ background: `linear-gradient(to top, ${COLOR_MAPS[colors[view]].join(', ')})` }}
      />
      <Ticks side="right" labels={labels} />
    </>
  );
}

function pointOf(canvas: Element, { clientX, clientY }: { clientX: number; clientY: number }): Point {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height];
}

export interface PictureProps {
  readonly scale: Scale;
  /** With it, dragging paints, and panning takes Shift or another button. */
  readonly onPaint?: (at: Frequency) => void;
}

export function SpectrumPicture({ scale, onPaint }: PictureProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const last = useRef<Point>([0, 0]);
  const view = useStore(spectrumStore(workbench), (state) => state.view);
  const zoom = useStore(spectrumStore(workbench), (state) => state.zoom);
  const { probe } = useProbe();
  const { marks = [] } = useMarks();

  useEffect(() => {
    const element = canvas.current!;
    const attached = attachSpectrumCanvas(workbench, element);
    const observer = new ResizeObserver(([{ contentRect }]) => attached.resize(contentRect.width * devicePixelRatio));
    observer.observe(element);
    // React's own wheel listeners are passive, and could not keep the dock from scrolling.
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      const times = 2 ** (-event.deltaY / WHEEL_PX_PER_DOUBLING);
      spectrumStore(workbench).setState((state) => ({ zoom: zoomed(state.zoom, times, pointOf(element, event)) }));
    };
    element.addEventListener('wheel', onWheel, { passive: false });
    return () => {
      element.removeEventListener('wheel', onWheel);
      observer.disconnect();
      attached.detach();
      setProbe(undefined);
    };
  }, []);

  const follow = (event: PointerEvent): void => {
    const [point, from] = [pointOf(event.currentTarget, event), last.current];
    last.current = point;
    const dragging = event.currentTarget.hasPointerCapture(event.pointerId);
    const painting = dragging && onPaint && event.buttons === 1 && !event.shiftKey;
    if (dragging && !painting) {
      spectrumStore(workbench).setState((state) => ({
        zoom: panned(state.zoom, [point[0] - from[0], point[1] - from[1]]),
      }));
    }
    const { plane, zoom: shown } = spectrumStore(workbench).getState();
    if (!plane || point.some((share) => share < 0 || share > 1)) return setProbe(undefined);
    setProbe(probeAt(frequencyAt(shown, point), plane));
    if (painting) onPaint(frequencyAt(shown, point));
  };

  const press = (event: PointerEvent): void => {
    event.currentTarget.setPointerCapture(event.pointerId);
    last.current = pointOf(event.currentTarget, event);
    follow(event);
  };

  const ticks = (middle: number): string[] =>
    [-0.5, 0, 0.5].map((share) => short(Number((middle + share / zoom.factor).toFixed(3)) / scale.spacing));
  const percent = (frequency: number): number => 100 * frequency * zoom.factor;
  const placeOf = (fx: number, fy: number): CSSProperties => ({
    left: `${50 + percent(fx - zoom.fx)}%`,
    top: `${50 + percent(fy - zoom.fy)}%`,
  });
  return (
    <figure className="spectrum-picture">
      <Ticks side="left" labels={ticks(-zoom.fy)} />
      <div className="spectrum-square">
        <canvas
          ref={canvas}
          role="img"
          aria-label={VIEW_NAMES[view]}
          onPointerDown={press}
          onPointerMove={follow}
          onPointerLeave={() => setProbe(undefined)}
          onDoubleClick={() => onPaint ?? spectrumStore(workbench).setState({ zoom: WHOLE_SPECTRUM })}
        />
        {marks
          .flatMap(({ fx, fy }) => [placeOf(fx, fy), placeOf(-fx, -fy)])
          .map((place, index) => (
            <div key={index} className="spectrum-ring spectrum-mark" style={place} />
          ))}
        {probe && (
          <div className="spectrum-ring" style={{ ...placeOf(0, 0), width: `${2 * percent(probe.frequency)}%` }} />
        )}
      </div>
      <Ticks side="bottom" labels={ticks(zoom.fx)} />
      <Legend />
    </figure>
  );
}
