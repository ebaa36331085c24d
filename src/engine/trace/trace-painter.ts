import { windowOf } from '../../geometry/cameras/camera.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Band, Painter } from '../frame/draw-in-parts.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { copyRect, pixelRectOf, withHalo } from '../splats/parts.ts';
import { enclosing, type Region } from '../splats/tiles.ts';
import { DENOISE_REACH_PX } from './develop.ts';
import { PathTracer } from './path-tracer.ts';
import type { TraceRequest } from './request.ts';

/** The finished picture of a request, as RGBA bytes. */
export async function tracePicture(
  gpu: Gpu,
  tracer: PathTracer,
  request: TraceRequest,
  { signal, onProgress }: WorkControl = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const { samples } = request.trace;
  await tracer.prepare(request);
  await gpu.memory.settled();
  while (tracer.samples < samples) {
    signal?.throwIfAborted();
    await tracer.advance(samples);
    onProgress?.(tracer.samples / samples);
  }
  const picture = await tracer.develop(signal);
  await gpu.memory.settled();
  return new Uint8Array(await gpu.submit('read pixels', (recorder) => recorder.readTexture(picture)));
}

/** Traces a picture a piece at a time. Each gets the whole's very pixels, since the denoiser is shown what lies around it. */
export class TracePainter implements Painter {
  readonly #gpu: Gpu;
  readonly #request: TraceRequest;
  readonly #tracer: PathTracer;

  constructor(gpu: Gpu, request: TraceRequest) {
    this.#gpu = gpu;
    this.#request = request;
    this.#tracer = new PathTracer(gpu);
  }

  async paint(_window: Region, regions: readonly Region[], band: Band, control: WorkControl): Promise<void> {
    const { camera, trace } = this.#request;
    const rect = pixelRectOf(withHalo(enclosing(regions), trace.denoise ? DENOISE_REACH_PX : 0, camera), camera);
    const values = await tracePicture(
      this.#gpu,
      this.#tracer,
      { ...this.#request, camera: windowOf(camera, rect) },
      control,
    );
    for (const region of regions) copyRect({ rect, values }, band, pixelRectOf(region, camera));
  }

  release(): void {
    this.#tracer.release();
  }
}
