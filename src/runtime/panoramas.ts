import { baseName } from '../formats/source.ts';
import type { Panorama, Surroundings } from '../geometry/looks/panorama.ts';
import type { JobContext } from '../geometry/work/control.ts';
import type { AssetId } from '../scene/document.ts';
import type { AssetContent } from '../storage/assets.ts';
import { withName } from './jobs.ts';
import { Reaction } from './reaction.ts';
import type { SceneRuntime } from './scene-runtime.ts';
import { Changes } from './watch.ts';

export async function readPanorama({ entry, files }: AssetContent, context: JobContext): Promise<Panorama> {
  const { path, blob } = files.find((file) => file.path === entry)!;
  const { runInWorker } = await import('../ops/worker/pool.ts');
  return runInWorker('panorama', { path, blob }, context).catch((error: unknown) => {
    throw withName(baseName(entry), error);
  });
}

/** Holds the panorama that lights the scene, and reads it again after an undo or a link. */
export class Panoramas {
  readonly changes = new Changes();
  readonly #runtime: SceneRuntime;
  readonly #following: Reaction;
  /** The latest that was asked for. One that could not be read has no panorama, and is not tried again. */
  #latest: { readonly asset: AssetId; readonly panorama?: Panorama } | undefined;

  constructor(runtime: SceneRuntime) {
    this.#runtime = runtime;
    this.#following = new Reaction(runtime.jobs, {
      sources: [runtime.history],
      inputs: () => [runtime.scene.environment?.asset],
      lazy: !runtime.scene.environment,
      run: () => this.#follow(),
    });
  }

  /** Undefined while the scene is lit by the studio, or its panorama is still being read. */
  get surroundings(): Surroundings | undefined {
    const [{ environment }, latest] = [this.#runtime.scene, this.#latest];
    if (!environment || latest?.asset !== environment.asset || !latest.panorama) return undefined;
    const { rotationDegrees, intensity, backdrop } = environment;
    return { panorama: latest.panorama, rotationDegrees, intensity, backdrop };
  }

  /** Takes a panorama that has been read already. The edit that uses it must follow with no await between. */
  adopt(asset: AssetId, panorama: Panorama): void {
    this.#latest = { asset, panorama };
    this.changes.announce();
  }

  caughtUp(): Promise<void> {
    return this.#following.caughtUp();
  }

  stop(): void {
    this.#following.stop();
  }

  async #follow(): Promise<void> {
    const { scene, jobs, files } = this.#runtime;
    if (!scene.environment) this.#latest = undefined;
    if (!scene.environment || scene.environment.asset === this.#latest?.asset) return;
    const { asset, name } = scene.environment;
    this.#latest = { asset };
    const panorama = await jobs.run(`Loading ${name}`, (context) => readPanorama(files.content(asset), context));
    if (this.#latest?.asset === asset) this.adopt(asset, panorama);
  }
}
