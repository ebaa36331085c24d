import { ChevronsLeftRight, X } from 'lucide-react';
import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { useStore } from 'zustand';
import { DEVIATION_RAMP } from '../../geometry/heat-ramp.ts';
import { compareStore, endComparison, moveDivider } from '../../workbench/compare-store.ts';
import { Ramp } from '../stage/heat-legend.tsx';
import { IconButton } from '../widgets/button.tsx';
import './comparison.css';

const KEY_STEPS: Readonly<Record<string, number>> = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 };

function drag({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void {
  if (!currentTarget.hasPointerCapture(pointerId)) return;
  const { left, width } = currentTarget.parentElement!.getBoundingClientRect();
  moveDivider((clientX - left) / width);
}

function step(event: KeyboardEvent): void {
  if (!(event.key in KEY_STEPS)) return;
  event.preventDefault();
  moveDivider(compareStore.getState().divider + KEY_STEPS[event.key]);
}

/** A child of the stage, whose width it divides. */
export function WipeDivider(): ReactNode {
  const { comparison, divider } = useStore(compareStore);
  if (comparison?.view !== 'wipe') return null;
  return (
    <div
      className="wipe"
      style={{ left: `${100 * divider}%` }}
      role="slider"
      tabIndex={0}
      aria-label="Divider"
      aria-valuenow={Math.round(100 * divider)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={step}
    >
      <span className="popup wipe-side">Before</span>
      <span className="popup wipe-grip">
        <ChevronsLeftRight aria-hidden />
      </span>
      <span className="popup wipe-side">After</span>
    </div>
  );
}

const formatLength = (length: number): string => String(Number(length.toPrecision(3)));

/** Says what the viewport is comparing, and ends that: the panel that began it may be closed. */
export function ComparisonLegend(): ReactNode {
  const view = useStore(compareStore, ({ comparison }) => comparison?.view);
  const figures = useStore(compareStore, (state) => state.figures);
  if (!view) return null;
  const heading = view === 'wipe' ? 'Comparing with the source' : 'Distance to the source, in the file’s units';
  return (
    <figure className="popup heat-legend comparison-legend" data-view={view}>
      <figcaption>
        {heading}
        <IconButton icon={X} label="End comparison" side="top" onClick={endComparison} />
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
