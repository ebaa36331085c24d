import type { ReactNode } from 'react';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { HEAT_RAMP } from '../../geometry/pictures/heat-ramp.ts';
import { formatCompact } from '../format.ts';
import { useSession } from '../stores.ts';

const CAPTIONS = {
  listed: 'Splats listed for each tile',
  visited: 'Splats visited, summed over each tile’s pixels',
  blended: 'Splats blended, summed over each tile’s pixels',
};

export function Ramp({ colors }: { colors: readonly Vec3[] }): ReactNode {
  const stops = colors.map((color) => `color(srgb ${color.join(' ')})`);
  return <div className="heat-ramp" style={{ background: `linear-gradient(to right in srgb, ${stops.join(', ')})` }} />;
}

function Legend({ caption, hotEnd }: { caption: string; hotEnd: string }): ReactNode {
  return (
    <figure className="popup heat-legend">
      <figcaption>{caption}</figcaption>
      <Ramp colors={HEAT_RAMP} />
      <div className="heat-scale hint">
        <span>0</span>
        <span>{hotEnd}</span>
      </div>
    </figure>
  );
}

export function HeatLegend(): ReactNode {
  const plane = useSession((session) => session.heatMap);
  const largest = useSession((session) => session.frame?.heatMapMax ?? 0);
  const rays = useSession(({ bvhView, rayCosts }) => (bvhView.costMap ? rayCosts : undefined));
  if (rays) {
    const caption = `Nodes and elements tested per ray: ${rays.mean.toFixed(1)} on average`;
    return <Legend caption={caption} hotEnd={formatCompact(rays.largest)} />;
  }
  if (plane === 'off') return null;
  return <Legend caption={CAPTIONS[plane]} hotEnd={largest > 0 ? formatCompact(largest) : 'No splats in view'} />;
}
