import type { ReactNode } from 'react';
import { histogramBars } from '../../geometry/compare/deviation-colors.ts';
import { formatPercent, formatSigned } from '../../geometry/compare/deviation-facts.ts';
import type { DeviationFigures } from '../../geometry/compare/deviation.ts';

/** The colours of the map from one end of its scale to the other, with a few lengths below. */
export function DeviationScale({ figures, unit }: { figures: DeviationFigures; unit?: string }): ReactNode {
  return (
    <div className="deviation-scale">
      <div>
        {histogramBars(figures).map(({ color }, bin) => (
          <span key={bin} style={{ background: color }} />
        ))}
      </div>
      <div className="hint">
        {[-1, 0, 1].map((side) => (
          <span key={side}>{side === 0 ? 0 : formatSigned(side * figures.scale, unit)}</span>
        ))}
      </div>
    </div>
  );
}

export function Histogram({ figures, unit }: { figures: DeviationFigures; unit?: string }): ReactNode {
  return (
    <figure className="deviation-histogram" role="img" aria-label="Histogram of the deviation">
      <div className="deviation-bars">
        <div className="deviation-band" style={{ width: `${(100 * figures.tolerance) / figures.scale}%` }} />
        {histogramBars(figures).map(({ from, to, share, height, color }, bin) => (
          <span key={bin} title={`${formatSigned(from, unit)} to ${formatSigned(to, unit)}: ${formatPercent(share)}`}>
            <span style={{ height: `${100 * height}%`, background: color }} />
          </span>
        ))}
      </div>
      <DeviationScale figures={figures} unit={unit} />
    </figure>
  );
}
