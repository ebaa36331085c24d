import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { readCapture } from '../../formats/capture/read.ts';
import { formatCount } from '../../formats/limits.ts';
import { DEFAULT_FIT_SETTINGS, FIT_RANGES, fitSettings, type FitSettings } from '../../geometry/fit-settings.ts';
import { SPLAT_FORMATS } from '../../ops/export-formats.ts';
import { exportFromPage } from '../browser/export-from-page.ts';
import { fitInPage } from '../browser/fit-in-page.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { filesUnder } from '../disk-files.ts';
import { concerning } from '../errors.ts';
import { CheckpointFiles, fitFingerprint } from '../fit-checkpoint.ts';
import { diskFiles, type DiskFile } from '../inputs.ts';
import { checkOutput, outputOption, writeOutputs } from '../outputs.ts';
import { note, print, printJson, warn } from '../terminal.ts';

/** Under a folder, or beside a file such as transforms.json. */
async function captureFiles(name: string): Promise<DiskFile[]> {
  const folder = (await stat(name)).isDirectory() ? resolve(name) : dirname(resolve(name));
  return diskFiles(folder, await filesUnder(folder));
}

export const command = defineCommand({
  summary: 'Train splats from photos with their poses: a COLMAP folder, or one with a transforms.json.',
  usage: 'CAPTURE -o OUT',
  example: 'tessera fit garden/ -o garden.ply --holdout 8',
  files: 'one',
  options: {
    output: outputOption(SPLAT_FORMATS),
    steps: { value: 'N', help: `Each fits to one photo (default ${DEFAULT_FIT_SETTINGS.steps})` },
    holdout: { value: 'K', help: 'Only test every Kth photo by name, from the first (default: none)' },
    budget: { value: 'N', help: 'The most splats (default: by the size of the photos)' },
    'sh-degree': { value: 'N', help: `Of the spherical harmonics, 0 to 3 (default ${DEFAULT_FIT_SETTINGS.shDegree})` },
    'max-side': { value: 'PIXELS', help: `Reduce larger photos to this (default ${DEFAULT_FIT_SETTINGS.maxSide})` },
    json: { help: 'Print {splats, steps, seconds, psnr, ssim}' },
  },

  async run(args) {
    const flags = {
      steps: 'steps',
      holdout: 'holdout',
      budget: 'budget',
      shDegree: 'sh-degree',
      maxSide: 'max-side',
    } as const;
    const settings: Partial<FitSettings> = Object.fromEntries(
      Object.entries(flags).map(([key, flag]) => {
        const [min, max] = FIT_RANGES[key as keyof FitSettings];
        return [key, args.integer(flag, { min, max })];
      }),
    );
    const path = args.required('output');
    const format = await checkOutput(path, SPLAT_FORMATS);
    const [name] = args.files;
    const files = await concerning(name, () => captureFiles(name));
    // A capture that cannot be fitted is refused before a browser is started.
    const capture = await readCapture(files, name);

    const checkpoints = new CheckpointFiles(path, fitFingerprint(capture, fitSettings(settings)));
    const found = await checkpoints.find();
    const from = typeof found === 'string' ? undefined : found;
    if (from) note(`Resuming ${name} from its checkpoint at step ${from.state.step} of ${from.state.settings.steps}.`);
    if (found === 'damaged') warn(path, 'its checkpoint is damaged, so the fit starts again.');
    if (found === 'of another fit')
      warn(path, 'its checkpoint is for other photos, poses or settings, so the fit starts again.');

    const { report, content } = await withSession(args.files, async (session) => {
      const options = { ...settings, name, keepCoordinates: true };
      const report = await fitInPage(session, { files, options, checkpoints, from });
      return { report, content: await exportFromPage(session, report.node, format) };
    });
    await writeOutputs([{ path, content }]);
    await checkpoints.removeAll();
    const { splats, steps, seconds, psnr, ssim, warnings } = report;
    warn(name, ...warnings);
    if (args.has('json')) return printJson({ splats, steps, seconds, psnr, ssim });
    const tested = settings.holdout ? 'held-out photos' : 'photos that were fitted to';
    print(`${formatCount(splats)} splats after ${steps} steps in ${seconds.toFixed(1)} s.`);
    print(`${psnr.toFixed(2)} dB and ${ssim.toFixed(3)} SSIM on ${tested}.`);
  },
});
