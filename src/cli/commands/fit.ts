import { stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { holdsPoses } from '../../formats/capture/recognise.ts';
import { formatCount } from '../../formats/limits.ts';
import { LEVELS_ENTRY } from '../../formats/sog/write-levels.ts';
import { MESH_FORMATS, SPLAT_FORMATS } from '../../ops/export-formats.ts';
import { isVideo, isZip } from '../../ops/poses/sources.ts';
import type { Arguments } from '../arguments.ts';
import { defineCommand } from '../command.ts';
import { filesUnder } from '../disk-files.ts';
import { concerning, UsageError } from '../errors.ts';
import { CheckpointFiles } from '../fit-checkpoint.ts';
import { fitInBlocks, type SiteJob, type SiteReport } from '../flow/fit-in-blocks.ts';
import { Flow } from '../flow/flow.ts';
import { diskFiles, type DiskFile } from '../inputs.ts';
import { writeLevelsAt } from '../levels-output.ts';
import { withModelOutput } from '../model-output.ts';
import { FIT_OPTIONS, readFitSettings } from '../options/fit.ts';
import { QUEUE_OPTIONS, readQueuePlace, type QueuePlace } from '../options/queue.ts';
import type { PutFile } from '../output-folder.ts';
import { checkOutput, outputOption, withOutputs } from '../outputs.ts';
import { photoFiles } from '../photo-files.ts';
import { step as convertStep } from '../steps/convert.ts';
import { MESH, SPLATS, step } from '../steps/fit.ts';
import { step as levelsStep } from '../steps/levels.ts';
import { step as siteStep } from '../steps/site.ts';
import { checkedOptions } from '../steps/step.ts';
import { print, printJson } from '../terminal.ts';

/** The files of a capture that brings its poses: under a folder, or beside a file such as transforms.json. */
async function posedFiles(name: string): Promise<DiskFile[] | undefined> {
  const isFolder = (await stat(name)).isDirectory();
  if (!isFolder && (isVideo({ path: name }) || isZip({ path: name }))) return undefined;
  const folder = isFolder ? resolve(name) : dirname(resolve(name));
  const paths = await filesUnder(folder);
  return holdsPoses(paths.map((path) => ({ path: basename(path) }))) ? diskFiles(folder, paths) : undefined;
}

const OUTPUT = outputOption(SPLAT_FORMATS);

const captureFiles = (name: string): Promise<DiskFile[]> =>
  concerning(name, async () => (await posedFiles(name)) ?? photoFiles(name));

/** A worker is told a capture's name without its folders. */
const titleOf = (name: string, place: QueuePlace | undefined): string => (place ? basename(resolve(name)) : name);

type Report = Omit<SiteReport, 'coarse' | 'blocks'>;

async function fitWhole(args: Arguments, path: string, place: QueuePlace | undefined): Promise<Report> {
  const [[name], format] = [args.files, await checkOutput(path, SPLAT_FORMATS)];
  const meshPath = args.has('mesh') ? args.required('mesh') : undefined;
  if (meshPath !== undefined && resolve(meshPath) === resolve(path))
    throw new UsageError('--mesh needs another file than --output');
  const meshFormat = meshPath === undefined ? undefined : await checkOutput(meshPath, MESH_FORMATS);
  const changes = {
    title: titleOf(name, place),
    format,
    'mesh-format': meshFormat,
    ...(meshFormat && { surface: true as const }),
  };
  const task = {
    step,
    options: checkedOptions(step, args, changes).options,
    inputs: [],
    attached: { capture: await captureFiles(name) },
  };
  const paths = { [SPLATS]: path, [MESH]: meshPath };
  const report = await Flow.run(path, place, (flow) =>
    withOutputs(
      (role) => paths[role],
      (put) => flow.last(task, put),
    ),
  );
  await new CheckpointFiles(path, Promise.resolve('')).removeAll();
  return report;
}

async function fitSite(args: Arguments, path: string, place: QueuePlace | undefined): Promise<SiteReport> {
  if (args.has('mesh')) throw new UsageError('--mesh does not go with --blocks');
  const [[name], isStreamed] = [args.files, basename(path) === LEVELS_ENTRY];
  const title = titleOf(name, place);
  const { options, settings } = checkedOptions(siteStep, args, { title });
  if (!isStreamed) await checkOutput(path, SPLAT_FORMATS);
  const files = await captureFiles(name);
  const joining: SiteJob['joining'] = isStreamed
    ? { step: levelsStep, options: {} }
    : { step: convertStep, options: { name: basename(path) } };
  const job = { files, options: { ...options, title }, count: settings.count, joining };
  // The finished blocks are kept beside a streamed scene's folder, since that goes again if the fit fails.
  return Flow.run(isStreamed ? dirname(resolve(path)) : path, place, (flow) => {
    const fill = (put: PutFile): Promise<SiteReport> => fitInBlocks(flow, { ...job, put });
    return isStreamed
      ? writeLevelsAt(path, [{ name, files, assets: [], refused: [] }], fill)
      : withModelOutput(path, fill);
  });
}

export const command = defineCommand({
  summary: 'Train splats from a folder of photos, a zip or a video. Poses are found unless it brings its own.',
  usage: 'CAPTURE -o OUT',
  example: 'tessera fit garden/ -o garden.ply --holdout 8',
  files: 'one',
  options: {
    output: { ...OUTPUT, help: `${OUTPUT.help}; or with --blocks, FOLDER/${LEVELS_ENTRY} for a streamed scene` },
    ...FIT_OPTIONS,
    mesh: { value: 'FILE', help: 'Also write a mesh, with a texture from the photos. It implies --surface' },
    blocks: siteStep.options.blocks,
    ...QUEUE_OPTIONS,
    json: { help: 'Print {splats, steps, seconds, psnr, ssim}' },
  },

  async run(args) {
    const [{ holdout }, path, place] = [readFitSettings(args), args.required('output'), readQueuePlace(args)];
    const report = await (args.has('blocks') ? fitSite : fitWhole)(args, path, place);
    if (args.has('json')) return printJson(report);
    const { splats, steps, seconds, psnr, ssim } = report;
    const tested = holdout ? 'held-out photos' : 'photos that were fitted to';
    print(`${formatCount(splats)} splats after ${steps} steps in ${seconds.toFixed(1)} s.`);
    if (psnr && ssim) print(`${psnr.toFixed(2)} dB and ${ssim.toFixed(3)} SSIM on ${tested}.`);
  },
});
