import { MAX_BLOCKS, type Site } from '../../geometry/captures/site.ts';
import { chooseFiles } from '../browser/open-in-page.ts';
import { checkpointsInPage, findCheckpoint } from '../browser/page-checkpoints.ts';
import { progressFrom } from '../browser/page-progress.ts';
import { CheckpointFiles } from '../fit-checkpoint.ts';
import { FIT_OPTIONS, readFitSettings, TITLE_OPTION } from '../options/fit.ts';
import { warn } from '../terminal.ts';
import { defineStep } from './step.ts';

export const [PLAN, SPLATS] = ['site.json', 'splats.ply'];

/** A stage's checkpoints lie beside a path of their own, so one fingerprint serves all. */
const FINGERPRINT = '0'.repeat(16);

export interface StageReport {
  readonly seconds: number;
  /** The most GPU memory that it held. */
  readonly peakBytes: number;
  /** Of the coarse fit. */
  readonly steps?: number;
  /** Of the joined blocks. */
  readonly score?: { readonly splats: number; readonly psnr: number | null; readonly ssim: number | null };
}

/**
 * One stage of a fit in blocks, on its `capture`. Without a `plan` it is the coarse fit, which makes one. With `--block` it
 * trains that block from the coarse `splats`, and otherwise it scores the blocks' `splats`.
 */
export const step = defineStep({
  name: 'site',
  options: {
    title: TITLE_OPTION,
    blocks: { value: 'N', help: 'Train a coarse model, and then so many blocks of space by themselves' },
    block: { value: 'I', help: 'Which block, counted from 0' },
    ...FIT_OPTIONS,
  },

  read: (args) => ({
    name: args.required('title'),
    settings: readFitSettings(args),
    count: args.integer('blocks', { min: 2, max: MAX_BLOCKS }) ?? 2,
    block: args.integer('block', { min: 0, max: MAX_BLOCKS }),
  }),

  async run(given, context): Promise<StageReport> {
    const [{ name }, { attached, put, withSession, beside }] = [given, context];
    const checkpoints = await findCheckpoint(new CheckpointFiles(beside, Promise.resolve(FINGERPRINT)), name, context);
    const { warnings, ...report } = await withSession([name], async (session) => {
      const { page } = session;
      const [files, plan, splats] = [
        await chooseFiles(page, attached.capture ?? []),
        await chooseFiles(page, attached.plan ?? []),
        await chooseFiles(page, attached.splats ?? []),
      ];
      const { options } = await checkpointsInPage(session, checkpoints, name);
      const onProgress = await progressFrom(page, `Fitting ${name}`);
      return session.receiveFiles(put, (url) =>
        page.evaluate(
          async ({ settings, count, block, plan, splats, url, options, names, ...more }) => {
            const [startMs, stages] = [performance.now(), await window.tesseraSite()];
            const stage = { ...options, ...more, signal: new AbortController().signal };
            const site = plan[0] && (JSON.parse(await plan[0].blob.text()) as Site);
            let found: Pick<StageReport, 'steps' | 'score'> & { warnings?: readonly string[] } = {};
            if (!site) {
              const coarse = await stages.fitCoarse(settings, count, stage);
              await window.tesseraSend(url, names.PLAN, JSON.stringify(coarse.site));
              await window.tesseraSend(url, names.SPLATS, coarse.splats);
              found = { steps: coarse.steps, warnings: coarse.warnings };
            } else if (block === undefined)
              found = {
                score: await stages.scoreSite(
                  site,
                  splats.map(({ blob }) => blob),
                  stage,
                ),
              };
            else {
              const own = await stages.fitBlock({ site, splats: splats[0].blob }, block, stage);
              if (own) await window.tesseraSend(url, names.SPLATS, own);
            }
            return { ...found, seconds: (performance.now() - startMs) / 1000, peakBytes: stages.peakBytes() };
          },
          { ...given, files, plan, splats, url, options, onProgress, names: { PLAN, SPLATS } },
        ),
      );
    });
    warn(name, ...(warnings ?? []));
    return report;
  },
});
