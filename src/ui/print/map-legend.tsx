import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { MAP_COLORS, overhangColor, wallColor } from '../../geometry/health/print-maps.ts';
import { printMapStore } from '../../workbench/print/store.ts';
import { formatNumber, formatShare } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { Ramp } from '../stage/heat-legend.tsx';
import './print.css';

const STOPS = 180;
const short = (value: number): string => formatNumber(Number(value.toPrecision(3)));

export default function MapLegend(): ReactNode {
  const shown = useStore(printMapStore(workbench), (state) => state.shown);
  if (!shown?.figures) return undefined;
  const [isWalls, { limit, area, share, worst }] = [shown.kind === 'walls', shown.figures];
  const [end, unit, colorOf] = isWalls ? [2 * limit, ' mm', wallColor] : [90, '°', overhangColor];
  const colors = Array.from({ length: STOPS + 1 }, (_, stop) => colorOf((end * stop) / STOPS, limit));
  const beyond = `${isWalls ? 'thinner' : 'steeper'} than ${short(limit)}${unit}`;
  return (
    <figure className="popup heat-legend print-legend">
      <figcaption>
        {isWalls ? 'Wall thickness' : 'Overhang, from upright'}
        {!isWalls && (
          <span className="hint">
            <i style={{ background: `color(srgb ${MAP_COLORS.bed.join(' ')})` }} /> On the bed
          </span>
        )}
      </figcaption>
      <Ramp colors={colors} />
      <div className="heat-scale">
        <span>0</span>
        <b style={{ left: `${(100 * limit) / end}%` }}>{short(limit) + unit}</b>
        <span>{isWalls ? `≥ ${short(end)}` : '90°'}</span>
      </div>
      <p className="hint">
        {worst === undefined
          ? `Nothing is ${beyond}.`
          : `${short(area)} mm² (${formatShare(share)}) is ${beyond}${isWalls ? `, down to ${short(worst)} mm` : ''}.`}
      </p>
    </figure>
  );
}
