import type { JSHandle } from 'playwright-core';
import { formatDuration } from '../../formats/limits.ts';
import { QUALITIES } from '../../geometry/captures/fit-settings.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { FitOptions, FitReport } from '../../workbench/fit/fit.ts';
import { onStopSignal } from '../stop-signal.ts';
import { note, progress } from '../terminal.ts';
import { checkpointsInPage, type Checkpoints } from './page-checkpoints.ts';
import type { Session } from './session.ts';

const PROGRESS_MS = 500;

export interface FitJob {
  readonly sources: JSHandle<SourceFile[]>;
  readonly options: FitOptions & { readonly name: string };
  readonly checkpoints: Checkpoints;
}

/** Fits a capture in the page, and keeps a checkpoint on disk as it goes and when a signal stops it. */
export async function fitInPage(session: Session, { sources, options, checkpoints }: FitJob): Promise<FitReport> {
  const [{ page }, { name }] = [session, options];
  const kept = await checkpointsInPage(session, checkpoints, name);
  // A worker has its own answer to a signal: it hands the job back.
  if (!checkpoints.passOn) {
    onStopSignal(async () => {
      progress('Saving a checkpoint. Press Ctrl+C again to stop at once.');
      // Before the first step and after the last there is nothing to pause.
      await page.evaluate(() => window.tessera.pauseFit()).catch(() => undefined);
      const advice = kept.step() === undefined ? '' : ` Run the same command again to go on from step ${kept.step()}.`;
      note(`tessera: ${name}: the fit was interrupted.${advice}`);
    });
  }

  let hasEstimated = false;
  const showProgress = async (): Promise<void> => {
    const status = await page.evaluate(() => window.tessera.fitStatus()).catch(() => undefined);
    if (status?.state === 'saving' || status?.state === 'paused') return;
    if (status?.estimates && !hasEstimated) {
      const { estimates } = status;
      const times = QUALITIES.map((quality) => `${formatDuration(estimates[quality])} at ${quality}`);
      note(`This GPU trains ${name} in about ${times.join(', ')}.`);
      hasEstimated = true;
    }
    const left = status?.secondsLeft === undefined ? '' : `, ${formatDuration(status.secondsLeft)} left`;
    if (status)
      progress(
        `Fitting ${name}: step ${status.step} of ${status.settings.steps}${left}`,
        status.step / (status.settings.steps || 1),
      );
    else progress(`Reading ${name}`);
  };
  const timer = setInterval(() => void showProgress().catch(() => undefined), PROGRESS_MS);
  try {
    return await page.evaluate(({ sources, options, more }) => window.tessera.fit(sources, { ...options, ...more }), {
      sources,
      options,
      more: kept.options,
    });
  } finally {
    clearInterval(timer);
    progress('');
  }
}
