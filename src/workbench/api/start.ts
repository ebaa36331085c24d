import type { ConnectionOptions } from '../../runtime/connection.ts';
import { linkFragment } from '../documents/address.ts';
import { startAutosave } from '../documents/autosave.ts';
import { openLink, watchLinks } from '../documents/open-link.ts';
import { openUrls } from '../files/open-urls.ts';
import { resumeSearch } from '../fit/drop.ts';
import { followFits } from '../fit/store.ts';
import { whileOpening } from '../opening.ts';
import { followSelectedParts } from '../parts/select-parts.ts';
import { readyRemeshInBackground } from '../repair/ready-remesh.ts';
import { keepSelectionPresent } from '../selection.ts';
import { carryCameraWithWorld } from '../view/camera.ts';
import type { Workbench } from '../workbench.ts';
import { scriptingApi } from './tessera.ts';

export interface StartOptions extends ConnectionOptions {
  /** Restores the tab's scene, and saves it as it changes. */
  readonly autosave?: boolean;
  /** By default those of the page's `?load=`. */
  readonly loadUrls?: readonly string[];
}

/**
 * Installs `window.tessera`, gets a GPU, and opens what the page's address or the last visit left. Call it once. Without
 * WebGPU it still resolves, and the session's `gpu` tells why.
 */
export function startWorkbench(workbench: Workbench, options: StartOptions = {}): Promise<void> {
  const { autosave = false, loadUrls = new URLSearchParams(location.search).getAll('load') } = options;
  window.tessera = scriptingApi(workbench);
  keepSelectionPresent(workbench);
  carryCameraWithWorld(workbench);
  followFits(workbench);
  watchLinks(workbench);
  if (autosave) readyRemeshInBackground(workbench);

  const start = async (): Promise<void> => {
    const engine = workbench.runtime.start(options).catch(() => undefined);
    followSelectedParts(workbench);
    const linked = linkFragment() !== '';
    const addressOpensScene = linked || loadUrls.length > 0;
    const restored = await whileOpening(
      workbench,
      async () => (await engine) && autosave && startAutosave(workbench, addressOpensScene),
    );
    if (autosave && (restored || !addressOpensScene) && (await engine))
      void workbench.jobs.alertOnFailure(resumeSearch(workbench));
    if (!(await engine) || restored) return;
    if (linked) await openLink(workbench);
    if (loadUrls.length > 0) await openUrls(workbench, loadUrls);
  };
  return workbench.jobs.track(start());
}
