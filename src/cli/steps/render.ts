import { writeNpy } from '../../formats/npy/npy.ts';
import { progressFrom } from '../browser/page-progress.ts';
import { openScene } from '../browser/open-in-page.ts';
import { UsageError } from '../errors.ts';
import { LOOK_OPTIONS, readLook } from '../options/look.ts';
import { PART_OPTIONS, readCosts, readPart, tileCountsShape } from '../options/part.ts';
import { readViewChoice, viewOf, VIEW_CHOICE_OPTIONS } from '../options/view.ts';
import { defineStep } from './step.ts';

export const [PICTURE, TILE_COUNTS] = ['picture.png', 'counts.npy'];

/** Draws a picture, or one part of it. It may be given a `camera` and `costs`. */
export const step = defineStep({
  name: 'render',
  options: {
    ...VIEW_CHOICE_OPTIONS,
    transparent: { help: 'Leave the background out' },
    'tile-counts': { help: 'Also count the splats of each tile' },
    part: PART_OPTIONS.part,
    ...LOOK_OPTIONS,
  },

  read(args) {
    const look = readLook(args);
    const tileCounts = args.has('tile-counts');
    if (look.trace && tileCounts) throw new UsageError('--tile-counts needs --mode raster');
    if (args.has('shutter') && !args.has('time')) throw new UsageError('--shutter needs --time');
    return { look, tileCounts, view: readViewChoice(args), part: readPart(args), transparent: args.has('transparent') };
  },

  async run({ look, view: chosen, part, ...more }, { inputs, attached, put, withSession }) {
    const view = await viewOf(chosen, attached.camera?.[0]);
    const costs = attached.costs && (await readCosts(attached.costs[0], view));
    const { png, counts } = await withSession(
      inputs.map(({ name }) => name),
      async (session) => {
        await openScene(session.page, inputs, look);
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
            options: { ...view, ...more, mode: look.mode, asInPage: look.asInPage, part },
            costsUrl: costs && session.offer(new Uint8Array(costs.buffer)),
            pngUrl: inboxes.png.url,
            countsUrl: inboxes.counts.url,
            onProgress: await progressFrom(session.page, 'Drawing:'),
          },
        );
        return inboxes;
      },
    );
    await put(PICTURE, new Blob([png.bytes()]));
    if (!more.tileCounts) return;
    const data = new Int32Array(counts.bytes().buffer);
    await put(TILE_COUNTS, new Blob([writeNpy({ data, shape: tileCountsShape(view) })]));
  },
});
