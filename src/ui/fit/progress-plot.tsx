import type { ReactNode } from 'react';
import type UPlot from 'uplot';
import { formatCompact } from '../format.ts';
import { token } from '../theme/theme.ts';
import { plotAxis, useUPlot } from '../widgets/use-uplot.ts';

interface ProgressPlotProps {
  readonly title: string;
  /** The latest value, in words. */
  readonly reading: string;
  /** The length of the whole run, so that the curve grows and the axis stays. */
  readonly steps: number;
  readonly points: readonly (readonly [step: number, value: number])[];
  /** The name of a colour token. */
  readonly tone: `--${string}`;
}

function plotOptions({ steps, tone }: ProgressPlotProps): UPlot.Options {
  return {
    width: 0,
    height: 0,
    padding: [8, 14, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false, range: [0, Math.max(1, steps)] } },
    axes: [
      { ...plotAxis(), size: 20, gap: 7, values: (_, ticks) => ticks.map(formatCompact) },
      { ...plotAxis(), size: 38, gap: 6, space: 28 },
    ],
    series: [{}, { stroke: token(tone), width: 1.5, points: { show: false } }],
  };
}

/** One figure against the step. */
export function ProgressPlot(props: ProgressPlotProps): ReactNode {
  const { title, reading, steps, points } = props;
  const data: UPlot.AlignedData = [points.map(([step]) => step), points.map(([, value]) => value)];
  const { host } = useUPlot(() => plotOptions(props), data, String(steps));
  return (
    <figure className="fit-chart">
      <figcaption>
        <span className="hint">{title}</span>
        <strong>{reading}</strong>
      </figcaption>
      <div ref={host} role="img" aria-label={`${title} by step`} />
    </figure>
  );
}
