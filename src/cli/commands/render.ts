import { writeNpy } from '../../formats/npy/npy.ts';
import { SPLAT_FILTERS } from '../../geometry/splats/splat-display.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { progressFrom } from '../browser/page-progress.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { UsageError } from '../errors.ts';
import { findInputs } from '../inputs.ts';
import { readTime, TIME_OPTION } from '../options/time.ts';
import { checkOutput, writeOutputs, type Output } from '../outputs.ts';
import { PART_OPTIONS, readPart, tileCountsShape } from '../options/part.ts';
import { readTrace, TRACE_OPTIONS } from '../options/trace.ts';
import { readView, VIEW_OPTIONS } from '../options/view.ts';

export const command = defineCommand({
  summary: 'Draw files as one scene, in their own coordinates, to a PNG. An .hdr or .exr file among them lights it.',
  usage: 'FILE... -o OUT.png',
  example: 'tessera render skull.sog --camera cameras.json --view 2 --size 1920x1080 -o skull.png',
  files: 'several',
  options: {
    output: { short: 'o', value: 'OUT.png', help: 'The picture to write' },
    ...VIEW_OPTIONS,
    transparent: { help: 'Leave the background out' },
    exposure: { value: 'STOPS', help: 'Brightens meshes, or below 0 darkens them' },
    filter: { value: 'NAME', help: "The splats' filter: auto (as each file says), classic, antialiased or mip" },
    'tile-counts': { value: 'OUT.npy', help: 'Also write the splats listed, visited and blended in each tile' },
    time: TIME_OPTION,
    ...PART_OPTIONS,
    ...TRACE_OPTIONS,
  },

  async run(args) {
    const trace = readTrace(args);
    if (trace && args.has('tile-counts')) throw new UsageError('--tile-counts needs --mode raster');
    if (args.has('shutter') && !args.has('time')) throw new UsageError('--shutter needs --time');
    const exposure = args.number('exposure', { min: -16, max: 16 });
    const splatFilter = args.choice('filter', SPLAT_FILTERS);
    const [picturePath, countsPath] = [args.required('output'), args.text('tile-counts')];
    await checkOutput(picturePath, ['png']);
    if (countsPath !== undefined) await checkOutput(countsPath, ['npy']);

    const { camera, width, height, background } = await readView(args);
    const part = await readPart(args, { width, height });
    const seconds = readTime(args);
    const inputs = await findInputs(args.files, { panoramas: true, project: true });
    const hidesBackdrop =
      args.has('background') && inputs.some(({ assets }) => assets.some((asset) => asset.isPanorama));

    const { png, counts } = await withSession(args.files, async (session) => {
      await openInPage(session.page, inputs);
      await session.page.evaluate(
        (given) => {
          window.tessera.setTime(given.seconds);
          if (given.exposure !== undefined) window.tessera.setSettings({ exposure: given.exposure });
          if (given.splatFilter) window.tessera.setSettings({ splatFilter: given.splatFilter });
          if (given.trace) window.tessera.setTraceSettings(given.trace);
          if (given.hidesBackdrop) window.tessera.setEnvironment({ backdrop: false });
        },
        { seconds, exposure, splatFilter, trace, hidesBackdrop },
      );
      const inboxes = { png: session.inbox(), counts: session.inbox() };
      await session.page.evaluate(
        async ({ options, costsUrl, pngUrl, countsUrl, onProgress }) => {
          const costs = costsUrl ? new Int32Array(await (await fetch(costsUrl)).arrayBuffer()) : undefined;
          const part = options.part && { ...options.part, costs };
          const { png, tileCounts } = await window.tessera.renderPng({ ...options, part, onProgress });
          await fetch(pngUrl, { method: 'PUT', body: png });
          if (tileCounts) await fetch(countsUrl, { method: 'PUT', body: tileCounts as BodyInit });
        },
        {
          options: {
            camera,
            width,
            height,
            background,
            transparent: args.has('transparent'),
            mode: trace ? ('trace' as const) : ('raster' as const),
            tileCounts: countsPath !== undefined,
            part: part && { index: part.index, count: part.count },
          },
          costsUrl: part?.costs && session.offer(new Uint8Array(part.costs.buffer)),
          pngUrl: inboxes.png.url,
          countsUrl: inboxes.counts.url,
          onProgress: await progressFrom(session.page, 'Drawing:'),
        },
      );
      return inboxes;
    });

    const outputs: Output[] = [{ path: picturePath, content: png.bytes() }];
    if (countsPath !== undefined) {
      const data = new Int32Array(counts.bytes().buffer);
      outputs.push({ path: countsPath, content: writeNpy({ data, shape: tileCountsShape({ width, height }) }) });
    }
    await writeOutputs(outputs);
  },
});
