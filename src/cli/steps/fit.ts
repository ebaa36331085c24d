import { readCapture } from '../../formats/capture/read.ts';
import { holdsPoses } from '../../formats/capture/recognise.ts';
import { MESH_FORMATS, SPLAT_FORMATS } from '../../ops/export-formats.ts';
import { exportFromPage } from '../browser/export-from-page.ts';
import { fitInPage } from '../browser/fit-in-page.ts';
import { chooseFiles } from '../browser/open-in-page.ts';
import { findCheckpoint, type Checkpoints } from '../browser/page-checkpoints.ts';
import { poseInPage } from '../browser/pose-in-page.ts';
import { UsageError } from '../errors.ts';
import { bareFingerprint, CheckpointFiles, fitFingerprint } from '../fit-checkpoint.ts';
import { FIT_OPTIONS, readFitSettings, TITLE_OPTION } from '../options/fit.ts';
import { warn } from '../terminal.ts';
import { defineStep } from './step.ts';

export const [SPLATS, MESH] = ['splats', 'mesh'];

/** Trains splats from its `capture`, whose poses it finds first if need be. */
export const step = defineStep({
  name: 'fit',
  options: {
    title: TITLE_OPTION,
    format: { value: 'FORMAT', help: "The splats' format" },
    'mesh-format': { value: 'FORMAT', help: 'Also make a mesh, in this format' },
    ...FIT_OPTIONS,
  },

  read(args) {
    const [format, meshFormat] = [args.choice('format', SPLAT_FORMATS), args.choice('mesh-format', MESH_FORMATS)];
    if (!format) throw new UsageError('--format is required');
    return { settings: readFitSettings(args), name: args.required('title'), format, meshFormat };
  },

  async run({ settings, name, format, meshFormat }, context) {
    const {
      attached: { capture: files = [] },
      put,
      withSession,
      beside,
    } = context;
    const keptAs = (fingerprint: Promise<string>): Promise<Checkpoints> =>
      findCheckpoint(new CheckpointFiles(beside, fingerprint), name, context);
    // A capture whose poses cannot be used is refused before a browser is started.
    const known = holdsPoses(files)
      ? await keptAs(fitFingerprint(await readCapture(files, name), settings))
      : undefined;

    const { report, outputs } = await withSession([name], async (session) => {
      const bare = known ? undefined : await poseInPage(session, files, name);
      const checkpoints = known ?? (await keptAs(bareFingerprint(files, bare!.found, settings)));
      const sources = bare?.sources ?? (await chooseFiles(session.page, files));
      const fitted = await fitInPage(session, {
        checkpoints,
        sources,
        options: { ...settings, name, keepCoordinates: true },
      });
      const made = { [SPLATS]: await exportFromPage(session, fitted.node, format) };
      if (meshFormat) {
        const { node } = await session.page.evaluate((id) => window.tessera.meshCapture(id), fitted.node);
        made[MESH] = await exportFromPage(session, node, meshFormat);
      }
      return { report: { ...fitted, seconds: fitted.seconds + (bare?.seconds ?? 0) }, outputs: made };
    });
    for (const [role, bytes] of Object.entries(outputs)) await put(role, new Blob([bytes]));
    const { splats, steps, seconds, psnr, ssim, warnings } = report;
    warn(name, ...warnings);
    return { splats, steps, seconds, psnr, ssim };
  },
});
