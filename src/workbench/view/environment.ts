import { baseName } from '../../formats/source.ts';
import type { Panorama, Surroundings } from '../../geometry/looks/panorama.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { AssetId, Scene } from '../../scene/document.ts';
import { checked } from '../../scene/parse.ts';
import { currentScene, edit, type EditOptions } from '../../scene/scene-store.ts';
import { environmentSchema, type Environment } from '../../scene/schema/lighting.ts';
import { LIMITS } from '../../scene/schema/values.ts';
import { addAsset, assetContent, type AssetContent } from '../../storage/assets.ts';
import { naming, runJob, type JobContext } from '../jobs.ts';

/** The latest environment that was asked for. One that could not be read has no panorama, and is not tried again. */
let loaded: { readonly asset: AssetId; readonly panorama?: Panorama } | undefined;

function readPanorama({ entry, files }: AssetContent, context: JobContext): Promise<Panorama> {
  const { path, blob } = files.find((file) => file.path === entry)!;
  return runInWorker('panorama', { path, blob }, context).catch((error: unknown) => {
    throw naming(baseName(entry), error);
  });
}

/** Nothing while the scene is lit by the studio, or its panorama is still being read. */
export function surroundingsOf({ environment }: Scene): Surroundings | undefined {
  if (!environment || loaded?.asset !== environment.asset || !loaded.panorama) return undefined;
  const { rotationDegrees, intensity, backdrop } = environment;
  return { panorama: loaded.panorama, rotationDegrees, intensity, backdrop };
}

/** Reads the scene's panorama after an undo or a link. Tells whether there is a new one to draw with. */
export async function loadEnvironment(): Promise<boolean> {
  const { environment } = currentScene();
  if (!environment) loaded = undefined;
  if (!environment || environment.asset === loaded?.asset) return false;
  const { asset, name } = environment;
  loaded = { asset };
  const panorama = await runJob(`Loading ${name}`, (context) => readPanorama(assetContent(asset), context));
  if (loaded?.asset === asset) loaded = { asset, panorama };
  return true;
}

/** Lights the scene with a panorama. If it cannot be read, nothing changes. */
export async function openEnvironment(content: AssetContent, context: JobContext, options: EditOptions): Promise<void> {
  const panorama = await readPanorama(content, context);
  const [asset, name] = [addAsset(content), baseName(content.entry).slice(0, LIMITS.nameLength)];
  loaded = { asset, panorama };
  const settings = currentScene().environment ?? { rotationDegrees: 0, intensity: 1, backdrop: true };
  edit(`Open ${name}`, (scene) => ({ ...scene, environment: { ...settings, asset, name } }), options);
}

export type EnvironmentPatch = Partial<Omit<Environment, 'asset' | 'name'>>;

/** `null` goes back to the studio. */
export function setEnvironment(patch: EnvironmentPatch | null, options?: EditOptions): void {
  const change = (scene: Scene): Scene => {
    const { environment: before, ...rest } = scene;
    if (!patch) return before ? rest : scene;
    if (!before) throw new Error('The scene has no environment to change. Open an .hdr or .exr file first.');
    const after = { ...before, ...patch, asset: before.asset };
    return { ...rest, environment: checked(environmentSchema, after, 'Cannot change the environment') };
  };
  edit(patch ? 'Change the environment' : 'Remove the environment', change, options);
}
