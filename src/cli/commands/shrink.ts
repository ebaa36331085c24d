import { formatCount } from '../../formats/limits.ts';
import { MAX_SHRINK_STEPS } from '../../geometry/captures/fit-settings.ts';
import { SPLAT_FORMATS } from '../../ops/export-formats.ts';
import { parseNumber } from '../arguments.ts';
import { exportFromPage } from '../browser/export-from-page.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { UsageError } from '../errors.ts';
import { findInputs, onlyAsset } from '../inputs.ts';
import { checkOutput, outputOption, writeOutputs } from '../outputs.ts';
import { print, printJson, progress } from '../terminal.ts';

export const command = defineCommand({
  summary: 'Keep a share of the splats, and refit them to look like the original. It needs no photos.',
  usage: 'FILE -o OUT --keep FRACTION',
  example: 'tessera shrink garden.ply -o small.sog --keep 0.25',
  files: 'one',
  options: {
    output: outputOption(SPLAT_FORMATS),
    keep: { value: 'FRACTION', help: 'The share of the splats to keep: above 0, at most 1' },
    steps: { value: 'N', help: 'Steps of refitting; 0 for none (default: by the number of splats kept)' },
    json: { help: 'Print {splats, seconds, psnr, psnrBeforeRefit}, on views that the fit did not use' },
  },

  async run(args) {
    const keep = args.parsed('keep', 'above 0 and at most 1', (text) =>
      parseNumber(text, { min: Number.MIN_VALUE, max: 1 }),
    );
    if (keep === undefined) throw new UsageError('--keep is required');
    const steps = args.integer('steps', { min: 0, max: MAX_SHRINK_STEPS });
    const path = args.required('output');
    const format = await checkOutput(path, SPLAT_FORMATS);
    const inputs = await findInputs(args.files);
    const { name } = onlyAsset(inputs[0]);

    const { report, content } = await withSession(args.files, async (session) => {
      const [id] = await openInPage(session.page, inputs);
      progress(`Shrinking ${name}`);
      const report = await session.page
        .evaluate(({ id, options }) => window.tessera.shrink(id, options), { id, options: { keep, steps } })
        .finally(() => progress(''));
      return { report, content: await exportFromPage(session, report.node, format) };
    });
    await writeOutputs([{ path, content }]);
    const { splats, seconds, psnr, psnrBeforeRefit } = report;
    if (args.has('json')) return printJson({ splats, seconds, psnr, psnrBeforeRefit });
    print(`${formatCount(splats)} splats in ${seconds.toFixed(1)} s.`);
    print(`${psnr.toFixed(2)} dB against the original; ${psnrBeforeRefit.toFixed(2)} dB before refitting.`);
  },
});
