import { writeNpy } from '../../formats/npy/npy.ts';
import { MAX_TIMELINE_SECONDS } from '../../geometry/rig.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { encodePng } from '../encode-png.ts';
import { UsageError } from '../errors.ts';
import { findInputs } from '../inputs.ts';
import { checkOutput, writeOutputs, type Output } from '../outputs.ts';
import { readView, VIEW_OPTIONS } from '../view-options.ts';

const TILE_PX = 16;
const UNAVAILABLE = 'Not available in this version';

export const command = defineCommand({
  summary: 'Draw files as one scene, in their own coordinates, to a PNG.',
  usage: 'FILE... -o OUT.png',
  example: 'tessera render skull.sog --camera cameras.json --view 2 --size 1920x1080 -o skull.png',
  files: 'several',
  options: {
    output: { short: 'o', value: 'OUT.png', help: 'The picture to write' },
    ...VIEW_OPTIONS,
    'tile-counts': { value: 'OUT.npy', help: 'Also write the splats listed, visited and blended in each tile' },
    mode: { value: 'MODE', help: 'raster (the default); trace is not available in this version' },
    samples: { value: 'N', help: UNAVAILABLE },
    time: { value: 'SECONDS', help: 'Pose animated models at this time; by default they are at rest' },
    part: { value: 'I/N', help: UNAVAILABLE },
    costs: { value: 'COUNTS.npy', help: UNAVAILABLE },
  },

  async run(args) {
    for (const name of ['samples', 'part', 'costs'] as const) {
      if (args.has(name)) throw new UsageError(`--${name} is not available in this version`);
    }
    if (args.choice('mode', ['raster', 'trace']) === 'trace') {
      throw new UsageError('--mode trace is not available in this version');
    }
    const [picturePath, countsPath] = [args.required('output'), args.text('tile-counts')];
    await checkOutput(picturePath, ['png']);
    if (countsPath !== undefined) await checkOutput(countsPath, ['npy']);

    const { camera, width, height, background } = await readView(args);
    const seconds = args.number('time', { min: 0, max: MAX_TIMELINE_SECONDS });
    const inputs = await findInputs(args.files);

    const { pixels, counts } = await withSession(args.files, async (session) => {
      await openInPage(session.page, inputs);
      await session.page.evaluate((time) => window.tessera.setTime(time), seconds);
      const inboxes = { pixels: session.inbox(), counts: session.inbox() };
      await session.page.evaluate(
        async ({ options, pixelsUrl, countsUrl }) => {
          const { pixels, tileCounts } = await window.tessera.render(options);
          await fetch(pixelsUrl, { method: 'PUT', body: pixels as BodyInit });
          if (tileCounts) await fetch(countsUrl, { method: 'PUT', body: tileCounts as BodyInit });
        },
        {
          options: { camera, width, height, background, tileCounts: countsPath !== undefined },
          pixelsUrl: inboxes.pixels.url,
          countsUrl: inboxes.counts.url,
        },
      );
      return inboxes;
    });

    const outputs: Output[] = [{ path: picturePath, content: encodePng(pixels.bytes(), width, height) }];
    if (countsPath !== undefined) {
      const data = new Int32Array(new Uint8Array(counts.bytes()).buffer);
      const shape = [3, Math.ceil(height / TILE_PX), Math.ceil(width / TILE_PX)];
      outputs.push({ path: countsPath, content: writeNpy({ data, shape }) });
    }
    await writeOutputs(outputs);
  },
});
