import { baseName } from '../../formats/source.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { readPanorama } from '../../runtime/panoramas.ts';
import type { Scene } from '../../scene/document.ts';
import type { EditOptions } from '../../scene/history.ts';
import { checked } from '../../scene/parse.ts';
import { environmentSchema, type Environment } from '../../scene/schema/environment.ts';
import { LIMITS } from '../../scene/schema/values.ts';
import type { AssetContent } from '../../storage/assets.ts';
import type { Workbench } from '../workbench.ts';

/** Lights the scene with a panorama. If it cannot be read, nothing changes. */
export async function openEnvironment(
  workbench: Workbench,
  content: AssetContent,
  context: JobContext,
  options: EditOptions,
): Promise<void> {
  const panorama = await readPanorama(content, context);
  const [asset, name] = [workbench.files.add(content), baseName(content.entry).slice(0, LIMITS.nameLength)];
  workbench.runtime.panoramas.adopt(asset, panorama);
  const settings = workbench.scene.environment ?? { rotationDegrees: 0, intensity: 1, backdrop: true };
  workbench.history.edit(`Open ${name}`, (scene) => ({ ...scene, environment: { ...settings, asset, name } }), options);
}

export type EnvironmentPatch = Partial<Omit<Environment, 'asset' | 'name'>>;

/** `null` goes back to the studio. */
export function setEnvironment(workbench: Workbench, patch: EnvironmentPatch | null, options?: EditOptions): void {
  const change = (scene: Scene): Scene => {
    const { environment: before, ...rest } = scene;
    if (!patch) return before ? rest : scene;
    if (!before) throw new Error('The scene has no environment to change. Open an .hdr or .exr file first.');
    const after = { ...before, ...patch, asset: before.asset };
    return { ...rest, environment: checked(environmentSchema, after, 'Cannot change the environment') };
  };
  workbench.history.edit(patch ? 'Change the environment' : 'Remove the environment', change, options);
}
