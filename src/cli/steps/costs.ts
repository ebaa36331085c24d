import { writeNpy } from '../../formats/npy/npy.ts';
import { TILE_PX } from '../../geometry/pictures/raster-image.ts';
import { openScene } from '../browser/open-in-page.ts';
import { LOOK_OPTIONS, readLook } from '../options/look.ts';
import { tileCountsShape } from '../options/part.ts';
import { readViewChoice, viewOf, VIEW_CHOICE_OPTIONS } from '../options/view.ts';
import { defineStep } from './step.ts';

const PREVIEW_SIDE_PX = 1024;

/** A traced pixel that meets a surface goes on to scatter, and is taken for this many splats. Eight of sky cost as much. */
const TRACED_PIXEL = 56;

/** Estimates a large picture's tile counts from a small one, so that it can be cut into parts of equal cost. */
export const step = defineStep({
  name: 'costs',
  options: { ...VIEW_CHOICE_OPTIONS, ...LOOK_OPTIONS },
  read: (args) => ({ look: readLook(args), view: readViewChoice(args) }),

  async run({ look, view: chosen }, { inputs, attached, put, withSession }) {
    const view = await viewOf(chosen, attached.camera?.[0]);
    const scale = Math.min(1, PREVIEW_SIDE_PX / Math.max(view.width, view.height));
    const [width, height] = [view.width, view.height].map((side) => Math.max(1, Math.round(scale * side)));
    const isTraced = look.mode === 'trace';
    const bytes = await withSession(
      inputs.map(({ name }) => name),
      async (session) => {
        await openScene(session.page, inputs, look);
        const inbox = session.inbox();
        await session.page.evaluate(
          async ({ options, url }) => {
            const { pixels, tileCounts } = await window.tessera.render(options);
            await fetch(url, { method: 'PUT', body: (tileCounts ?? pixels) as BodyInit });
          },
          {
            options: { camera: view.camera, width, height, transparent: isTraced, tileCounts: !isTraced },
            url: inbox.url,
          },
        );
        return inbox.bytes();
      },
    );

    const shape = tileCountsShape(view);
    const [[, rows, columns], [, smallRows, smallColumns]] = [shape, tileCountsShape({ width, height })];
    const [small, data] = [new Int32Array(bytes.buffer), new Int32Array(3 * rows * columns)];
    for (let tile = 0; tile < rows * columns; tile++) {
      const middle = (index: number, side: number): number =>
        Math.min(side - 1, Math.floor((index + 0.5) * TILE_PX * scale));
      const [x, y] = [middle(tile % columns, width), middle(Math.floor(tile / columns), height)];
      const smallTile = Math.floor(y / TILE_PX) * smallColumns + Math.floor(x / TILE_PX);
      if (isTraced) data[2 * rows * columns + tile] = TRACED_PIXEL * bytes[4 * (y * width + x) + 3];
      else
        for (let plane = 0; plane < 3; plane++)
          data[plane * rows * columns + tile] = small[plane * smallRows * smallColumns + smallTile];
    }
    await put('costs.npy', new Blob([writeNpy({ data, shape })]));
  },
});
