import { lazy, useLayoutEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { partsBelow } from '../../geometry/models/parts.ts';
import { mountViewport } from '../../viewport/mount.ts';
import type { Pointer } from '../../viewport/pointer-tool.ts';
import { deviationStore } from '../../workbench/compare/store.ts';
import { selectParts } from '../../workbench/parts/select-parts.ts';
import { partTree } from '../../workbench/parts/target.ts';
import { printMapStore } from '../../workbench/print/store.ts';
import { pick } from '../../workbench/rays/pick.ts';
import { select } from '../../workbench/selection.ts';
import { ComparisonLegend, WipeDivider } from '../health/comparison-overlay.tsx';
import { PagePopups } from '../menus/page-popups.tsx';
import { ViewsMenu } from '../menus/views-menu.tsx';
import { usePage } from '../page-store.ts';
import { workbench } from '../page-workbench.ts';
import { useSceneIsEmpty, useSession } from '../stores.ts';
import { token, useTheme } from '../theme/theme.ts';
import { TimelineSlot } from '../timeline/timeline-slot.tsx';
import { TraceBar } from '../trace/trace-bar.tsx';
import { OnDemand } from '../widgets/on-demand.tsx';
import { Compass } from './compass.tsx';
import { EmptyPage } from './empty-page.tsx';
import { HeatLegend } from './heat-legend.tsx';
import { NewNoteCard } from './note-card.tsx';
import { Notices } from './notices.tsx';
import { ToolBar } from './tool-bar.tsx';
import './stage.css';

const DeviationOverlay = lazy(() => import('../compare/deviation-overlay.tsx'));
const MapLegend = lazy(() => import('../print/map-legend.tsx'));
const PhotoWipe = lazy(() => import('../fit/photo-wipe.tsx'));
const Pins = lazy(() => import('./pins.tsx'));

/** A right click first selects what it is on, unless that is selected already. */
async function openMenu(canvas: HTMLCanvasElement, { at, inFrame }: Pointer): Promise<void> {
  const hit = await pick(workbench, ...inFrame);
  const { selectedNodes, selectedParts } = workbench.session.getState();
  if (!hit) select(workbench, []);
  else if (!selectedNodes.includes(hit.node)) select(workbench, [hit.node]);
  else if (selectedParts && !partsBelow(partTree(workbench, hit.node).model.parts, selectedParts.parts)[hit.part]) {
    selectParts(workbench, { node: hit.node, parts: [hit.part] });
  }
  const { x, y } = canvas.getBoundingClientRect();
  usePage.setState({ menuAt: { x: x + at[0], y: y + at[1] } });
}

const mount = (canvas: HTMLCanvasElement | null): (() => void) | undefined =>
  canvas
    ? mountViewport(workbench, canvas, (pointer) => void workbench.jobs.alertOnFailure(openMenu(canvas, pointer)))
    : undefined;

/** The engine clears to the colour of the page around it. */
function useThemeAsBackground(): void {
  const theme = useTheme();
  useLayoutEffect(() => {
    const hex = token('--surface-sunken');
    const channel = (first: number): number => parseInt(hex.slice(first, first + 2), 16) / 255;
    workbench.session.setState({ background: [channel(1), channel(3), channel(5)] });
  }, [theme]);
}

/** The viewport, and all that floats over it. */
export function Stage(): ReactNode {
  const empty = useSceneIsEmpty();
  const showsPoses = useSession(({ foundSoFar }) => foundSoFar !== undefined);
  const showsPhoto = useSession(({ photo }) => photo !== undefined);
  const showsDeviation = useStore(deviationStore(workbench), ({ shown }) => shown !== undefined);
  const showsMap = useStore(printMapStore(workbench), ({ shown }) => shown !== undefined);
  useThemeAsBackground();
  return (
    <>
      <div className="stage">
        <canvas ref={mount} role="img" aria-label="Viewport" tabIndex={empty ? -1 : 0} />
        <div className="sight" />
        {empty ? (
          !showsPoses && <EmptyPage />
        ) : (
          <>
            <OnDemand>
              <Pins />
            </OnDemand>
            <NewNoteCard />
            <WipeDivider />
            {showsPhoto && (
              <OnDemand>
                <PhotoWipe />
              </OnDemand>
            )}
            <ToolBar />
            <Compass />
            <ViewsMenu />
            <TraceBar />
          </>
        )}
        <div className="stage-foot">
          <Notices />
          <ComparisonLegend />
          {showsDeviation && (
            <OnDemand>
              <DeviationOverlay />
            </OnDemand>
          )}
          {showsMap && (
            <OnDemand>
              <MapLegend />
            </OnDemand>
          )}
          {!empty && <HeatLegend />}
        </div>
      </div>
      <TimelineSlot />
      <PagePopups />
    </>
  );
}
