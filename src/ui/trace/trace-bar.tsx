import { Aperture, Camera, Clapperboard, SlidersHorizontal, type LucideIcon } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { traceSettingsOf } from '../../runtime/trace-request.ts';
import { COMMANDS } from '../commands.ts';
import { formatCount } from '../format.ts';
import { useScene, useSession } from '../stores.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { OnDemand } from '../widgets/on-demand.tsx';
import { Popover } from '../widgets/popover.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';
import './trace-bar.css';

const TracePanel = lazy(() => import('./trace-panel.tsx'));
const StillPanel = lazy(() => import('./still-panel.tsx'));
const VideoPanel = lazy(() => import('../cameras/video-panel.tsx'));

function SampleCount(): ReactNode {
  const { state, samples } = useSession((session) => session.trace);
  const wanted = useScene(({ scene }) => traceSettingsOf(scene).samples);
  const counted = `${formatCount(Math.floor(samples))}${state === 'done' ? '' : ` of ${formatCount(wanted)}`}`;
  const texts = { off: 'Paused', preparing: 'Preparing…', failed: 'Cannot trace' } as Record<string, string>;
  return (
    <span className="sample-count">
      {texts[state] ?? `${counted} ${wanted === 1 ? 'sample' : 'samples'}`}
      {state === 'tracing' && <i style={{ scale: `${Math.min(1, samples / wanted)} 1` }} />}
    </span>
  );
}

interface PanelButtonProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly holdOpen?: boolean;
  readonly children: ReactNode;
}

function PanelButton({ icon, label, holdOpen, children }: PanelButtonProps): ReactNode {
  return (
    <Popover title={label} side="top" holdOpen={holdOpen} trigger={<IconButton icon={icon} label={label} side="top" />}>
      <OnDemand>{children}</OnDemand>
    </Popover>
  );
}

/** The switch between the two renderers, with the tracer's progress and settings, and the ways to save a picture or a video. */
export function TraceBar(): ReactNode {
  const traced = useScene(({ scene }) => scene.view.traced ?? false);
  const { label, shortcuts, run } = COMMANDS.trace;
  return (
    <div className="popup trace-bar" role="group" aria-label="Rendering">
      {traced && <SampleCount />}
      {traced && (
        <PanelButton icon={SlidersHorizontal} label="Tracing settings" holdOpen>
          <TracePanel />
        </PanelButton>
      )}
      <Tooltip text={label} shortcut={shortcuts[0]} side="top">
        <Button variant="ghost" icon={Aperture} role="switch" aria-checked={traced} onClick={run}>
          Trace
        </Button>
      </Tooltip>
      <PanelButton icon={Camera} label="Save a picture">
        <StillPanel />
      </PanelButton>
      <PanelButton icon={Clapperboard} label="Make a video">
        <VideoPanel />
      </PanelButton>
    </div>
  );
}
