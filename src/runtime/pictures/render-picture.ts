/** Draws the scene off screen, a band at a time. `render.ts` loads this when it is first needed. */
import { CutoutPainter } from '../../engine/frame/cutout-painter.ts';
import { drawInParts, RasterPainter, type Band, type Painter } from '../../engine/frame/draw-in-parts.ts';
import { FrameRenderer } from '../../engine/frame/frame-renderer.ts';
import { hashSource } from '../../engine/gpu/source-hash.ts';
import { cutRanges, evenCosts, tileCosts, type TileRange } from '../../engine/splats/parts.ts';
import { writePart } from '../../formats/png/part.ts';
import { writePngBands } from '../../formats/png/write.ts';
import type { Team } from '../../formats/team/team.ts';
import { withWebTeam } from '../../ops/worker/web-team.ts';
import { principalPoint, type Camera } from '../../geometry/cameras/camera.ts';
import { MAX_PICTURE_SIDE_PX } from '../../geometry/pictures/raster-image.ts';
import { MAX_SAMPLES } from '../../geometry/rays/trace-settings.ts';
import { delay } from '../delay.ts';
import { drawListOf } from '../draw-list.ts';
import type { Engine } from '../engine.ts';
import { finishOf } from '../finish.ts';
import { visibleNodes } from '../node-bounds.ts';
import type { SceneRuntime } from '../scene-runtime.ts';
import { loadWhole } from '../streaming/whole.ts';
import { traceRequestFor } from '../trace-request.ts';
import { cameraOf, type Picture, type PngPicture, type RenderOptions } from './render.ts';

interface Drawing {
  readonly camera: Camera;
  readonly range: TileRange;
  readonly bands: AsyncIterable<Band>;
}

/** The renderers that a series of pictures shares, one for each device that it meets. */
type Renderers = Map<Engine, FrameRenderer>;

const MAX_PARTS = 100_000;
/** While a PNG is compressed, the page gets a turn this often. */
const BUSY_MS = 40;
const PIXELS_PER_TURN = 1 << 16;

function checkCamera(camera: Camera): Camera {
  const { worldFromView, width, height, fx, fy, near, orthographic } = camera;
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_PICTURE_SIDE_PX)) {
    throw new RangeError(`Cannot draw ${width} x ${height} pixels: each side is from 1 to ${MAX_PICTURE_SIDE_PX}.`);
  }
  const positive = [fx, fy, near].every((value) => Number.isFinite(value) && value > 0);
  if (!positive || worldFromView?.length !== 16 || !worldFromView.every(Number.isFinite)) {
    throw new RangeError('A camera needs a worldFromView of 16 numbers, and fx, fy and near above zero.');
  }
  if (!principalPoint(camera).every(Number.isFinite)) throw new RangeError("A camera's cx and cy must be numbers.");
  if (orthographic && !(Number.isFinite(orthographic.far) && orthographic.far > near)) {
    throw new RangeError('An orthographic camera needs {far}, beyond its near.');
  }
  return camera;
}

function rangeOf(camera: Camera, { index, count, costs }: RenderOptions['part'] = { index: 1, count: 1 }): TileRange {
  if (!([index, count].every(Number.isInteger) && index >= 1 && index <= count && count <= MAX_PARTS)) {
    throw new RangeError(`A part needs a count of up to ${MAX_PARTS}, and an index from 1 to that.`);
  }
  const even = evenCosts(camera);
  if (costs && !(costs.length === 3 * even.length && costs.every((cost) => cost >= 0))) {
    throw new RangeError(`A part's costs must be the ${3 * even.length} tile counts of a picture of its size.`);
  }
  return cutRanges(costs ? tileCosts(costs) : even, count)[index - 1];
}

async function painterFor(
  engine: Engine,
  camera: Camera,
  options: RenderOptions,
  shared?: Renderers,
): Promise<Painter & { readonly tileCounts?: Int32Array }> {
  const { background = [0, 0, 0], tileCounts = false, transparent, mode = 'raster', samples, sections } = options;
  const list = drawListOf(engine);
  const settings = { ...list.settings, background, tileCounts, ...(sections === false && { sections: [] }) };
  if (mode === 'raster') {
    const { scene, session } = engine.runtime;
    const finish = options.asInPage ? finishOf(scene, session.getState().assets) : undefined;
    const request = { objects: list.objects, camera, settings: { ...settings, finish } };
    if (transparent) return new CutoutPainter(engine.gpu, request);
    if (shared && !shared.has(engine)) shared.set(engine, new FrameRenderer(engine.gpu));
    return new RasterPainter(engine.gpu, request, shared?.get(engine));
  }
  if (mode !== 'trace') throw new RangeError("The mode must be 'raster' or 'trace'.");
  if (tileCounts) throw new RangeError('Only the raster mode has tile counts.');
  if (samples !== undefined && !(Number.isInteger(samples) && samples >= 1 && samples <= MAX_SAMPLES)) {
    throw new RangeError(`The samples must be a whole number from 1 to ${MAX_SAMPLES}.`);
  }
  const { TracePainter } = await import('../../engine/trace/trace-painter.ts');
  const { trace, ...request } = traceRequestFor(engine, { camera, settings });
  return new TracePainter(engine.gpu, {
    ...request,
    transparent,
    trace: { ...trace, samples: samples ?? trace.samples },
  });
}

/** The scene stays as it is, and the viewport waits, until `take` has had every band. */
async function withDrawing<Result>(
  runtime: SceneRuntime,
  options: RenderOptions,
  take: (drawing: Drawing) => Promise<Result>,
  shared?: Renderers,
): Promise<Result & { tileCounts?: Int32Array }> {
  const engine = await runtime.engine();
  await runtime.settled();
  if (options.mode === 'trace') await loadWhole(runtime, visibleNodes(runtime), 'path tracing');
  const { detail = 'finest', signal } = options;
  if (detail !== 'finest' && detail !== 'view') throw new RangeError("The detail must be 'finest' or 'view'.");
  const checkedCamera = (): Camera => checkCamera(cameraOf(runtime, options));
  return engine.residency.streamer.withStill({ camera: checkedCamera, detail, signal }, async () => {
    const scene = runtime.scene;
    const absent = engine.residency.firstAbsent() ?? (runtime.panoramas.surroundings ? undefined : scene.environment);
    if (absent) throw new Error(`${absent.name}: it could not be loaded, so the picture would lack it.`);
    const camera = checkedCamera();
    const range = rangeOf(camera, options.part);
    const painter = await painterFor(engine, camera, options, shared);
    try {
      const result = await take({ camera, range, bands: drawInParts(painter, camera, range, options) });
      return { ...result, ...(painter.tileCounts && { tileCounts: painter.tileCounts }) };
    } finally {
      painter.release();
    }
  });
}

async function joinBands({ camera: { width, height }, bands }: Drawing): Promise<Picture> {
  let pixels: Uint8Array | undefined;
  for await (const { rect, values } of bands) {
    if (rect.height === height) pixels = values;
    else (pixels ??= new Uint8Array(4 * width * height)).set(values, 4 * width * rect.y);
  }
  return { width, height, pixels: pixels ?? new Uint8Array(4 * width * height) };
}

export const drawPicture = (runtime: SceneRuntime, options: RenderOptions): Promise<Picture> =>
  withDrawing(runtime, options, joinBands);

/** Gives `work` a `render` for one picture after another, which keeps the rasteriser's memory between them. */
export async function withPictureSeries<Result>(
  runtime: SceneRuntime,
  work: (render: (options: RenderOptions) => Promise<Picture>) => Promise<Result>,
): Promise<Result> {
  const shared: Renderers = new Map();
  try {
    return await work((options) => withDrawing(runtime, options, joinBands, shared));
  } finally {
    for (const renderer of shared.values()) renderer.release();
  }
}

/** What parts must have in common to be merged. It leaves out names and ids, which differ between machines. */
function pictureKey(runtime: SceneRuntime, options: RenderOptions, camera: Camera): string {
  const { assets, timeline } = runtime.session.getState();
  const nodes = visibleNodes(runtime).map(({ asset, position, rotation, scale, material, parts, explode, variant }) =>
    JSON.stringify([assets[asset]?.fileBytes, position, rotation, scale, material, parts, explode, variant]),
  );
  const incidental = ['part', 'tileCounts', 'signal', 'onProgress', 'camera', 'width', 'height'];
  const chosen = Object.entries(options).filter(([name, value]) => value !== undefined && !incidental.includes(name));
  const sorted = chosen.map((entry) => JSON.stringify(entry)).sort();
  const { view, environment } = runtime.scene;
  const light = environment && { ...environment, asset: undefined };
  return hashSource(JSON.stringify([camera, sorted, view, light, timeline?.seconds, nodes.sort()]));
}

async function* inTurns(bands: AsyncIterable<Band>, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  let restedMs = performance.now();
  for await (const { rect, values } of bands) {
    const step = 4 * rect.width * Math.ceil(PIXELS_PER_TURN / rect.width);
    for (let at = 0; at < values.length; at += step) {
      yield values.subarray(at, at + step);
      if (performance.now() - restedMs < BUSY_MS) continue;
      // A hidden tab's timers fire once a second, and nobody is waiting for it to respond.
      if (!document.hidden) await delay(0);
      signal?.throwIfAborted();
      restedMs = performance.now();
    }
  }
}

export function drawPng(runtime: SceneRuntime, options: RenderOptions): Promise<PngPicture> {
  return withDrawing(runtime, options, async ({ camera, range, bands }) => {
    const { width, height } = camera;
    const [rows, transparent] = [inTurns(bands, options.signal), options.transparent ?? false];
    const write = (team: Team): Promise<Blob> =>
      options.part
        ? writePart({ width, height, ...range, picture: pictureKey(runtime, options, camera), transparent }, rows, team)
        : writePngBands({ width, height, hasAlpha: transparent }, rows, team);
    return { width, height, png: await withWebTeam(write, options.signal) };
  });
}
