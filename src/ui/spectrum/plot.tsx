import { useEffect, type PointerEvent, type ReactNode } from 'react';
import type UPlot from 'uplot';
import { token } from '../theme/theme.ts';
import { plotAxis, useUPlot } from '../widgets/use-uplot.ts';
import { setProbe, short, useProbe } from './probe.ts';

const TONES = { accent: '--accent-text', faint: '--text-faint', warning: '--warning' } as const;

export interface Curve {
  readonly name: string;
  /** One for each frequency. */
  readonly values: readonly number[];
  readonly tone: keyof typeof TONES;
}

interface PlotProps {
  readonly label: string;
  /** Of both axes, in a few words. */
  readonly unit: string;
  /** In cycles per sample, rising from 0 to 0.5. The axis is logarithmic, so the first is left out. */
  readonly frequencies: readonly number[];
  /** The first is filled. */
  readonly curves: readonly Curve[];
  /** Fixed, so that the curves move and the axis does not. */
  readonly range: readonly [number, number];
  /** A frequency to draw a line at. */
  readonly marker?: number;
  /** The length of a sample, for the labels of the frequency axis. */
  readonly spacing?: number;
}

const LABEL_WIDTH_PX = 40;

/** Round figures in the axis's unit, the roundest first, without those whose labels would touch. */
function frequencyTicks(plot: UPlot, lowest: number, spacing: number): number[] {
  const pxPerDecade = plot.bbox.width / devicePixelRatio / Math.log10(0.5 / lowest);
  const top = Math.floor(Math.log10(0.5 / spacing));
  const round = [1, 5, 2].flatMap((digit) => [0, 1, 2, 3].map((down) => digit * 10 ** (top - down) * spacing));
  const kept: number[] = [];
  for (const tick of [0.5, ...round]) {
    const isClear = kept.every((other) => Math.abs(Math.log10(other / tick)) * pxPerDecade >= LABEL_WIDTH_PX);
    if (tick >= lowest && tick <= 0.5 && isClear) kept.push(tick);
  }
  return kept.sort((a, b) => a - b);
}

function drawMarker(plot: UPlot, frequency: number): void {
  const [{ ctx, bbox }, x] = [plot, plot.valToPos(frequency, 'x', true)];
  if (x < bbox.left) return;
  ctx.fillStyle = token('--warning');
  ctx.fillRect(Math.round(x - devicePixelRatio), bbox.top, Math.round(1.5 * devicePixelRatio), bbox.height);
}

function plotOptions({ curves, range, marker, spacing = 1 }: PlotProps): UPlot.Options {
  const axis = plotAxis();
  const series = curves.map(({ tone }, index) => ({
    stroke: token(TONES[tone]),
    width: index === 0 ? 1.5 : 1.25,
    points: { show: false },
    ...(index === 0 && { fill: token('--accent-soft'), fillTo: range[0] }),
  }));
  return {
    width: 0,
    height: 0,
    padding: [6, 12, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { size: 6 } },
    scales: {
      x: { time: false, distr: 3, range: (_, lowest) => [Math.min(lowest ?? 0.002, 0.1), 0.5] },
      y: { range: [...range] },
    },
    axes: [
      {
        ...axis,
        size: 20,
        gap: 7,
        splits: (plot, _, lowest) => frequencyTicks(plot, lowest, spacing),
        values: (_, ticks) => ticks.map((tick) => short(tick / spacing)),
      },
      { ...axis, size: 36, gap: 6, space: 22, values: (_, ticks) => ticks.map(short) },
    ],
    series: [{}, ...series],
    hooks: { draw: marker === undefined ? [] : [(plot) => drawMarker(plot, marker)] },
  };
}

export function Plot(props: PlotProps): ReactNode {
  const { label, unit, frequencies, curves, range, marker, spacing } = props;
  const { probe } = useProbe();
  const data: UPlot.AlignedData = [
    frequencies.slice(1),
    ...curves.map(({ values }) => values.slice(1).map((value) => Math.max(range[0], value))),
  ];
  const style = JSON.stringify([range, marker, spacing, curves.map(({ tone }) => tone)]);
  const { host, plot } = useUPlot(() => plotOptions(props), data, style);

  useEffect(() => {
    // uPlot hides its cursor at a negative position.
    const isOnAxis = probe && probe.frequency >= frequencies[1] && probe.frequency <= 0.5;
    const at = isOnAxis ? plot.current!.valToPos(probe.frequency, 'x') : -10;
    plot.current!.setCursor({ left: at, top: Math.min(at, 0) });
  });

  const follow = ({ clientX }: PointerEvent): void => {
    const { left, right } = plot.current!.over.getBoundingClientRect();
    const frequency = frequencies.at(1 + plot.current!.posToIdx(clientX - left));
    setProbe(frequency && clientX >= left && clientX <= right ? { frequency } : undefined);
  };

  return (
    <figure className="spectrum-chart">
      <figcaption className="hint">
        {curves.map(({ name, tone }) => (
          <span key={name} className="spectrum-key" style={{ borderColor: `var(${TONES[tone]})` }}>
            {name}
          </span>
        ))}
        <span className="truncate">{unit}</span>
      </figcaption>
      <div
        ref={host}
        className="spectrum-plot"
        role="img"
        aria-label={label}
        onPointerDown={follow}
        onPointerMove={follow}
        onPointerLeave={() => setProbe(undefined)}
      />
    </figure>
  );
}
