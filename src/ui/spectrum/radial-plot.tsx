import { useEffect, useRef, type PointerEvent, type ReactNode } from 'react';
import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { spectrumStore, type SpectrumReading } from '../../workbench/spectrum-store.ts';
import { token, useTheme } from '../theme/theme.ts';
import { decibels, ringOf, signed } from './probe.ts';
import type { ProbeProps } from './spectrum-picture.tsx';

/** Fixed, so that the curve moves with the view and the axis does not. */
const RANGE_DB: [number, number] = [-140, 0];
/** In order of preference. */
const FREQUENCY_TICKS = [0.5, 0.1, 0.01, 0.001, 0.05, 0.005, 0.2, 0.02, 0.002];
const LABEL_WIDTH_PX = 36;

/** Without frequency zero, which a logarithmic axis has no place for. */
function plotData(reading: SpectrumReading | undefined): UPlot.AlignedData {
  if (!reading) return [[], []];
  return [reading.frequencies.slice(1), reading.power.slice(1).map((power) => Math.max(RANGE_DB[0], decibels(power)))];
}

/** Leaves out those whose labels would touch. */
function frequencyTicks(plot: UPlot, lowest: number): number[] {
  const pxPerDecade = plot.bbox.width / devicePixelRatio / Math.log10(0.5 / lowest);
  const kept: number[] = [];
  for (const tick of FREQUENCY_TICKS) {
    const isClear = kept.every((other) => Math.abs(Math.log10(other / tick)) * pxPerDecade >= LABEL_WIDTH_PX);
    if (tick >= lowest && isClear) kept.push(tick);
  }
  return kept.sort((a, b) => a - b);
}

function plotOptions(): UPlot.Options {
  const axis: UPlot.Axis = {
    stroke: token('--text-faint'),
    font: `${token('--size-small')} ${token('--font')}`,
    grid: { stroke: token('--border'), width: 1 },
    ticks: { show: false },
    filter: (_, ticks) => ticks,
    values: (_, ticks) => ticks.map(signed),
  };
  const stroke = token('--accent-text');
  return {
    width: 0,
    height: 0,
    padding: [6, 10, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { size: 7, fill: stroke } },
    scales: {
      x: { time: false, distr: 3, range: (_, lowest) => [Math.min(lowest ?? 0.002, 0.1), 0.5] },
      y: { range: RANGE_DB },
    },
    axes: [
      { ...axis, size: 20, gap: 7, splits: (plot, _, lowest) => frequencyTicks(plot, lowest) },
      { ...axis, size: 36, gap: 6, space: 22, incrs: [20, 40] },
    ],
    series: [{}, { stroke, width: 1.5, fill: token('--accent-soft'), fillTo: RANGE_DB[0], points: { show: false } }],
  };
}

/** Readings come with every frame, so they go straight to the plot and not through React. */
export function RadialPlot({ probe, onProbe }: ProbeProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(undefined);
  const theme = useTheme();

  useEffect(() => {
    const created = new UPlot(plotOptions(), plotData(spectrumStore.getState().reading), host.current!);
    plot.current = created;
    const observer = new ResizeObserver(([{ contentRect }]) =>
      created.setSize({ width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) }),
    );
    observer.observe(host.current!);
    const unsubscribe = spectrumStore.subscribe(({ reading }) => created.setData(plotData(reading)));
    return () => {
      unsubscribe();
      observer.disconnect();
      created.destroy();
    };
  }, [theme]);

  useEffect(() => {
    const { reading } = spectrumStore.getState();
    const ring = probe && reading && ringOf(probe, reading);
    // uPlot hides its cursor at a negative position.
    const at = ring ? plot.current!.valToPos(reading.frequencies[ring], 'x') : -10;
    plot.current!.setCursor({ left: at, top: Math.min(at, 0) });
  }, [probe]);

  const follow = ({ clientX }: PointerEvent): void => {
    const { reading } = spectrumStore.getState();
    const { left, right } = plot.current!.over.getBoundingClientRect();
    const frequency = reading?.frequencies.at(1 + plot.current!.posToIdx(clientX - left));
    onProbe(frequency && clientX >= left && clientX <= right ? { frequency } : undefined);
  };

  return (
    <figure className="spectrum-radial">
      <figcaption>
        <h3>Radial power</h3>
        <span className="hint">dB by cycles/px</span>
      </figcaption>
      <div
        ref={host}
        className="spectrum-plot"
        role="img"
        aria-label="Radial power"
        onPointerDown={follow}
        onPointerMove={follow}
        onPointerLeave={() => onProbe(undefined)}
      />
    </figure>
  );
}
