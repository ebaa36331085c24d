import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { DEVIATION_RAMP } from '../../geometry/pictures/heat-ramp.ts';
import { endComparison, moveDivider, repairStore } from '../../workbench/repair/store.ts';
import { workbench } from '../page-workbench.ts';
import { Ramp } from '../stage/heat-legend.tsx';
import { IconButton } from '../widgets/button.tsx';
import { Wipe } from '../widgets/wipe.tsx';
import './comparison.css';

export function WipeDivider(): ReactNode {
  const { comparison, divider } = useStore(repairStore(workbench));
  return (
    comparison?.view === 'wipe' && (
      <Wipe sides={['Before', 'After']} at={divider} onMove={(to) => moveDivider(workbench, to)} />
    )
  );
}

const formatLength = (length: number): string => String(Number(length.toPrecision(3)));

/** Says what the viewport is comparing, and ends that: the panel that began it may be closed. */
export function ComparisonLegend(): ReactNode {
  const view = useStore(repairStore(workbench), ({ comparison }) => comparison?.view);
  const figures = useStore(repairStore(workbench), (state) => state.figures);
  if (!view) return null;
  const heading = view === 'wipe' ? 'Comparing with the source' : 'Distance to the source, in the file’s units';
  return (
    <figure className="popup heat-legend comparison-legend" data-view={view}>
      <figcaption>
        {heading}
        <IconButton icon={X} label="End comparison" side="top" onClick={() => endComparison(workbench)} />
      </figcaption>
      {view === 'deviation' && !figures && <p className="hint">Measuring…</p>}
      {figures && (
        <>
          <Ramp colors={DEVIATION_RAMP} />
          <div className="heat-scale">
            <span>0</span>
            <span>{formatLength(figures.scale / 2)}</span>
            <span>
              {figures.max > figures.scale && '≥ '}
              {formatLength(figures.scale)}
            </span>
          </div>
          <p className="hint">
            Mean {formatLength(figures.mean)} · largest {formatLength(figures.max)}
          </p>
        </>
      )}
    </figure>
  );
}
