import { readCameras } from '../../formats/cameras/read.ts';
import { resized, type Camera } from '../../geometry/cameras/camera.ts';
import { MAX_PICTURE_SIDE_PX, type Size } from '../../geometry/pictures/raster-image.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { parseTriple, type Arguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';
import { plainInput } from '../inputs.ts';

const DEFAULT_SIZE: Size = { width: 1280, height: 720 };

/** Of the commands that draw a scene. */
export const VIEW_OPTIONS = {
  camera: { value: 'FILE', help: "A splat trainer's cameras.json (default: frame the scene)" },
  view: { value: 'N', help: 'Which of its cameras, counted from 0 (default 0)' },
  size: { value: 'WxH', help: "Keeps the horizontal field of view (default: the camera's, or 1280x720)" },
  background: { value: 'R,G,B', help: 'Each from 0 to 1 (default 0,0,0)' },
};

export interface View extends Size {
  readonly camera: Camera | undefined;
  readonly background: Vec3;
}

export async function readView(args: Arguments<keyof typeof VIEW_OPTIONS>): Promise<View> {
  if (args.has('view') && !args.has('camera')) throw new UsageError('--view needs --camera');
  const view = args.integer('view', { min: 0 }) ?? 0;
  const size = args.parsed('size', `WxH, each from 1 to ${MAX_PICTURE_SIDE_PX}`, parseSize);
  const background =
    args.parsed('background', 'R,G,B, each from 0 to 1', (text) => parseTriple(text, { min: 0, max: 1 })) ??
    ([0, 0, 0] as const);
  const camera = args.has('camera') ? await readCamera(args.required('camera'), view, size) : undefined;
  const { width, height } = camera ?? size ?? DEFAULT_SIZE;
  return { camera, width, height, background };
}

function parseSize(text: string): Size | undefined {
  const [width, height] = (/^(\d+)[x×](\d+)$/i.exec(text) ?? []).slice(1).map(Number);
  return [width, height].every((side) => side >= 1 && side <= MAX_PICTURE_SIDE_PX) ? { width, height } : undefined;
}

async function readCamera(path: string, view: number, size: Size | undefined): Promise<Camera> {
  const cameras = await readCameras(await plainInput(path));
  if (view >= cameras.length) throw new Error(`${path}: it has views 0 to ${cameras.length - 1}, and no view ${view}`);
  return size ? resized(cameras[view], size.width, size.height) : cameras[view];
}
