import { readCameras } from '../../formats/cameras/read.ts';
import { resized, type Camera } from '../../geometry/cameras/camera.ts';
import { MAX_PICTURE_SIDE_PX, type Size } from '../../geometry/pictures/raster-image.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { parseTriple, type Arguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';
import { plainInput, type DiskFile } from '../inputs.ts';

const DEFAULT_SIZE: Size = { width: 1280, height: 720 };

export const VIEW_CHOICE_OPTIONS = {
  view: { value: 'N', help: 'Which of its cameras, counted from 0 (default 0)' },
  size: { value: 'WxH', help: "Keeps the horizontal field of view (default: the camera's, or 1280x720)" },
  background: { value: 'R,G,B', help: 'Each from 0 to 1 (default 0,0,0)' },
};

/** Of the commands that draw a scene. */
export const VIEW_OPTIONS = {
  camera: { value: 'FILE', help: "A splat trainer's cameras.json (default: frame the scene)" },
  ...VIEW_CHOICE_OPTIONS,
};

interface ViewChoice {
  readonly index: number;
  readonly size: Size | undefined;
  readonly background: Vec3;
}

export interface View extends Size {
  readonly camera: Camera | undefined;
  readonly background: Vec3;
}

export function readViewChoice(args: Arguments<keyof typeof VIEW_CHOICE_OPTIONS>): ViewChoice {
  return {
    index: args.integer('view', { min: 0 }) ?? 0,
    size: args.parsed('size', `WxH, each from 1 to ${MAX_PICTURE_SIDE_PX}`, parseSize),
    background:
      args.parsed('background', 'R,G,B, each from 0 to 1', (text) => parseTriple(text, { min: 0, max: 1 })) ??
      ([0, 0, 0] as const),
  };
}

export async function cameraFile(args: Arguments<keyof typeof VIEW_OPTIONS>): Promise<DiskFile | undefined> {
  if (args.has('view') && !args.has('camera')) throw new UsageError('--view needs --camera');
  return args.has('camera') ? plainInput(args.required('camera')) : undefined;
}

export async function viewOf({ index, size, background }: ViewChoice, cameras: SourceFile | undefined): Promise<View> {
  const camera = cameras && (await readCamera(cameras, index, size));
  const { width, height } = camera ?? size ?? DEFAULT_SIZE;
  return { camera, width, height, background };
}

export const readView = async (args: Arguments<keyof typeof VIEW_OPTIONS>): Promise<View> =>
  viewOf(readViewChoice(args), await cameraFile(args));

function parseSize(text: string): Size | undefined {
  const [width, height] = (/^(\d+)[x×](\d+)$/i.exec(text) ?? []).slice(1).map(Number);
  return [width, height].every((side) => side >= 1 && side <= MAX_PICTURE_SIDE_PX) ? { width, height } : undefined;
}

async function readCamera(file: SourceFile, view: number, size: Size | undefined): Promise<Camera> {
  const cameras = await readCameras(file);
  if (view >= cameras.length)
    throw new Error(`${file.path}: it has views 0 to ${cameras.length - 1}, and no view ${view}`);
  return size ? resized(cameras[view], size.width, size.height) : cameras[view];
}
