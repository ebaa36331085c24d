import { stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { readCapture } from '../../formats/capture/read.ts';
import { holdsPoses } from '../../formats/capture/recognise.ts';
import { formatCount } from '../../formats/limits.ts';
import { FIT_RANGES, QUALITIES, type FitSettings, type NumericSetting } from '../../geometry/captures/fit-settings.ts';
import { MESH_FORMATS, SPLAT_FORMATS } from '../../ops/export-formats.ts';
import { isVideo, isZip } from '../../ops/poses/sources.ts';
import { exportFromPage } from '../browser/export-from-page.ts';
import { fitInPage, type FitJob } from '../browser/fit-in-page.ts';
import { chooseFiles } from '../browser/open-in-page.ts';
import { poseInPage } from '../browser/pose-in-page.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { filesUnder } from '../disk-files.ts';
import { concerning, UsageError } from '../errors.ts';
import { bareFingerprint, CheckpointFiles, fitFingerprint, type FoundCheckpoint } from '../fit-checkpoint.ts';
import { diskFiles, type DiskFile } from '../inputs.ts';
import { checkOutput, outputOption, writeOutputs } from '../outputs.ts';
import { photoFiles } from '../photo-files.ts';
import { note, print, printJson, warn } from '../terminal.ts';

/** The files of a capture that brings its poses: under a folder, or beside a file such as transforms.json. */
async function posedFiles(name: string): Promise<DiskFile[] | undefined> {
  const isFolder = (await stat(name)).isDirectory();
  if (!isFolder && (isVideo({ path: name }) || isZip({ path: name }))) return undefined;
  const folder = isFolder ? resolve(name) : dirname(resolve(name));
  const paths = await filesUnder(folder);
  return holdsPoses(paths.map((path) => ({ path: basename(path) }))) ? diskFiles(folder, paths) : undefined;
}

async function findCheckpoint(
  checkpoints: CheckpointFiles,
  name: string,
  output: string,
): Promise<FoundCheckpoint | undefined> {
  const found = await checkpoints.find();
  if (found === 'damaged') warn(output, 'its checkpoint is damaged, so the fit starts again.');
  if (found === 'of another fit')
    warn(output, 'its checkpoint is for other photos, poses or settings, so the fit starts again.');
  if (typeof found === 'string') return undefined;
  note(`Resuming ${name} from its checkpoint at step ${found.state.step} of ${found.state.settings.steps}.`);
  return found;
}

export const command = defineCommand({
  summary: 'Train splats from a folder of photos, a zip or a video. Poses are found unless it brings its own.',
  usage: 'CAPTURE -o OUT',
  example: 'tessera fit garden/ -o garden.ply --holdout 8',
  files: 'one',
  options: {
    output: outputOption(SPLAT_FORMATS),
    quality: { value: QUALITIES.join('|'), help: 'Sets the steps, the budget and the size (default standard)' },
    surface: { help: 'Make the splats lie flat in a surface, for a mesh' },
    mesh: { value: 'FILE', help: 'Also write a mesh, with a texture from the photos. It implies --surface' },
    steps: { value: 'N', help: 'Each fits to one photo (default: by the quality and the number of photos)' },
    holdout: { value: 'K', help: 'Only test every Kth photo by name, from the first (default: none)' },
    budget: { value: 'N', help: 'The most splats (default: by the quality and the photos)' },
    'sh-degree': { value: 'N', help: 'Of the spherical harmonics, 0 to 3 (default 3)' },
    'max-side': { value: 'PIXELS', help: 'Reduce larger photos to this (default 1600, and 3200 at best)' },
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
    const numbers = Object.fromEntries(
      Object.entries(flags).map(([key, flag]) => {
        const [min, max] = FIT_RANGES[key as NumericSetting];
        return [key, args.integer(flag, { min, max })];
      }),
    );
    const quality = args.choice('quality', QUALITIES) ?? 'standard';
    const settings: Partial<FitSettings> = { ...numbers, quality, surface: args.has('surface') || args.has('mesh') };
    const path = args.required('output');
    const format = await checkOutput(path, SPLAT_FORMATS);
    const meshPath = args.has('mesh') ? args.required('mesh') : undefined;
    if (meshPath !== undefined && resolve(meshPath) === resolve(path))
      throw new UsageError('--mesh needs another file than --output');
    const meshOutput =
      meshPath === undefined ? undefined : { path: meshPath, format: await checkOutput(meshPath, MESH_FORMATS) };
    const [name] = args.files;
    const keptAs = async (fingerprint: Promise<string>): Promise<Pick<FitJob, 'checkpoints' | 'from'>> => {
      const checkpoints = new CheckpointFiles(path, fingerprint);
      return { checkpoints, from: await findCheckpoint(checkpoints, name, path) };
    };
    const posed = await concerning(name, () => posedFiles(name));
    const files = posed ?? (await concerning(name, () => photoFiles(name)));
    // A capture whose poses cannot be used is refused before a browser is started.
    const known = posed && (await keptAs(fitFingerprint(await readCapture(posed, name), settings)));

    const { report, outputs, checkpoints } = await withSession(args.files, async (session) => {
      const bare = known ? undefined : await poseInPage(session, files, name);
      const kept = known ?? (await keptAs(bareFingerprint(files, bare!.found, settings)));
      const sources = bare?.sources ?? (await chooseFiles(session.page, files));
      const fitted = await fitInPage(session, {
        ...kept,
        sources,
        options: { ...settings, name, keepCoordinates: true },
      });
      const report = { ...fitted, seconds: fitted.seconds + (bare?.seconds ?? 0) };
      const outputs = [{ path, content: await exportFromPage(session, report.node, format) }];
      if (meshOutput) {
        const { node } = await session.page.evaluate((id) => window.tessera.meshCapture(id), report.node);
        outputs.push({ path: meshOutput.path, content: await exportFromPage(session, node, meshOutput.format) });
      }
      return { ...kept, report, outputs };
    });
    await writeOutputs(outputs);
    await checkpoints.removeAll();
    const { splats, steps, seconds, psnr, ssim, warnings } = report;
    warn(name, ...warnings);
    if (args.has('json')) return printJson({ splats, steps, seconds, psnr, ssim });
    const tested = settings.holdout ? 'held-out photos' : 'photos that were fitted to';
    print(`${formatCount(splats)} splats after ${steps} steps in ${seconds.toFixed(1)} s.`);
    print(`${psnr.toFixed(2)} dB and ${ssim.toFixed(3)} SSIM on ${tested}.`);
  },
});
