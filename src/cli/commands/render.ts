import { basename } from 'node:path';
import { readCameras } from '../../formats/cameras/read.ts';
import { writeNpy } from '../../formats/npy/npy.ts';
import { resized, type Camera } from '../../geometry/camera.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import { parseNumber } from '../arguments.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { diskBlob } from '../disk-files.ts';
import { encodePng } from '../encode-png.ts';
import { concerning, UsageError } from '../errors.ts';
import { findInputs } from '../inputs.ts';
import { checkOutput, writeOutputs, type Output } from '../outputs.ts';

interface Size {
  readonly width: number;
  readonly height: number;
}

const DEFAULT_SIZE: Size = { width: 1280, height: 720 };
/** No GPU has larger textures. Some end sooner, and say so. */
const MAX_SIDE_PX = 16_384;
const TILE_PX = 16;
const UNAVAILABLE = 'Not available in this version';

export const command = defineCommand({
  summary: 'Draw files as one scene, in their own coordinates, to a PNG.',
  usage: 'FILE... -o OUT.png',
  example: 'tessera render skull.sog --camera cameras.json --view 2 --size 1920x1080 -o skull.png',
  files: 'several',
  options: {
    output: { short: 'o', value: 'OUT.png', help: 'The picture to write' },
    camera: { value: 'FILE', help: "A splat trainer's cameras.json (default: frame the scene)" },
    view: { value: 'N', help: 'Which of its cameras, counted from 0 (default 0)' },
    size: { value: 'WxH', help: "Keeps the horizontal field of view (default: the camera's, or 1280x720)" },
    background: { value: 'R,G,B', help: 'Each from 0 to 1 (default 0,0,0)' },
    'tile-counts': { value: 'OUT.npy', help: 'Also write the splats listed, visited and blended in each tile' },
    mode: { value: 'MODE', help: 'raster (the default); trace is not available in this version' },
    samples: { value: 'N', help: UNAVAILABLE },
    time: { value: 'SECONDS', help: UNAVAILABLE },
    part: { value: 'I/N', help: UNAVAILABLE },
    costs: { value: 'COUNTS.npy', help: UNAVAILABLE },
  },

  async run(args) {
    for (const name of ['samples', 'time', 'part', 'costs'] as const) {
      if (args.has(name)) throw new UsageError(`--${name} is not available in this version`);
    }
    if (args.choice('mode', ['raster', 'trace']) === 'trace') {
      throw new UsageError('--mode trace is not available in this version');
    }
    if (args.has('view') && !args.has('camera')) throw new UsageError('--view needs --camera');
    const view = args.integer('view', { min: 0 }) ?? 0;
    const size = args.parsed('size', `WxH, each from 1 to ${MAX_SIDE_PX}`, parseSize);
    const background = args.parsed('background', 'R,G,B, each from 0 to 1', parseColor) ?? ([0, 0, 0] as const);
    const [picturePath, countsPath] = [args.required('output'), args.text('tile-counts')];
    await checkOutput(picturePath, ['png']);
    if (countsPath !== undefined) await checkOutput(countsPath, ['npy']);

    const camera = args.has('camera') ? await readCamera(args.required('camera'), view, size) : undefined;
    const { width, height } = camera ?? size ?? DEFAULT_SIZE;
    const inputs = await findInputs(args.files);

    const { pixels, counts } = await withSession(args.files, async (session) => {
      await openInPage(session.page, inputs);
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

function parseSize(text: string): Size | undefined {
  const [width, height] = (/^(\d+)[x×](\d+)$/i.exec(text) ?? []).slice(1).map(Number);
  return [width, height].every((side) => side >= 1 && side <= MAX_SIDE_PX) ? { width, height } : undefined;
}

function parseColor(text: string): Vec3 | undefined {
  const [r, g, b, ...rest] = text.split(',').map((part) => parseNumber(part, { min: 0, max: 1 }));
  return r === undefined || g === undefined || b === undefined || rest.length > 0 ? undefined : [r, g, b];
}

async function readCamera(path: string, view: number, size: Size | undefined): Promise<Camera> {
  const blob = await concerning(path, () => diskBlob(path));
  const cameras = await readCameras({ path: basename(path), blob });
  if (view >= cameras.length) throw new Error(`${path}: it has views 0 to ${cameras.length - 1}, and no view ${view}`);
  return size ? resized(cameras[view], size.width, size.height) : cameras[view];
}
