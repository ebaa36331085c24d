import { MAX_LIGHTS } from '../../geometry/looks/light.ts';
import { MAX_SECTIONS } from '../../geometry/meshes/section.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import { GpuError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import { prepareDarkroom, type Darkroom, type FilmPass } from './develop.ts';
import { Film } from './film.ts';
import { Pace } from './pace.ts';
import type { TraceRequest } from './request.ts';
import { depthInMiddle, shotOf, surroundingsOf } from './shot.ts';
import { createSky, type Sky } from './sky.ts';
import { TracedScene, type SceneTables } from './traced-scene.ts';

/** All that the samples on the film were taken with. */
interface Exposure {
  readonly tables: SceneTables;
  readonly sky: Sky;
  readonly film: Film;
  readonly kernel: Kernel;
  readonly bindings: Bindings;
  /** The uniforms as text. */
  readonly key: string;
  /** Summed over the samples. */
  blocksDone: number;
}

/** The more paths a thread follows at a time, the more alike the threads' costs, and the more memory each takes. */
const PATHS_PER_THREAD = 4;
const CONSTANTS = {
  PATHS_PER_THREAD: `${PATHS_PER_THREAD}u`,
  MAX_LIGHTS: `${MAX_LIGHTS}u`,
  MAX_SECTIONS: `${MAX_SECTIONS}u`,
};
/** Few enough that the pixels which take longest do not hold up a submission. */
const MAX_SAMPLES_AT_ONCE = 64;
const PREVIEW_SIDES_PX = [8, 4, 2];
/** A picture that takes no more submissions than this needs no coarser one before it. */
const PREVIEW_SUBMISSIONS = 2;

/** Gathers paths for one view of a scene, a short submission at a time, and develops them into a picture. */
export class PathTracer {
  readonly #gpu: Gpu;
  readonly #scene: TracedScene;
  readonly #features: readonly string[];
  readonly #tracing: Pace;
  readonly #developing: Pace;
  /** By the side of their pixels. */
  readonly #films = new Map<number, Film>();
  #sky: Sky | undefined;
  #exposure: Exposure | undefined;
  #darkroom: Darkroom | undefined;

  /**
   * `submissionMs` is how long the GPU is kept busy at a time. `features` are conditions of `shaders/trace` to compile in
   * whether or not a scene needs them, so that different scenes can share one kernel.
   */
  constructor(gpu: Gpu, submissionMs = 80, features: readonly string[] = []) {
    this.#gpu = gpu;
    this.#features = features;
    this.#scene = new TracedScene(gpu);
    this.#tracing = new Pace(gpu, 'trace', 32, submissionMs);
    this.#developing = new Pace(gpu, 'develop', 512, submissionMs);
  }

  /** The paths that each pixel has. A fraction stands for the share of the pixels that have one more. */
  get samples(): number {
    return this.#exposure ? this.#exposure.blocksDone / this.#exposure.film.blockCount : 0;
  }

  /**
   * Builds and compiles what the request needs. The samples so far stay if they are still right for it. The request's
   * models may be released after the call. No other method may be called until it has settled.
   */
  async prepare(request: TraceRequest): Promise<void> {
    const { camera, trace } = request;
    const before = this.#exposure;
    this.#exposure = undefined;
    const tables = await this.#scene.update(request.objects);
    const view = this.#scene.bvh.view();
    const sky = this.#skyFor(request);
    const focusDepth =
      trace.aperture === 0 ? 0 : trace.focusDistance || (await depthInMiddle(this.#scene.bvh, camera, tables.bounds));
    const shot = shotOf(request, tables, sky, view?.origin ?? [0, 0, 0], focusDepth);
    const needs = Object.entries({ ...view?.conditions, ...tables.conditions, ...shot.conditions });
    const features = [
      ...needs.flatMap(([name, isNeeded]) => (isNeeded ? name : [])),
      ...(view ? this.#features : ['EMPTY']),
    ];
    const conditions = Object.fromEntries(features.sort().map((name) => [name, true]));
    const [kernel, darkroom] = await Promise.all([
      this.#gpu.kernels.compute({ name: 'trace/paths', conditions, constants: { ...view?.constants, ...CONSTANTS } }),
      prepareDarkroom(this.#gpu, request),
    ]);
    this.#darkroom = darkroom;
    const film = this.#filmFor(request, kernel);
    const key = JSON.stringify(shot.uniforms);
    const bindings = { ...tables.bindings, ...sky.bindings, ...shot.uniforms };
    const kept = before?.tables === tables && before.sky === sky && before.film === film && before.kernel === kernel;
    if (before?.kernel !== kernel) this.#tracing.forget();
    this.#exposure = kept && before.key === key ? before : { tables, sky, film, kernel, bindings, key, blocksDone: 0 };
  }

  /** One submission towards `wanted` samples a pixel. It ends at a whole number of them, if it reaches one. */
  async advance(wanted: number): Promise<void> {
    const exposure = this.#prepared();
    const { film, kernel, blocksDone } = exposure;
    const [first, from] = [Math.floor(blocksDone / film.blockCount), blocksDone % film.blockCount];
    if (first >= wanted) return;
    const fitting = from === 0 ? Math.floor(this.#tracing.blocks / film.blockCount) : 1;
    // The count at most doubles, so that the first pictures come at once.
    const count = Math.max(1, Math.min(fitting, wanted - first, first, MAX_SAMPLES_AT_ONCE));
    const to = Math.min(film.blockCount, from + this.#tracing.blocks);
    exposure.blocksDone += count * (to - from);
    const blocksPerWorkgroup = Math.max(1, Math.floor(PATHS_PER_THREAD / count));
    const { bindings } = this.#tracePass(exposure, { first, count, pixelSidePx: 1, blocksPerWorkgroup });
    await this.#tracing.submit(count * (to - from), (recorder) =>
      film.dispatch(recorder, kernel, bindings, from, to, blocksPerWorkgroup),
    );
  }

  /** The picture of a whole number of samples: rgba8unorm, in display space. The next one goes into the same texture. */
  async develop(signal?: AbortSignal): Promise<TextureHandle> {
    const { film } = this.#prepared();
    await this.#developing.run(film, this.#darkroom!.develop(film, this.samples), signal);
    return film.picture;
  }

  /** Where one sample of a whole picture takes long: pictures of one path in larger pixels, each finer than the last. */
  async *previews(signal: AbortSignal): AsyncGenerator<TextureHandle> {
    const [exposure, darkroom] = [this.#prepared(), this.#darkroom!];
    const { film, kernel } = exposure;
    for (const sidePx of PREVIEW_SIDES_PX) {
      signal.throwIfAborted();
      if (film.blockCount / (sidePx / 2) ** 2 <= PREVIEW_SUBMISSIONS * this.#tracing.blocks) continue;
      const size = { width: Math.ceil(film.width / sidePx), height: Math.ceil(film.height / sidePx) };
      const small = this.#films.get(sidePx) ?? new Film(this.#gpu, size, kernel);
      this.#films.set(sidePx, small);
      const pass = this.#tracePass(exposure, { first: 0, count: 1, pixelSidePx: sidePx, blocksPerWorkgroup: 1 });
      await this.#tracing.run(small, [pass], signal);
      await this.#developing.run(small, darkroom.develop(small, 1), signal);
      await this.#developing.run(film, darkroom.enlarge(film, small, sidePx), signal);
      yield film.picture;
    }
  }

  release(): void {
    this.#scene.release();
    this.#releaseFilms();
    this.#sky?.release();
    [this.#sky, this.#exposure] = [undefined, undefined];
  }

  #tracePass({ kernel, bindings }: Exposure, wantedSamples: StructFields): FilmPass {
    return { kernel, bindings: { ...bindings, ...this.#scene.bvh.view()?.bindings, wantedSamples } };
  }

  #prepared(): Exposure {
    if (!this.#exposure) throw new GpuError('A picture was traced before it was prepared');
    return this.#exposure;
  }

  #skyFor(request: TraceRequest): Sky {
    const { panorama } = surroundingsOf(request);
    if (this.#sky?.panorama === panorama) return this.#sky;
    const sky = createSky(this.#gpu, panorama);
    this.#sky?.release();
    return (this.#sky = sky);
  }

  #filmFor({ camera }: TraceRequest, kernel: Kernel): Film {
    const known = this.#films.get(1);
    if (known?.width === camera.width && known.height === camera.height) return known;
    this.#releaseFilms();
    return this.#films.set(1, new Film(this.#gpu, camera, kernel)).get(1)!;
  }

  #releaseFilms(): void {
    for (const film of this.#films.values()) film.release();
    this.#films.clear();
  }
}
