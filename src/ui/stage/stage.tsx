import { useLayoutEffect, type ReactNode } from 'react';
import { sessionStore } from '../../scene/session-store.ts';
import { mountViewport } from '../../viewport/mount.ts';
import { ComparisonLegend, WipeDivider } from '../health/comparison-overlay.tsx';
import { useSceneIsEmpty } from '../stores.ts';
import { token, useTheme } from '../theme/theme.ts';
import { TimelineSlot } from '../timeline/timeline-slot.tsx';
import { Compass } from './compass.tsx';
import { EmptyPage } from './empty-page.tsx';
import { HeatLegend } from './heat-legend.tsx';
import { Notices } from './notices.tsx';
import { ToolBar } from './tool-bar.tsx';
import './stage.css';

const mount = (canvas: HTMLCanvasElement | null): (() => void) | undefined =>
  canvas ? mountViewport(canvas) : undefined;

/** The engine clears to the colour of the page around it. */
function useThemeAsBackground(): void {
  const theme = useTheme();
  useLayoutEffect(() => {
    const hex = token('--surface-sunken');
    const channel = (first: number): number => parseInt(hex.slice(first, first + 2), 16) / 255;
    sessionStore.setState({ background: [channel(1), channel(3), channel(5)] });
  }, [theme]);
}

/** The viewport, and all that floats over it. */
export function Stage(): ReactNode {
  const empty = useSceneIsEmpty();
  useThemeAsBackground();
  return (
    <>
      <div className="stage">
        <canvas ref={mount} role="img" aria-label="Viewport" tabIndex={-1} />
        {empty ? (
          <EmptyPage />
        ) : (
          <>
            <WipeDivider />
            <ToolBar />
            <Compass />
          </>
        )}
        <div className="stage-foot">
          <Notices />
          <ComparisonLegend />
          {!empty && <HeatLegend />}
        </div>
      </div>
      <TimelineSlot />
    </>
  );
}
