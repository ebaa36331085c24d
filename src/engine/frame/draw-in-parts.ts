/** Draws a picture of any size, or a range of its tiles, as bands of rows from the top. */
import { windowOf } from '../../geometry/cameras/camera.ts';
import { addsAnything, occlusionRadiusPx } from '../../geometry/looks/mesh-display.ts';
import { TILE_PX, type Size } from '../../geometry/pictures/raster-image.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { copyRect, maskOf, pixelRectOf, regionsOfRange, type Patch, type TileRange } from '../splats/parts.ts';
import { enclosing, intersection, tileCountOf, tileGrid, wholeRegion, type Region } from '../splats/tiles.ts';
import { FrameRenderer } from './frame-renderer.ts';
import type { FrameRequest } from './request.ts';

/** RGBA bytes over whole rows of the picture. Tiles that were not asked for are transparent. */
export type Band = Patch<Uint8Array>;

/** A way to draw one picture. It must give a tile the same bytes whichever others are asked for with it. */
export interface Painter {
  /** Fills those regions of the band. They all lie in `window`. */
  paint(window: Region, regions: readonly Region[], band: Band, control: WorkControl): Promise<void>;
  release(): void;
}

/** In tiles: 4,096 by 1,024 pixels. */
const WINDOW = [256, 64] as const;

/**
 * Rows of windows, which depend on the picture's size alone. The rasteriser rounds a triangle's corners within its
 * window, so a part that used windows of its own would differ from the whole along outlines.
 */
function windowRows(picture: Size): Region[][] {
  const whole = wholeRegion(picture);
  if (Math.max(...whole.size) <= WINDOW[0] && tileCountOf(whole) <= WINDOW[0] * WINDOW[1]) return [[whole]];
  const starts = (axis: 0 | 1): number[] =>
    Array.from({ length: Math.ceil(whole.size[axis] / WINDOW[axis]) }, (_, index) => index * WINDOW[axis]);
  return starts(1).map((y) => starts(0).map((x) => intersection({ first: [x, y], size: WINDOW }, whole)!));
}

/** The regions that a range has in one window. */
interface Share {
  readonly window: Region;
  readonly regions: readonly Region[];
}

/** By rows of windows. Windows that the range misses are left out. */
export function sharesOf(picture: Size, range: TileRange): Share[][] {
  const wanted = regionsOfRange(range, tileGrid(picture).columns);
  const shareIn = (window: Region): Share[] => {
    const regions = wanted.flatMap((region) => intersection(region, window) ?? []);
    return regions.length > 0 ? [{ window, regions }] : [];
  };
  return windowRows(picture)
    .map((row) => row.flatMap(shareIn))
    .filter((row) => row.length > 0);
}

export async function* drawInParts(
  painter: Painter,
  picture: Size,
  range: TileRange,
  { signal, onProgress }: WorkControl = {},
): AsyncGenerator<Band> {
  let tilesDone = 0;
  for (const row of sharesOf(picture, range)) {
    const touched = enclosing(row.flatMap(({ regions }) => regions));
    const rect = { ...pixelRectOf(touched, picture), x: 0, width: picture.width };
    const band = { rect, values: new Uint8Array(4 * rect.width * rect.height) };
    for (const { window, regions } of row) {
      const [before, tiles] = [tilesDone, regions.reduce((sum, region) => sum + tileCountOf(region), 0)];
      const advance = (share: number): void => onProgress?.((before + share * tiles) / (range.end - range.first));
      signal?.throwIfAborted();
      await painter.paint(window, regions, band, { signal, onProgress: advance });
      advance(1);
      tilesDone += tiles;
    }
    yield band;
  }
}

/** The request that draws these regions of a window, and projects only the splats that reach their box. */
export function requestWithin(request: FrameRequest, window: Region, regions: readonly Region[]): FrameRequest {
  const camera = windowOf(request.camera, pixelRectOf(window, request.camera));
  const local = regions.map(({ first, size }): Region => ({
    first: [first[0] - window.first[0], first[1] - window.first[1]],
    size,
  }));
  const tileMask = local.length > 1 ? maskOf(local, camera) : undefined;
  return { ...request, camera, settings: { ...request.settings, region: enclosing(local), tileMask } };
}

/** A finish reads the depths around each pixel, so a window is drawn with a rim that keeps its borders from showing. */
function withRim(window: Region, { camera, settings }: FrameRequest): Region {
  if (!addsAnything(settings.finish)) return window;
  const rim = Math.ceil(occlusionRadiusPx(camera.height) / TILE_PX) + 1;
  const [[x, y], [columns, rows]] = [window.first, window.size];
  return intersection({ first: [x - rim, y - rim], size: [columns + 2 * rim, rows + 2 * rim] }, wholeRegion(camera))!;
}

export class RasterPainter implements Painter {
  /** Of the whole picture, if the request asks for them. Zero for the tiles that were not painted. */
  readonly tileCounts: Int32Array | undefined;
  readonly #request: FrameRequest;
  readonly #renderer: FrameRenderer;
  readonly #ownsRenderer: boolean;

  /** A renderer that is lent keeps its buffers and its filtered light for the next picture. */
  constructor(gpu: Gpu, request: FrameRequest, lent?: FrameRenderer) {
    this.#request = request;
    this.#renderer = lent ?? new FrameRenderer(gpu);
    this.#ownsRenderer = !lent;
    if (request.settings.tileCounts) this.tileCounts = new Int32Array(3 * tileCountOf(wholeRegion(request.camera)));
  }

  async paint(inner: Region, regions: readonly Region[], band: Band, { signal }: WorkControl): Promise<void> {
    const [{ camera }, window] = [this.#request, withRim(inner, this.#request)];
    await this.#renderer.drawComplete(requestWithin(this.#request, window, regions), signal);
    const drawn = { rect: pixelRectOf(window, camera), values: await this.#renderer.readPixels() };
    for (const region of regions) copyRect(drawn, band, pixelRectOf(region, camera));
    if (!this.tileCounts) return;

    const inTiles = ({ first: [x, y], size: [width, height] }: Region): Band['rect'] => ({ x, y, width, height });
    const planeOf = (counts: Int32Array, region: Region, plane: number): Patch<Int32Array> => ({
      rect: inTiles(region),
      values: counts.subarray(plane * tileCountOf(region), (plane + 1) * tileCountOf(region)),
    });
    const counts = await this.#renderer.readTileCounts();
    for (const plane of [0, 1, 2]) {
      copyRect(planeOf(counts, window, plane), planeOf(this.tileCounts, wholeRegion(camera), plane), inTiles(inner));
    }
  }

  release(): void {
    if (this.#ownsRenderer) this.#renderer.release();
  }
}
