import { Progress } from '@base-ui/react/progress';
import { Check, Cpu, Keyboard, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Job } from '../../runtime/jobs.ts';
import { buttonFor, COMMANDS } from '../commands.ts';
import { formatContents } from '../contents.ts';
import { formatTimeLeft } from '../format.ts';
import { LinkHosts } from '../share/link-hosts.tsx';
import { useScene, useSceneIsEmpty, useSession } from '../stores.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { Popover } from '../widgets/popover.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';
import './status-bar.css';

const CAMERA_HELP = ['Drag to orbit', 'Shift-drag to pan', 'Scroll to zoom', 'Right button and WASD to fly'];
const SELECTING_HELP = ['Alt-drag to orbit', 'Middle drag to pan', ...CAMERA_HELP.slice(2)];

function JobRow({ job: { label, progress, secondsLeft, cancel } }: { job: Job }): ReactNode {
  return (
    <div className="job">
      <span className="truncate">{label}</span>
      <Progress.Root aria-label={label} value={progress === undefined ? null : Math.round(100 * progress)}>
        <Progress.Track className="job-track">
          <Progress.Indicator className="job-done" />
        </Progress.Track>
      </Progress.Root>
      {secondsLeft !== undefined && <span className="job-time">{formatTimeLeft(secondsLeft)}</span>}
      <Button variant="ghost" onClick={cancel}>
        Cancel
      </Button>
    </div>
  );
}

function Jobs({ jobs: [oldest, ...others] }: { jobs: readonly Job[] }): ReactNode {
  return (
    <>
      <JobRow key={oldest.id} job={oldest} />
      {others.length > 0 && (
        <Popover title="Also running" side="top" trigger={<Button variant="ghost">{`${others.length} more`}</Button>}>
          {others.map((job) => (
            <JobRow key={job.id} job={job} />
          ))}
        </Popover>
      )}
    </>
  );
}

function VisibleContents(): ReactNode {
  const shown = useScene(useShallow(({ scene }) => scene.nodes.filter((node) => node.visible)));
  const assets = useSession((session) => session.assets);
  const edited = useSession((session) => session.editedInfo);
  const infos = shown.flatMap(({ id, asset }) => (assets[asset] ? { ...assets[asset], ...edited[id] } : []));
  return <span className="truncate">{formatContents(infos).join('  ·  ')}</span>;
}

function Streaming(): ReactNode {
  const isStreamed = useSession(({ assets }) => Object.values(assets).some((info) => info.isStreamed));
  const percent = useSession(({ detail }) =>
    detail.state === 'sharp' ? undefined : Math.floor(100 * detail.progress),
  );
  return (
    isStreamed &&
    percent !== undefined && <span className="status-item status-optional">{`Streaming ${percent}%`}</span>
  );
}

function SaveState(): ReactNode {
  const save = useSession((session) => session.save);
  const empty = useSceneIsEmpty();
  if (save === 'off' || empty) return null;
  return (
    <span className="status-item status-optional" data-warning={save === 'failed' || undefined}>
      {save === 'saved' && <Check aria-hidden />}
      {save === 'failed' && <TriangleAlert aria-hidden />}
      {{ saving: 'Saving…', saved: 'Saved in this browser', failed: 'Not saved' }[save]}
    </span>
  );
}

function Adapter(): ReactNode {
  const gpu = useSession((session) => session.gpu);
  if (gpu.state !== 'ready') {
    return (
      <span className="status-item">{gpu.state === 'recovering' ? 'Restarting the GPU…' : 'Starting the GPU…'}</span>
    );
  }
  const explanation = gpu.software
    ? 'The browser is drawing on the processor, which is slow. Turn on graphics acceleration in its settings.'
    : 'The graphics card that Tessera runs on';
  return (
    <Tooltip text={explanation} side="top">
      <span className="status-item" data-warning={gpu.software || undefined}>
        <Cpu aria-hidden />
        <span className="truncate">{gpu.software ? `${gpu.adapter} (software)` : gpu.adapter}</span>
      </span>
    </Tooltip>
  );
}

export function StatusBar(): ReactNode {
  const jobs = useSession((session) => session.jobs);
  const empty = useSceneIsEmpty();
  const help = useSession(({ tool }) => (tool === 'splats' ? SELECTING_HELP : CAMERA_HELP));
  return (
    <footer className="status-bar">
      <div className="status-work">{jobs.length > 0 ? <Jobs jobs={jobs} /> : <VisibleContents />}</div>
      {!empty && jobs.length === 0 && <span className="status-help">{help.join('  ·  ')}</span>}
      <div className="status-system">
        <Streaming />
        <LinkHosts />
        <SaveState />
        <Adapter />
        <IconButton {...buttonFor(COMMANDS.shortcuts)} icon={Keyboard} side="top" />
      </div>
    </footer>
  );
}
