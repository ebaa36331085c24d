import { access, constants, mkdir, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { formatCount } from '../../formats/limits.ts';
import { DEFAULT_FEATURES, FEATURE_RANGE } from '../../geometry/captures/features.ts';
import { describeUnplaced } from '../../ops/poses/unplaced.ts';
import { chooseFiles } from '../browser/open-in-page.ts';
import { poseProgressFrom } from '../browser/pose-progress.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { concerning } from '../errors.ts';
import { fileLedger } from '../file-ledger.ts';
import { writeOutputs } from '../outputs.ts';
import { photoFiles } from '../photo-files.ts';
import { print, printJson, progress, warn } from '../terminal.ts';

/** Later versions of COLMAP keep poses in these too, and would read an earlier model's in place of the new ones. */
const STALE_PATHS = ['sparse/0/rigs.bin', 'sparse/0/frames.bin'];

/** The folder is made only once there is a result, so this asks whether it could be. */
async function checkFolder(path: string): Promise<void> {
  const info = await stat(path).catch(() => undefined);
  if (!info) return checkFolder(dirname(path));
  if (!info.isDirectory()) throw new Error('it is a file, not a folder');
  await access(path, constants.W_OK);
}

export const command = defineCommand({
  summary: 'Find where photos were taken from, and write that as a COLMAP model. Takes a folder, a zip or a video.',
  usage: 'PHOTOS -o FOLDER',
  example: 'tessera poses walk.mp4 -o walk',
  files: 'one',
  options: {
    output: { short: 'o', value: 'FOLDER', help: "Gets the model in sparse/0, and a video's frames in images" },
    features: { value: 'N', help: `The most to keep of each photo (default ${DEFAULT_FEATURES})` },
    json: { help: 'Print {photos, posed, points, error, seconds}' },
  },

  async run(args) {
    const features = args.integer('features', { min: FEATURE_RANGE[0], max: FEATURE_RANGE[1] });
    const [folder, [name]] = [args.required('output'), args.files];
    await concerning(`${folder}: cannot be written`, () => checkFolder(resolve(folder, 'sparse/0')));
    const files = await concerning(name, () => photoFiles(name));

    const { report, sizes, bytes } = await withSession(args.files, async (session) => {
      const [{ page }, inbox] = [session, session.inbox()];
      const onMessage = await poseProgressFrom(page, name);
      const sources = await chooseFiles(page, files);
      const found = await sources.evaluate(
        async (chosen, { url, ...options }) => {
          const { model, images, scene: _, masks: _masks, ...report } = await window.tessera.findPoses(chosen, options);
          const written = report.areFrames ? [...model, ...images] : model;
          await fetch(url, { method: 'PUT', body: new Blob(written.map(({ blob }) => blob)) });
          return { report, sizes: written.map(({ path, blob }) => ({ path, size: blob.size })) };
        },
        { name, features, onMessage, url: inbox.url },
      );
      return { ...found, bytes: inbox.bytes() };
    });
    progress('');

    let end = 0;
    const outputs = sizes.map(({ path, size }) => ({
      path: join(folder, path),
      content: bytes.subarray(end, (end += size)),
    }));
    for (const { path } of outputs) {
      await concerning(path, () => mkdir(dirname(path), { recursive: true }));
      await fileLedger.addOutput(path);
    }
    await writeOutputs(outputs);
    for (const path of STALE_PATHS) await rm(join(folder, path), { force: true });

    const { photos, posed, points, error, seconds } = report;
    warn(name, ...report.warnings, ...describeUnplaced(report.unplaced));
    if (args.has('json')) return printJson({ photos, posed, points, error, seconds });
    const things = report.areFrames ? 'frames' : 'photos';
    print(`Posed ${formatCount(posed)} of ${formatCount(photos)} ${things} in ${seconds.toFixed(1)} s.`);
    print(`${formatCount(points)} points, with a mean reprojection error of ${error.toFixed(2)} pixels.`);
    if (report.isInMetres) print('The model is in metres by GPS, with x east, y down and z north.');
  },
});
