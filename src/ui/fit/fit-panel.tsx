import { Box, Check, FastForward, FolderOpen, Images, Pause, Play, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { furtherSteps } from '../../geometry/captures/fit-settings.ts';
import { finishFit, fitFurther, pauseFit, resumeFit } from '../../workbench/fit/fit.ts';
import { chooseQuality, fitStore, type FitStatus } from '../../workbench/fit/store.ts';
import { chooseFiles } from '../files/file-input.tsx';
import { formatCount, formatTimeLeft } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Callout, Placeholder } from '../widgets/section.tsx';
import { FitSettingsPane, QualityPicker } from './fit-settings.tsx';
import { PhotoPicker } from './photo-picker.tsx';
import { ProgressPlot } from './progress-plot.tsx';
import './fit.css';

function stateText({ state, seconds, secondsLeft }: FitStatus): string {
  if (state === 'running') return secondsLeft === undefined ? 'Fitting' : formatTimeLeft(secondsLeft);
  if (state !== 'done') return state === 'paused' ? 'Paused' : 'Saving';
  return `Done in ${seconds < 100 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`}`;
}

function NextSteps({ node, step }: Pick<FitStatus, 'node' | 'step'>): ReactNode {
  const [busy, start] = useAction();
  const makeMesh = (): void =>
    start(import('../../workbench/repair/capture-mesh.ts').then(({ meshCapture }) => meshCapture(workbench, node)));
  return (
    <>
      <Button
        icon={FastForward}
        disabled={busy}
        title={`${formatCount(furtherSteps(step))} more steps`}
        onClick={() => start(fitFurther(workbench, node))}
      >
        Train further
      </Button>
      <Button icon={Box} disabled={busy} title="With a texture from the photos" onClick={makeMesh}>
        Make a mesh
      </Button>
    </>
  );
}

function Controls({ state }: Pick<FitStatus, 'state'>): ReactNode {
  const isPaused = state === 'paused';
  return (
    <>
      <Button
        variant={isPaused ? 'primary' : 'secondary'}
        icon={isPaused ? Play : Pause}
        disabled={state === 'saving'}
        onClick={isPaused ? () => resumeFit(workbench) : () => void workbench.jobs.alertOnFailure(pauseFit(workbench))}
      >
        {isPaused ? 'Resume' : 'Pause'}
      </Button>
      <Button
        icon={Check}
        disabled={state === 'saving'}
        onClick={() => void workbench.jobs.alertOnFailure(finishFit(workbench))}
      >
        Finish now
      </Button>
    </>
  );
}

function NoCapture(): ReactNode {
  const quality = useStore(fitStore(workbench), (state) => state.quality);
  return (
    <div className="fit-empty">
      <Placeholder icon={Images}>
        Drop a video or a folder of photos, with or without their poses, and watch splats train from them.
      </Placeholder>
      <div className="fit-toolbar">
        <QualityPicker value={quality} onChange={(chosen) => chooseQuality(workbench, chosen)} />
        <Button icon={FolderOpen} onClick={() => chooseFiles('folder')}>
          Choose a capture…
        </Button>
      </div>
    </div>
  );
}

export default function FitPanel(): ReactNode {
  const status = useStore(fitStore(workbench), (state) => state.status);
  const photos = useStore(fitStore(workbench), ({ shown }) => shown?.capture.photos);
  if (!status || !photos) return <NoCapture />;
  const { node, name, step, settings, splats, losses, scores, warnings } = status;
  const [loss, score] = [losses.at(-1), scores.at(-1)];
  return (
    <div className="fit">
      <div className="fit-toolbar">
        {status.state === 'done' ? <NextSteps node={node} step={step} /> : <Controls state={status.state} />}
        <p className="truncate">
          <strong>{stateText(status)}</strong>
          <span className="hint">
            {name} · step {formatCount(step)} of {formatCount(settings.steps)} · {formatCount(splats)} splats
          </span>
        </p>
        <PhotoPicker photos={photos} holdout={settings.holdout} />
      </div>
      <div className="fit-body">
        <ProgressPlot
          title="Loss"
          reading={loss?.loss.toPrecision(3) ?? ''}
          steps={settings.steps}
          points={losses.map((point) => [point.step, point.loss])}
          tone="--accent-text"
        />
        <ProgressPlot
          title={settings.holdout ? 'Held-out PSNR' : 'PSNR on fitted photos'}
          reading={score ? `${score.psnr.toFixed(2)} dB · SSIM ${score.ssim.toFixed(3)}` : ''}
          steps={settings.steps}
          points={scores.map((point) => [point.step, point.psnr])}
          tone="--warning"
        />
        <FitSettingsPane key={node} status={status} />
      </div>
      {warnings.length > 0 && <Callout icon={TriangleAlert}>{warnings.join(' ')}</Callout>}
    </div>
  );
}
