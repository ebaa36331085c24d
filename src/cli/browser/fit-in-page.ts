import type { JSHandle } from 'playwright-core';
import { formatDuration } from '../../formats/limits.ts';
import { QUALITIES } from '../../geometry/captures/fit-settings.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { FitState } from '../../storage/fit-checkpoints.ts';
import type { FitOptions, FitReport } from '../../workbench/fit/fit.ts';
import { causeOf } from '../errors.ts';
import type { CheckpointFiles, FoundCheckpoint } from '../fit-checkpoint.ts';
import { onStopSignal } from '../stop-signal.ts';
import { note, progress, warn } from '../terminal.ts';
import { chooseFiles } from './open-in-page.ts';
import type { Session } from './session.ts';

const PROGRESS_MS = 500;

export interface FitJob {
  readonly sources: JSHandle<SourceFile[]>;
  readonly options: FitOptions & { readonly name: string };
  readonly checkpoints: CheckpointFiles;
  readonly from: FoundCheckpoint | undefined;
}

/** Fits a capture in the page, and keeps a checkpoint on disk as it goes and when a signal stops it. */
export async function fitInPage(session: Session, { sources, options, checkpoints, from }: FitJob): Promise<FitReport> {
  const [{ page }, { name }, inbox] = [session, options, session.inbox()];
  let [keptStep, hasWarned] = [from?.state.step, false];
  await page.exposeFunction('tesseraCheckpoint', async (state: FitState) => {
    try {
      await checkpoints.write(state, inbox.bytes());
      keptStep = state.step;
    } catch (error) {
      if (!hasWarned)
        warn(name, `no checkpoint could be saved (${causeOf(error)}), so the fit must not be interrupted.`);
      hasWarned = true;
    }
  });
  onStopSignal(async () => {
    progress('Saving a checkpoint. Press Ctrl+C again to stop at once.');
    // Before the first step and after the last there is nothing to pause.
    await page.evaluate(() => window.tessera.pauseFit()).catch(() => undefined);
    const kept = keptStep === undefined ? '' : ` Run the same command again to go on from step ${keptStep}.`;
    note(`tessera: ${name}: the fit was interrupted.${kept}`);
  });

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
    progress(status ? `Fitting ${name}: step ${status.step} of ${status.settings.steps}${left}` : `Reading ${name}`);
  };
  const timer = setInterval(() => void showProgress(), PROGRESS_MS);
  try {
    const saved = from && (await chooseFiles(page, [{ path: 'checkpoint', diskPath: from.path }]));
    return await page.evaluate(
      ({ sources, saved, from, options, url }) =>
        window.tessera.fit(sources, {
          ...options,
          resume: from && saved && { ...from.state, splats: saved[0].blob.slice(from.splatsAt) },
          async onCheckpoint({ splats, ...state }) {
            await fetch(url, { method: 'PUT', body: splats });
            await (Reflect.get(window, 'tesseraCheckpoint') as (state: FitState) => Promise<void>)(state);
          },
        }),
      { sources, saved, from, options, url: inbox.url },
    );
  } finally {
    clearInterval(timer);
    progress('');
  }
}
