import type { JSHandle } from 'playwright-core';
import type { FitState } from '../../storage/fit-checkpoints.ts';
import type { FitOptions } from '../../workbench/fit/fit.ts';
import { causeOf } from '../errors.ts';
import type { CheckpointFiles, FoundCheckpoint } from '../fit-checkpoint.ts';
import type { StepContext } from '../steps/step.ts';
import { note, warn } from '../terminal.ts';
import { chooseFiles } from './open-in-page.ts';
import type { Session } from './session.ts';

export interface Checkpoints {
  readonly files: CheckpointFiles;
  readonly from: FoundCheckpoint | undefined;
  readonly passOn: StepContext['passOn'];
}

export interface PageCheckpoints {
  /** For a fit in the page. */
  readonly options: JSHandle<Pick<FitOptions, 'resume' | 'onCheckpoint'>>;
  /** That of the last one that is safe. */
  readonly step: () => number | undefined;
}

export async function findCheckpoint(
  files: CheckpointFiles,
  name: string,
  { beside, passOn }: StepContext,
): Promise<Checkpoints> {
  const found = await files.find();
  if (found === 'damaged') warn(beside, 'its checkpoint is damaged, so the fit starts again.');
  if (found === 'of another fit')
    warn(beside, 'its checkpoint is for other photos, poses or settings, so the fit starts again.');
  const from = typeof found === 'string' ? undefined : found;
  if (from) note(`Resuming ${name} from its checkpoint at step ${from.state.step} of ${from.state.settings.steps}.`);
  return { files, from, passOn };
}

/** Lets a fit in the page go on from a checkpoint on disk, and save others there. */
export async function checkpointsInPage(
  session: Session,
  { files, from, passOn }: Checkpoints,
  name: string,
): Promise<PageCheckpoints> {
  const [{ page }, inbox] = [session, session.inbox()];
  let [step, hasWarned] = [from?.state.step, false];
  await page.exposeFunction('tesseraCheckpoint', async (state: FitState) => {
    try {
      const path = await files.write(state, inbox.bytes());
      await passOn?.(path);
      step = state.step;
    } catch (error) {
      if (!hasWarned)
        warn(name, `no checkpoint could be saved (${causeOf(error)}), so the fit must not be interrupted.`);
      hasWarned = true;
    }
  });
  const saved = from && (await chooseFiles(page, [{ path: 'checkpoint', diskPath: from.path }]));
  const options = await page.evaluateHandle(
    ({ saved, from, url }): Pick<FitOptions, 'resume' | 'onCheckpoint'> => ({
      resume: from && saved && { ...from.state, splats: saved[0].blob.slice(from.splatsAt) },
      async onCheckpoint({ splats, ...state }) {
        await fetch(url, { method: 'PUT', body: splats });
        await (Reflect.get(window, 'tesseraCheckpoint') as (state: FitState) => Promise<void>)(state);
      },
    }),
    { saved, from, url: inbox.url },
  );
  return { options, step: () => step };
}
