import { X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { useStore } from 'zustand';
import { cssColor, deviationColor, LEFT_OUT_COLOR } from '../../geometry/compare/deviation-colors.ts';
import { formatDeviation, formatPercent, formatSigned } from '../../geometry/compare/deviation-facts.ts';
import { readOutTool, type ReadOut } from '../../viewport/compare-tools.ts';
import { takePointer } from '../../viewport/store.ts';
import { deviationStore, endDeviation, type ShownDeviation } from '../../workbench/compare/store.ts';
import { usePage } from '../page-store.ts';
import { workbench } from '../page-workbench.ts';
import { usePanels } from '../shell/panels.ts';
import { useScene, useSession } from '../stores.ts';
import { IconButton } from '../widgets/button.tsx';
import { DeviationScale } from './histogram.tsx';
import './compare.css';

function PointerReadOut({ figures, limits, unit }: ShownDeviation & { unit?: string }): ReactNode {
  const [readOut, setReadOut] = useState<ReadOut>();
  useEffect(() => takePointer(workbench, readOutTool(workbench, setReadOut)), []);
  if (!readOut) return null;
  const { at, distance } = readOut;
  const color =
    Math.abs(distance) > (limits.maxDistance ?? Infinity) ? LEFT_OUT_COLOR : deviationColor(distance, figures);
  return createPortal(
    <output
      className="popup deviation-read-out"
      aria-label="Deviation at the pointer"
      style={{ left: at[0], top: at[1] }}
    >
      <span style={{ background: cssColor(color) }} />
      {formatSigned(distance, unit)}
    </output>,
    document.querySelector('.stage')!,
  );
}

/** The colour map's legend, and the deviation under the pointer. The scale is left to the panel while that is open. */
export default function DeviationOverlay(): ReactNode {
  const shown = useStore(deviationStore(workbench), (state) => state.shown);
  const unit = useScene(({ scene }) => scene.unit);
  // The other tools need the pointer themselves.
  const readsOut = useSession(({ tool }) => tool === 'select' || tool === 'move');
  const [tab, isDockOpen] = [usePage((page) => page.dockTab), usePanels((panels) => panels.dock)];
  if (!shown) return null;
  const { figures } = shown;
  return (
    <figure className="popup heat-legend comparison-legend deviation-legend">
      <figcaption>
        {formatPercent(figures.within)} within ±{formatDeviation(figures.tolerance, unit)}
        <IconButton icon={X} label="Hide the deviation" side="top" onClick={() => endDeviation(workbench)} />
      </figcaption>
      {!(isDockOpen && tab === 'Compare') && <DeviationScale figures={figures} unit={unit} />}
      {readsOut && <PointerReadOut {...shown} unit={unit} />}
    </figure>
  );
}
