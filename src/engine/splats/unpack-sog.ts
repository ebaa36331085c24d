/** Turns a SOG's pictures into a page of splats, without their texels ever reaching a script. */
import type { Bounds } from '../../geometry/maths/bounds.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import { halvesPerRow, LOG_SCALE_RANGE } from '../../geometry/splats/pack-splats.ts';
import type { SogPlanes } from '../../geometry/splats/sog-planes.ts';
import { SH_DC, shValueCount } from '../../geometry/splats/splats.ts';
import { InvalidSizeError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import { GpuSplats } from './gpu-splats.ts';

export interface UnpackedSog {
  /** It has one page. */
  readonly splats: GpuSplats;
  readonly bytes: number;
  readonly release: () => void;
}

/** Runs an upload when the page has time for it. */
export type Scheduler = <Result>(upload: () => Result) => Promise<Result>;

const THREADS = 256;
/** A page holds a splat's row of the palette in 16 bits. */
const MAX_PALETTE_ROWS = 65536;
const MAX_HALF = 65504;
const [HAS_CORES, HAS_STRAY_LABEL] = [1, 2];

export const compileUnpack = (gpu: Gpu, entry: 'splats' | 'palette'): Promise<Kernel> =>
  gpu.kernels.compute({ name: 'splats/unpack_sog', entry, constants: { LOG_SCALE_RANGE } });

/** The shader's `meanings`. */
function meaningsOf({ logScales, dc, opacity, palette }: SogPlanes<unknown>): Float32Array<ArrayBuffer> {
  const meanings = new Float32Array(8 * 256);
  for (let byte = 0; byte < 256; byte++) {
    for (let channel = 0; channel < 3; channel++) {
      meanings[8 * byte + channel] = clamp(logScales[channel][byte], -LOG_SCALE_RANGE, LOG_SCALE_RANGE);
      meanings[8 * byte + 4 + channel] = clamp(SH_DC * dc[channel][byte] + 0.5, -MAX_HALF, MAX_HALF);
    }
    meanings[8 * byte + 3] = opacity[byte];
    meanings[8 * byte + 7] = clamp(palette?.values[byte] ?? 0, -MAX_HALF, MAX_HALF);
  }
  return meanings;
}

function uploadPicture(gpu: Gpu, source: ImageBitmap): TextureHandle {
  const { width, height } = source;
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
  const request = { label: 'SOG picture', owner: 'scratch', width, height, format: 'rgba8unorm', usage } as const;
  const texture = gpu.memory.createTexture(request);
  gpu.device.queue.copyExternalImageToTexture({ source }, { texture: texture.raw }, [width, height]);
  return texture;
}

/** The pictures must have been decoded without premultiplying and without converting their colours. */
export async function unpackSog(
  gpu: Gpu,
  planes: SogPlanes<ImageBitmap>,
  coreBounds: Bounds,
  inTime: Scheduler = async (upload) => upload(),
): Promise<UnpackedSog> {
  const { count, pictures, mins, maxs, isVersion3, antialiased, palette } = planes;
  const kernels = await Promise.all([compileUnpack(gpu, 'splats'), palette && compileUnpack(gpu, 'palette')]);
  const { shDegree = 0, rows: paletteRows = 0, coefficients = 0 } = palette ?? {};
  const isSpread = paletteRows > MAX_PALETTE_ROWS;
  const [writtenRows, wordsPerRow] = [isSpread ? count : paletteRows, halvesPerRow(shDegree) / 2];
  const sizes = [16 * count, 20 * count, Math.max(16, 4 * wordsPerRow * writtenRows)];
  if (sizes[2] > gpu.memory.maxBindingSize) {
    throw new InvalidSizeError(`its SH takes ${sizes[2]} bytes, more than this GPU's maxStorageBufferBindingSize`);
  }
  const [kept, passing] = [new HandleGroup(), new HandleGroup()];
  try {
    const all = { ...pictures, ...(palette && { labels: palette.labels, centroids: palette.centroids }) };
    const textures: Record<string, TextureHandle> = {};
    for (const [name, picture] of Object.entries(all))
      textures[name] = await inTime(() => passing.add(uploadPicture(gpu, picture)));
    const create = (size: number): BufferHandle =>
      kept.add(gpu.memory.createBuffer({ label: 'streamed splats', owner: 'splats', size }));
    const [centers, shapes, shRows] = await inTime(() => sizes.map(create));
    const meanings = passing.add(gpu.memory.upload({ label: 'SOG codebooks', owner: 'scratch' }, meaningsOf(planes)));
    const spans = maxs.map((max, axis) => max - mins[axis]);
    const rows = { paletteRows, coefficients, keptValues: shValueCount(shDegree), wordsPerRow, writtenRows, isSpread };
    const sog = { mins, spans, count, isVersion3, ...rows };
    const reading = gpu.submit('unpack SOG', (recorder) => {
      const found = recorder.scratch('what a SOG holds', 4);
      recorder.clear(found, 0, 4);
      const bindings = { labels: textures.sh0, ...textures, sog, meanings, centers, shapes, shRows, found };
      recorder.dispatch(kernels[0], bindings, Math.ceil(count / THREADS));
      if (kernels[1]) recorder.dispatch(kernels[1], bindings, Math.ceil((wordsPerRow * writtenRows) / THREADS));
      return recorder.read(found, 4);
    });
    passing.release();
    const [found] = new Uint32Array(await reading);
    if (found & HAS_STRAY_LABEL) throw new Error(`a splat uses an entry beyond its palette of ${paletteRows}`);
    const kind = { shDegree, hasPalette: !!palette && !isSpread, antialiased, hasCores: (found & HAS_CORES) !== 0 };
    const place = { origin: [0, 0, 0], bounds: coreBounds, coreBounds } as const;
    const empty = new GpuSplats(gpu, new PacedUploads(gpu), { count: 0, dropped: 0, pages: [], ...kind, ...place });
    return {
      splats: empty.withPages([{ count, storedCenters: centers, storedShapes: shapes, storedSh: shRows }]),
      bytes: sizes[0] + sizes[1] + sizes[2],
      release: () => kept.release(),
    };
  } catch (error) {
    kept.release();
    passing.release();
    throw error;
  }
}
