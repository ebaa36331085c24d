import { areLevelShares, LEVEL_SHARES, LEVELS_ENTRY } from '../../formats/sog/write-levels.ts';
import { MAX_SHRINK_STEPS } from '../../geometry/captures/fit-settings.ts';
import { chooseFiles } from '../browser/open-in-page.ts';
import { progressFrom } from '../browser/page-progress.ts';
import { PLACING_OPTIONS, readPlacing } from '../options/placing.ts';
import { progress, warn } from '../terminal.ts';
import { defineStep } from './step.ts';

/** "0.5,0.1" */
function parseShares(text: string): number[] | undefined {
  const shares = text.split(',').map(Number);
  return areLevelShares(shares) ? shares : undefined;
}

/** Writes its inputs as one streamed SOG. Each of its files is handed on as soon as the page has it. */
export const step = defineStep({
  name: 'levels',
  options: {
    ...PLACING_OPTIONS,
    levels: { value: 'SHARES', help: 'For streamed SOG: what each coarser level keeps, as 0.5,0.1 (default: halves)' },
    steps: { value: 'N', help: 'For streamed SOG: steps of refitting each level; 0 for none (default: by the size)' },
  },

  read: (args) => ({
    ...readPlacing(args),
    shares: args.parsed('levels', LEVEL_SHARES, parseShares),
    steps: args.integer('steps', { min: 0, max: MAX_SHRINK_STEPS }),
  }),

  async run(settings, { inputs, put, withSession }) {
    const warnings = await withSession(
      inputs.map(({ name }) => name),
      async (session) => {
        const { page } = session;
        const onProgress = await progressFrom(page, `Writing ${LEVELS_ENTRY}`);
        const chosen: Awaited<ReturnType<typeof chooseFiles>>[] = [];
        for (const { files } of inputs) chosen.push(await chooseFiles(page, files));
        return session.receiveFiles(put, (url) =>
          page
            .evaluate(
              async ({ chosen, settings: { transform, ...settings }, url, onProgress }) => {
                const sources = chosen.map((files) => ({ files, transform }));
                const { warnings } = await window.tessera.exportLevels(sources, {
                  ...settings,
                  onProgress,
                  onFile: ({ path, blob }) => window.tesseraSend(url, path, blob),
                });
                return warnings;
              },
              { chosen, settings, url, onProgress },
            )
            .finally(() => progress('')),
        );
      },
    );
    warn(LEVELS_ENTRY, ...warnings);
  },
});
